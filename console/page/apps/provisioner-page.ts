// One provisioner's page: its own component if it has one, and otherwise a form.
import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { Action, Answer, Draft, Page } from '../../contract.js';
import { notice, pending, sentence } from '../common/parts.js';
import { type Content, View } from '../common/view.js';
import './component.js';
import type { ComponentFrame, Outcome } from './component.js';
import './form.js';
import type { FormView } from './form.js';
import { rebase } from './rebase.js';

/** What a wizard keeps of a page while another is shown. */
export interface PageMemory {
  /** What was entered in its form. */
  values?: Record<string, Answer>;
  /** The draft without this page's answers, and with them. */
  edit?: { from: Draft; to: Draft };
}

@customElement('wl-provisioner-page')
export class ProvisionerPage extends View {
  @property({ attribute: false }) accessor page!: Page;
  @property({ attribute: false }) accessor action!: Action;
  @property({ attribute: false }) accessor draft!: Draft;
  /** For a form. A component brings its own buttons. */
  @property({ attribute: false }) accessor footer: Content;
  /** Only in a wizard. */
  @property({ attribute: false }) accessor memory: PageMemory | undefined;
  @state() private accessor outcome: Outcome | undefined;
  /** The draft without this page's earlier answers, so that an answer which is cleared or no longer asked for goes. */
  #unanswered!: Draft;

  get form(): FormView | null {
    return this.querySelector('wl-form');
  }

  get #component(): ComponentFrame | null {
    return this.querySelector('wl-component');
  }

  protected override willUpdate(changed: Map<string, unknown>): void {
    if (!changed.has('draft')) return;
    const edit = this.memory?.edit;
    this.#unanswered = edit ? rebase(this.draft, edit.to, edit.from) : this.draft;
  }

  protected override render(): Content {
    const { page, action, draft, outcome, memory } = this;
    if (page.component && outcome?.found !== false) {
      const started = ({ detail }: CustomEvent<Outcome>): void => void (this.outcome = detail);
      const edited = ({ detail }: CustomEvent<Draft>): void => this.#record(detail);
      const shown = memory?.edit ? rebase(draft, memory.edit.from, memory.edit.to) : draft;
      return html`${outcome ? nothing : pending(undefined)}
        <wl-component
          .page=${page}
          .action=${action}
          .draft=${draft}
          .shown=${shown}
          @started=${started}
          @edited=${edited}
        ></wl-component>`;
    }
    return html`
      ${outcome?.error ? notice('warning', "The package's own page did not load.", sentence(outcome.error)) : nothing}
      ${page.unavailable ? notice('warning', 'The console cannot run this package.', sentence(page.unavailable)) : nothing}
      <wl-form
        .page=${page}
        .action=${action}
        .draft=${this.#unanswered}
        .memory=${memory}
        .footer=${this.footer}
      ></wl-form>
    `;
  }

  /** Undefined while the page is not done. */
  async submit(): Promise<{ draft: Draft; warnings: string[] } | undefined> {
    const result = await (this.form ?? (this.outcome && this.#component))?.submit();
    if (result) this.#record(result.draft);
    return result;
  }

  #record(to: Draft): void {
    if (this.memory) this.memory.edit = { from: this.#unanswered, to };
  }

  /** Whether it had a page of its own to go back to. */
  back(): boolean {
    return this.#component?.back() ?? false;
  }
}
