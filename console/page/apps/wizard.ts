// What installing and removing share: numbered steps, among them one for each provisioner.
import { html, nothing } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { Action, Draft, Page } from '../../contract.js';
import { icon } from '../common/icons.js';
import { Mutation } from '../common/loader.js';
import { refusal } from '../common/parts.js';
import { type Content, View } from '../common/view.js';
import './provisioner-page.js';
import type { PageMemory, ProvisionerPage } from './provisioner-page.js';
import { WizardHistory } from './wizard-history.js';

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

/** All that a person has done in a wizard. `own` is what a kind of wizard adds. */
interface Memory<Own> {
  at: number;
  /** Its last step has been reached, so the App has been written or deleted. */
  isOver?: boolean;
  draft?: Draft;
  /** The warnings so far, by the page that gave them. */
  warnings: Map<string, string[]>;
  /** By the place of the provisioner's page, since its name can change with the App's. */
  pages: PageMemory[];
  own: Partial<Own>;
}

export abstract class Wizard<Own> extends View {
  readonly #mutation = new Mutation(this);
  readonly #history = new WizardHistory<Memory<Own>>(
    this,
    () => ({ at: 0, warnings: new Map(), pages: [], own: {} }),
    (step) => this.#follow(step),
  );
  #steps: WizardPage[] = [];

  override connectedCallback(): void {
    super.connectedCallback();
    const { step } = this.#history;
    if (this.memory.isOver && step < this.memory.at) this.#history.forget();
    // After a reload the history has steps whose answers are gone.
    this.memory.at = Math.min(this.memory.at, step);
    this.#history.show(this.memory.at);
  }

  protected get memory(): Memory<Own> {
    return this.#history.memory;
  }

  protected remember(changes: Partial<Own>): void {
    Object.assign(this.memory.own, changes);
    this.requestUpdate();
  }

  protected provisionerStep(page: Page, index: number, action: Action): WizardPage {
    const { memory } = this;
    const title = `${action === 'create' ? 'Set up' : 'Options of'} ${page.service}`;
    return {
      name: title,
      title,
      note: html`Asked by <code>${page.package}</code>`,
      body: html`<wl-provisioner-page
        .page=${page}
        .action=${action}
        .draft=${memory.draft}
        .memory=${(memory.pages[index] ??= {})}
      ></wl-provisioner-page>`,
      skippable: action === 'remove',
      submit: async () => {
        const result = await this.#page?.submit();
        if (!result) return false;
        memory.draft = result.draft;
        memory.warnings.set(page.service, result.warnings);
        return true;
      },
    };
  }

  get #page(): ProvisionerPage | null {
    return this.querySelector('wl-provisioner-page');
  }

  protected wizard(steps: WizardPage[], cancel: string): Content {
    this.#steps = steps;
    const { at } = this.memory;
    const step = steps[at];
    if (!step) return nothing;
    const submitted = (event: Event): void => {
      event.preventDefault();
      void this.#next();
    };
    return html`<div class="wizard">
      <ol class="steps" aria-label="Steps">
        ${steps.map(
          ({ name }, index) =>
            html`<li class=${index < at ? 'done' : ''} aria-current=${index === at ? 'step' : nothing}>
              <span class="number">${index < at ? icon('check') : index + 1}</span>
              <span class="name">${name}</span>
            </li>`,
        )}
      </ol>
      <form class="card" novalidate @submit=${submitted}>
        <header>
          <h2 tabindex="-1">${step.title}</h2>
          <small>${step.note}</small>
        </header>
        <div class="body">${keyed(at, step.body)} ${refusal(this.#mutation.problem)}</div>
        ${step.submit ? this.#buttons(step, cancel) : nothing}
      </form>
    </div>`;
  }

  #buttons({ button, skippable }: WizardPage, cancel: string): Content {
    const { busy, problem } = this.#mutation;
    const { at } = this.memory;
    const back = (): unknown => this.#page?.back() || history.back();
    const skip = html`<button type="button" class="button" @click=${() => this.#go(at + 1)}>Skip this page</button>`;
    return html`<footer>
      <a class="button plain" href=${cancel} @click=${() => this.#history.forget()}>Cancel</a>
      <div class="actions">
        ${at > 0 ? html`<button type="button" class="button" ?disabled=${busy && Boolean(button)} @click=${back}>Back</button>` : nothing}
        ${skippable && problem ? skip : nothing}
        <button class="button ${button?.look ?? 'primary'}" aria-busy=${busy} ?disabled=${button?.disabled}>
          ${busy ? icon('working') : nothing}${button?.text ?? 'Next'}
        </button>
      </div>
    </footer>`;
  }

  #next(): Promise<void> {
    const from = this.memory.at;
    const step = this.#steps[from];
    return this.#mutation.run(async () => (await step?.submit?.()) && this.memory.at === from && this.#go(from + 1));
  }

  /** The browser's Back turns a page back. Its Forward is Next, but never installs or removes. */
  #follow(to: number): void {
    const { at, isOver } = this.memory;
    const isFinal = Boolean(this.#steps[at]?.button);
    const stay = (): void => this.#history.show(this.memory.at);
    if (to === at) return;
    if (isOver) return this.#history.leave();
    if (isFinal && (to > at || this.#mutation.busy)) return stay();
    return to < at ? this.#go(to) : void this.#next().then(stay);
  }

  #go(to: number): void {
    const { memory } = this;
    memory.isOver = to > memory.at && Boolean(this.#steps[memory.at]?.button);
    memory.at = to;
    this.#history.show(to);
    this.#mutation.clear();
    void this.focusOn('form h2');
  }
}
