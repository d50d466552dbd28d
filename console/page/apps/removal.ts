import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { ProvisionerSpec } from '../../../api/app.js';
import { readBoolean } from '../../../sdk/provisioner/questions.js';
import type { AppDocument, Installed, Page, Ref } from '../../contract.js';
import { to } from '../common/addresses.js';
import { appPath, get, send } from '../common/api.js';
import { Loader } from '../common/loader.js';
import { crumbs, notice, pending, warnings } from '../common/parts.js';
import type { Content } from '../common/view.js';
import { input } from './inputs.js';
import './progress.js';
import { Wizard, type WizardPage } from './wizard.js';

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
    const denied =
      value && ({ cause: 'forbidden', message: value.unwatched ?? 'You may not delete this App' } as const);
    return html`${crumbs(['Installed', to.installed], [name, to.app(this.ref)])}
      <div class="heading"><h1>Remove ${name}</h1></div>
      ${
        value?.mayRemove && !value.unwatched
          ? this.wizard(this.#steps(value), to.app(this.ref))
          : html`<div class="card">${pending(problem ?? denied)}</div>`
      }`;
  }

  #steps({ app, pages }: Installed & { pages: Page[] }): WizardPage[] {
    const keeps = this.#option('keep-vol', true);
    const force = this.#option('force', false);
    const claims = (app.status?.inventory ?? []).filter(({ kind }) => kind === 'PersistentVolumeClaim');
    const volumes = claims.map(({ name }) => name).join(', ');
    const consumers = (app.status?.linkedBy ?? []).map(({ namespace, name }) => `${namespace}/${name}`).join(', ');
    const tick = (name: 'keep-vol' | 'force', message: string, hint: string, value: boolean): Content =>
      input(name, { name, type: 'confirm', message, hint, value, required: false }, (answer) => {
        this.options = { ...this.options, [name]: answer };
      });
    const data = `Its ${volumes ? `volumes (${volumes}) and ` : ''}generated passwords`;
    const notes = [
      app.spec.answersSecret && 'Secret answers that were typed are not kept: give a reinstall the same ones.',
      app.status?.inventory?.some(({ kind }) => kind === 'StatefulSet') && "A StatefulSet's own volumes always stay.",
    ].filter(Boolean);
    const kept = [`${data} stay, and a reinstall under this name finds them.`, ...notes].join(' ');
    const body = html`<div class="fields wide">
      <p>
        The App <b>${this.ref.name}</b> in namespace <b>${this.ref.namespace}</b> will be removed, with all that it
        runs.
      </p>
      ${tick('keep-vol', 'Keep the data', keeps ? kept : '', keeps)}
      ${consumers ? tick('force', 'Remove it although other Apps link to it', `Linked from ${consumers}.`, force) : nothing}
      ${keeps ? nothing : notice('warning', 'This cannot be undone.', `${data} will be deleted.`)}
      ${warnings([...this.warnings.values()].flat())}
    </div>`;
    const farewell = keeps ? kept : `${data} are deleted.`;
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

  /** This page has the last word, also over what a service's page has written. */
  async #remove(): Promise<boolean> {
    const draft = structuredClone(this.draft);
    const own = draft && (draft.app.spec.provisioner ??= {});
    if (typeof own === 'object') {
      if (Object.keys(this.options).length > 0) own.deprovision = { ...own.deprovision, ...this.options };
      const services = Array.isArray(own.services) ? own.services.flatMap((entry) => Object.values(entry ?? {})) : [];
      for (const service of services) {
        delete service?.deprovision?.['keep-vol'];
        delete service?.deprovision?.force;
      }
    }
    await send('drafts/remove', { draft });
    return true;
  }
}
