// A provisioner's questions. The server says which apply and what is wrong, so no text of a manifest runs here.
import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Action, Answer, App, Draft, Field, Form, Page } from '../../contract.js';
import { send } from '../common/api.js';
import { Loader } from '../common/loader.js';
import { pending, refusal } from '../common/parts.js';
import { type Content, View } from '../common/view.js';
import { input } from './inputs.js';

const TYPING_MS = 200;

const NOTHING_TO_ASK: Record<Action, string> = {
  create: 'It has no questions.',
  update: 'It has no settings.',
  remove: 'It has no questions about its removal.',
};

@customElement('wl-form')
export class FormView extends View {
  @property({ attribute: false }) accessor page!: Page;
  @property({ attribute: false }) accessor action!: Action;
  @property({ attribute: false }) accessor draft!: Draft;
  /** Shown below the fields, if there are any. */
  @property({ attribute: false }) accessor footer: Content;
  /** Where a wizard keeps the values while another page is shown. */
  @property({ attribute: false }) accessor memory: { values?: Record<string, Answer> } | undefined;
  @state() private accessor values: Record<string, Answer> = {};
  /** Problems with the answers are shown only after the user has first submitted the form. */
  @state() private accessor isJudged = false;
  readonly #form = new Loader(this, () => this.#ask(false));
  #generation: number | undefined;
  #typing: number | undefined;

  override connectedCallback(): void {
    // Before the form is first asked for, since its fields depend on the values.
    this.values = this.memory?.values ?? this.values;
    super.connectedCallback();
  }

  protected override willUpdate(): void {
    const { generation } = (this.draft.app as App).metadata;
    if (this.hasUpdated && generation !== this.#generation) void this.#form.refresh();
    this.#generation = generation;
  }

  protected override render(): Content {
    const { value: form, problem } = this.#form;
    if (!form && !problem) return pending(undefined);
    if (!form) {
      return html`<div class="fields">
        ${refusal(problem)}
        <div class="actions">
          <button type="button" class="button" @click=${() => this.#form.refresh()}>Try again</button>
        </div>
      </div>`;
    }
    if (form.fields.length === 0) return html`<p class="soft">${NOTHING_TO_ASK[this.action]}</p>`;
    const show = (field: Field, index: number): Content => {
      const { name, section } = field;
      const value = Object.hasOwn(this.values, name) ? this.values[name] : field.value;
      const shown = { ...field, value, problem: this.isJudged ? field.problem : undefined };
      return html`${section && section !== form.fields[index - 1]?.section ? html`<h3>${section}</h3>` : nothing}
      ${input(`${this.page.service}-${index}`, shown, (answer) => this.#change(name, answer))}`;
    };
    return html`<div class="fields">${repeat(form.fields, ({ name }) => name, show)} ${this.footer}</div>`;
  }

  /** Undefined if an answer is refused, which is then shown. */
  async submit(): Promise<{ draft: Draft; warnings: string[] } | undefined> {
    clearTimeout(this.#typing);
    const seen = this.#form.value?.fields.map(({ name }) => name) ?? [];
    const { draft, ...form } = await this.#ask(true);
    this.#form.value = form;
    // An answer has brought up a question, which is not to be settled unseen.
    if (draft && form.fields.some(({ name }) => !seen.includes(name))) return void this.requestUpdate();
    this.isJudged = !draft;
    this.requestUpdate();
    if (!draft) void this.focusOn('[aria-invalid=true]');
    return draft && { draft, warnings: form.warnings };
  }

  /** After a save: what was typed is now what the App has. */
  async reset(): Promise<void> {
    this.values = {};
    await this.#form.refresh();
  }

  #ask(submit: boolean): Promise<Form> {
    const { action, draft, values, page } = this;
    return send('drafts/form', { action, draft, service: page.service, values, submit });
  }

  #change(name: string, answer: Answer): void {
    this.values = { ...this.values, [name]: answer };
    if (this.memory) this.memory.values = this.values;
    clearTimeout(this.#typing);
    const { reactive, fields = [] } = this.#form.value ?? {};
    const isChoice = fields.some((field) => field.name === name && (field.choices ?? field.type === 'confirm'));
    if (reactive || isChoice) this.#typing = window.setTimeout(() => void this.#form.refresh(), TYPING_MS);
  }
}
