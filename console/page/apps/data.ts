// What the pages say of an App's data.
import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { InstalledData, Ref } from '../../contract.js';
import { appPath, get } from '../common/api.js';
import { Loader } from '../common/loader.js';
import { card } from '../common/parts.js';
import { type Content, View } from '../common/view.js';

/** A list under a heading, or nothing for an empty one. */
export function listed(title: string, items: string[]): Content {
  if (items.length === 0) return nothing;
  return html`<div class="listed">
    <b>${title}</b>
    <ul>
      ${items.map((item) => html`<li>${item}</li>`)}
    </ul>
  </div>`;
}

/** How to read the App's generated passwords. It shows nothing for an App that has none. */
@customElement('wl-passwords')
export class Passwords extends View {
  @property({ attribute: false }) accessor ref!: Ref;
  /** Anything that changes when a provisioner has run, and so may have generated one. */
  @property() accessor revision: string | undefined;
  readonly #data = new Loader(this, () => get<InstalledData>(appPath(this.ref, 'data')));

  protected override willUpdate(changed: Map<string, unknown>): void {
    if (this.hasUpdated && changed.has('revision')) void this.#data.refresh();
  }

  protected override render(): Content {
    const passwords = this.#data.value?.passwords ?? [];
    if (passwords.length === 0) return nothing;
    const each = passwords.map(
      ({ key, command }) =>
        html`<div class="field">
          <p>To read <b>${key}</b>:</p>
          <pre class="kept" tabindex="0">${command}</pre>
        </div>`,
    );
    return card('Generated passwords', html`<div class="body fields wide">${each}</div>`);
  }
}
