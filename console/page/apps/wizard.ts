// What installing and removing share: numbered steps, among them one for each provisioner.
import { html, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import type { Action, Draft, Page } from '../../contract.js';
import { icon } from '../common/icons.js';
import { Mutation } from '../common/loader.js';
import { refusal } from '../common/parts.js';
import { type Content, View } from '../common/view.js';
import './provisioner-page.js';
import type { ProvisionerPage } from './provisioner-page.js';

export interface WizardPage {
  name: string;
  title: string;
  note?: Content;
  body: Content;
  /** Resolves to whether to go on. The last step has none. */
  submit?: () => Promise<boolean>;
  button?: { text: string; look?: 'danger'; disabled?: boolean };
  /** A way past a step that has failed. */
  skippable?: boolean;
}

export abstract class Wizard extends View {
  @state() protected accessor at = 0;
  @state() protected accessor draft: Draft | undefined;
  /** The warnings so far, by the page that gave them. */
  protected readonly warnings = new Map<string, string[]>();
  readonly #mutation = new Mutation(this);

  protected provisionerStep(page: Page, action: Action): WizardPage {
    const title = `${action === 'create' ? 'Set up' : 'Options of'} ${page.service}`;
    return {
      name: title,
      title,
      note: html`Asked by <code>${page.package}</code>`,
      body: html`<wl-provisioner-page .page=${page} .action=${action} .draft=${this.draft}></wl-provisioner-page>`,
      skippable: action === 'remove',
      submit: async () => {
        const result = await this.#page?.submit();
        if (!result) return false;
        this.draft = result.draft;
        this.warnings.set(page.service, result.warnings);
        return true;
      },
    };
  }

  get #page(): ProvisionerPage | null {
    return this.querySelector('wl-provisioner-page');
  }

  protected wizard(steps: WizardPage[], cancel: string): Content {
    const step = steps[this.at];
    if (!step) return nothing;
    const submitted = (event: Event): void => {
      event.preventDefault();
      const from = this.at;
      void this.#mutation.run(async () => (await step.submit?.()) && this.at === from && this.#go(from + 1));
    };
    return html`<div class="wizard">
      <ol class="steps" aria-label="Steps">
        ${steps.map(
          ({ name }, index) =>
            html`<li class=${index < this.at ? 'done' : ''} aria-current=${index === this.at ? 'step' : nothing}>
              <span class="number">${index < this.at ? icon('check') : index + 1}</span>
              <span class="name">${name}</span>
            </li>`,
        )}
      </ol>
      <form class="card" novalidate @submit=${submitted}>
        <header>
          <h2 tabindex="-1">${step.title}</h2>
          <small>${step.note}</small>
        </header>
        <div class="body">${keyed(this.at, step.body)} ${refusal(this.#mutation.problem)}</div>
        ${step.submit ? this.#buttons(step, cancel) : nothing}
      </form>
    </div>`;
  }

  #buttons({ button, skippable }: WizardPage, cancel: string): Content {
    const { busy, problem } = this.#mutation;
    const back = (): unknown => this.#page?.back() || this.#go(this.at - 1);
    const skip = html`<button type="button" class="button" @click=${() => this.#go(this.at + 1)}>
      Skip this page
    </button>`;
    return html`<footer>
      <a class="button plain" href=${cancel}>Cancel</a>
      <div class="actions">
        ${this.at > 0 ? html`<button type="button" class="button" ?disabled=${busy && Boolean(button)} @click=${back}>Back</button>` : nothing}
        ${skippable && problem ? skip : nothing}
        <button class="button ${button?.look ?? 'primary'}" aria-busy=${busy} ?disabled=${button?.disabled}>
          ${busy ? icon('working') : nothing}${button?.text ?? 'Next'}
        </button>
      </div>
    </footer>`;
  }

  #go(to: number): void {
    this.at = to;
    this.#mutation.clear();
    void this.focusOn('form h2');
  }
}
