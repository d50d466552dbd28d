// One provisioner's page: its own component if it has one, and otherwise a form.
import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { Action, Draft, Page } from '../../contract.js';
import { notice, pending, sentence } from '../common/parts.js';
import { type Content, View } from '../common/view.js';
import './component.js';
import type { ComponentFrame, Outcome } from './component.js';
import './form.js';
import type { FormView } from './form.js';

@customElement('wl-provisioner-page')
export class ProvisionerPage extends View {
  @property({ attribute: false }) accessor page!: Page;
  @property({ attribute: false }) accessor action!: Action;
  @property({ attribute: false }) accessor draft!: Draft;
  /** For a form. A component brings its own buttons. */
  @property({ attribute: false }) accessor footer: Content;
  @state() private accessor outcome: Outcome | undefined;

  get form(): FormView | null {
    return this.querySelector('wl-form');
  }

  get #component(): ComponentFrame | null {
    return this.querySelector('wl-component');
  }

  protected override render(): Content {
    const { page, action, draft, outcome } = this;
    if (page.component && outcome?.found !== false) {
      const started = ({ detail }: CustomEvent<Outcome>): void => void (this.outcome = detail);
      return html`${outcome ? nothing : pending(undefined)}
        <wl-component .page=${page} .action=${action} .draft=${draft} @started=${started}></wl-component>`;
    }
    return html`
      ${outcome?.error ? notice('warning', "The package's own page did not load.", sentence(outcome.error)) : nothing}
      ${page.unavailable ? notice('warning', 'The console cannot run this package.', sentence(page.unavailable)) : nothing}
      <wl-form .page=${page} .action=${action} .draft=${draft} .footer=${this.footer}></wl-form>
    `;
  }

  /** Undefined while the page is not done. */
  async submit(): Promise<{ draft: Draft; warnings: string[] } | undefined> {
    return (this.form ?? (this.outcome && this.#component))?.submit();
  }

  /** Whether it had a page of its own to go back to. */
  back(): boolean {
    return this.#component?.back() ?? false;
  }
}
