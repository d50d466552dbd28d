import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { ProvisionerSpec } from '../../../api/app.js';
import { readBoolean } from '../../../sdk/provisioner/questions.js';
import type { AppDocument, Installed, InstalledData, Page, Ref } from '../../contract.js';
import { to } from '../common/addresses.js';
import { appPath, get, send } from '../common/api.js';
import { Loader } from '../common/loader.js';
import { crumbs, notice, pending, warnings } from '../common/parts.js';
import type { Content } from '../common/view.js';
import { listed } from './data.js';
import { input } from './inputs.js';
import './progress.js';
import { Wizard, type WizardPage } from './wizard.js';

/** What the user has chosen. Until then, what the App or one of its pages says holds. */
type Options = Record<'keep-vol' | 'force', boolean>;

@customElement('wl-removal')
export class Removal extends Wizard<Options> {
  @property({ attribute: false }) accessor ref!: Ref;
  readonly #start = new Loader(this, async () => {
    const [installed, data, pages] = await Promise.all([
      get<Installed>(appPath(this.ref)),
      get<InstalledData>(appPath(this.ref, 'data')),
      // An App whose spec is broken must still be removable.
      get<Page[]>(`${appPath(this.ref, 'pages')}?action=remove`).catch(() => []),
    ]);
    this.memory.draft ??= { app: installed.app as AppDocument, secrets: {} };
    return { ...installed, data, pages };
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

  #steps({ app, data, pages }: Installed & { data: InstalledData; pages: Page[] }): WizardPage[] {
    const keeps = this.#option('keep-vol', true);
    const force = this.#option('force', false);
    const { deleted, kept, notes } = keeps ? data.keeping : data.deleting;
    const hasChoice = data.deleting.deleted.length > data.keeping.deleted.length;
    const destroysData = hasChoice && !keeps;
    const consumers = (app.status?.linkedBy ?? []).map(({ namespace, name }) => `${namespace}/${name}`).join(', ');
    const tick = (name: 'keep-vol' | 'force', message: string, hint: string, value: boolean): Content =>
      input(name, { name, type: 'confirm', message, hint, value, required: false }, (answer) =>
        this.remember({ [name]: answer }),
      );
    const body = html`<div class="fields wide">
      <p>
        The App <b>${this.ref.name}</b> in namespace <b>${this.ref.namespace}</b> will be removed, with all that it
        runs.
      </p>
      ${hasChoice ? tick('keep-vol', 'Keep the data', 'A reinstall under this name finds what is kept.', keeps) : nothing}
      ${consumers ? tick('force', 'Remove it although other Apps link to it', `Linked from ${consumers}.`, force) : nothing}
      ${listed('This stays:', kept)}
      ${deleted.length > 0 ? notice('warning', 'This cannot be undone.', listed('It deletes:', deleted)) : nothing}
      ${notes.map((note) => notice('info', '', note))} ${warnings([...this.memory.warnings.values()].flat())}
    </div>`;
    const farewell =
      [...deleted.map((what) => `Deleted: ${what}.`), ...kept.map((what) => `Kept: ${what}.`)].join('\n') ||
      'It had no data.';
    return [
      ...pages.map((page, index) => this.provisionerStep(page, index, 'remove')),
      {
        name: 'Confirm',
        title: 'What happens to its data',
        body,
        button: {
          text: destroysData ? 'Remove and delete the data' : 'Remove',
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
    const written = (this.memory.draft?.app.spec.provisioner as ProvisionerSpec | undefined)?.deprovision?.[name];
    return this.memory.own[name] ?? readBoolean(written) ?? usual;
  }

  /** This page has the last word, also over what a service's page has written. */
  async #remove(): Promise<boolean> {
    const { own: options } = this.memory;
    const draft = structuredClone(this.memory.draft);
    const own = draft && (draft.app.spec.provisioner ??= {});
    if (typeof own === 'object') {
      if (Object.keys(options).length > 0) own.deprovision = { ...own.deprovision, ...options };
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
