import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { ProvisionerSpec } from '../../../api/app.js';
import { readBoolean } from '../../../sdk/provisioner/questions.js';
import type { AppDocument, Installed, Page, Ref } from '../../contract.js';
import { to } from '../shared/addresses.js';
import { appPath, get, send } from '../shared/api.js';
import { Loader } from '../shared/loader.js';
import { crumbs, notice, pending, warnings } from '../shared/parts.js';
import type { Content } from '../shared/view.js';
import { input } from './inputs.js';
import './progress.js';
import { Wizard, type WizardStep } from './wizard.js';

@customElement('wl-removal')
export class Removal extends Wizard {
  @property({ attribute: false }) accessor ref!: Ref;
  /** What the user has chosen. Until then, what the App or one of its pages says. */
  @state() private accessor options: { 'keep-vol'?: boolean; force?: boolean } = {};
  readonly #start = new Loader(this, async () => {
    const [installed, pages] = await Promise.all([
      get<Installed>(appPath(this.ref)),
      // An App whose spec is broken must still be removable.
      get<Page[]>(`${appPath(this.ref, 'pages')}?action=remove`).catch(() => []),
    ]);
    this.draft = { app: installed.app as AppDocument, secrets: {} };
    return { ...installed, pages };
  });

  protected override render(): Content {
    const { value, problem } = this.#start;
    const { name } = this.ref;
    const denied = value && ({ cause: 'forbidden', message: 'You may not delete this App' } as const);
    return html`${crumbs(['Installed', to.installed], [name, to.app(this.ref)])}
      <div class="heading"><h1>Remove ${name}</h1></div>
      ${
        value?.mayRemove
          ? this.wizard(this.#steps(value), to.app(this.ref))
          : html`<div class="card">${pending(problem ?? denied)}</div>`
      }`;
  }

  #steps({ app, pages }: Installed & { pages: Page[] }): WizardStep[] {
    const keeps = this.#option('keep-vol', true);
    const force = this.#option('force', false);
    const claims = (app.status?.inventory ?? []).filter(({ kind }) => kind === 'PersistentVolumeClaim');
    const volumes = claims.map(({ name }) => name).join(', ');
    const consumers = (app.status?.linkedBy ?? []).map(({ namespace, name }) => `${namespace}/${name}`).join(', ');
    const tick = (name: 'keep-vol' | 'force', message: string, hint: string, value: boolean): Content =>
      input(name, { name, type: 'confirm', message, hint, value, required: false }, (answer) => {
        this.options = { ...this.options, [name]: answer };
      });
    const data = `${volumes ? `Its volumes (${volumes})` : 'Any volumes'} and generated passwords`;
    const body = html`<div class="fields wide">
      <p>
        The App <b>${this.ref.name}</b> in namespace <b>${this.ref.namespace}</b> will be removed, with all that it
        runs.
      </p>
      ${tick('keep-vol', 'Keep the data', `${data} stay, and a reinstall under this name finds them.`, keeps)}
      ${consumers ? tick('force', 'Remove it although other Apps link to it', `Linked from ${consumers}.`, force) : nothing}
      ${keeps ? nothing : notice('warning', 'This cannot be undone.', `${data} will be deleted.`)}
      ${warnings([...this.warnings.values()].flat())}
    </div>`;
    const farewell = keeps
      ? volumes
        ? `Its data stays in ${volumes}.`
        : 'It had no volumes.'
      : 'Its data is deleted.';
    return [
      ...pages.map((page) => this.provisionerStep(page, 'remove')),
      {
        name: 'Confirm',
        title: 'What happens to its data',
        body,
        button: {
          text: keeps ? 'Remove' : 'Remove and delete the data',
          look: 'danger',
          disabled: !!consumers && !force,
        },
        submit: () => this.#remove(),
      },
      {
        name: 'Progress',
        title: 'Progress',
        body: html`<wl-progress .ref=${this.ref} .farewell=${farewell}></wl-progress>`,
      },
    ];
  }

  #option(name: 'keep-vol' | 'force', usual: boolean): boolean {
    const written = (this.draft?.app.spec.provisioner as ProvisionerSpec | undefined)?.deprovision?.[name];
    return this.options[name] ?? readBoolean(written) ?? usual;
  }

  async #remove(): Promise<boolean> {
    const draft = structuredClone(this.draft);
    const spec = draft && (draft.app.spec.provisioner ?? {});
    if (draft && typeof spec === 'object' && Object.keys(this.options).length > 0) {
      draft.app.spec.provisioner = { ...spec, deprovision: { ...spec.deprovision, ...this.options } };
    }
    await send('drafts/remove', { draft });
    return true;
  }
}
