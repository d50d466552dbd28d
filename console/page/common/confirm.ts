import { html, render } from 'lit';
import type { Content } from './view.js';

/** Asks in a modal dialog, which gives the focus back when it closes. Escape says no. */
export function confirmed(question: string, consequence: string, verb: string, more?: Content): Promise<boolean> {
  const dialog = document.body.appendChild(document.createElement('dialog'));
  dialog.ariaLabel = question;
  const content = html`<h2>${question}</h2>
    <p class="prose">${consequence}</p>
    ${more}
    <div class="actions">
      <button class="button" @click=${() => dialog.close()}>Cancel</button>
      <button class="button primary" @click=${() => dialog.close(verb)}>${verb}</button>
    </div>`;
  render(content, dialog);
  dialog.showModal();
  const leave = (): void => dialog.close();
  addEventListener('hashchange', leave, { once: true });
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      removeEventListener('hashchange', leave);
      dialog.remove();
      resolve(dialog.returnValue === verb);
    });
  });
}
