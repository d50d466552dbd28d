import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { Catalog, Draft, Page } from '../../contract.js';
import { facts } from '../detail/panels.js';
import { to } from '../common/addresses.js';
import { get, send } from '../common/api.js';
import { cluster } from '../common/cluster.js';
import { Loader } from '../common/loader.js';
import { crumbs, monogram, pending, warnings } from '../common/parts.js';
import { type Content, valueOf } from '../common/view.js';
import { input } from './inputs.js';
import './progress.js';
import { Wizard, type WizardPage } from './wizard.js';

type Entry = Catalog['entries'][number];
type InstallRequest = Record<'appId' | 'name' | 'namespace' | 'edition', string>;

@customElement('wl-install')
export class Install extends Wizard {
  @property() accessor appId = '';
  @state() private accessor chosen: Partial<InstallRequest> = {};
  @state() private accessor pages: Page[] | undefined;
  readonly #cluster = cluster.watch(this);
  readonly #catalog = new Loader(this, () => get<Catalog>('catalog'));
  readonly #namespaces = new Loader(this, () => get<string[]>('namespaces'));
  /** The order that the draft was made from. Answers are kept for as long as it stands. */
  #drafted = '';

  protected override render(): Content {
    const { value: catalog, problem } = this.#catalog;
    const entry = catalog?.entries.find(({ appId }) => appId === this.appId);
    const missing = catalog && ({ cause: 'missing', message: `The catalog has no app ${this.appId}` } as const);
    return html`${crumbs(['Store', to.store])}
      <div class="heading">
        <div class="identity">
          ${monogram(entry?.title ?? this.appId)}
          <div>
            <h1>Install ${entry?.title ?? this.appId}</h1>
            <p class="soft">${entry?.summary}</p>
          </div>
        </div>
      </div>
      ${entry ? this.wizard(this.#steps(entry), to.store) : html`<div class="card">${pending(problem ?? missing)}</div>`}`;
  }

  #steps(entry: Entry): WizardPage[] {
    const order: InstallRequest = {
      appId: entry.appId,
      name: entry.appId.toLowerCase(),
      namespace: this.#cluster.session?.namespace ?? '',
      edition: entry.editions[0]?.name ?? '',
      ...this.chosen,
    };
    const ref = { kind: 'App', namespace: order.namespace, name: order.name };
    const unknown: WizardPage = { name: 'Set up', title: '', body: nothing };
    return [
      {
        name: 'Name and place',
        title: 'Name and place',
        body: this.#place(entry, order),
        submit: () => this.#begin(order),
      },
      ...(this.pages?.map((page) => this.provisionerStep(page, 'create')) ?? [unknown]),
      {
        name: 'Review',
        title: 'Review',
        body: this.#review(order),
        button: { text: 'Install' },
        submit: () => send('drafts/install', { draft: this.draft }).then(() => true),
      },
      { name: 'Progress', title: 'Progress', body: html`<wl-progress .ref=${ref}></wl-progress>` },
    ];
  }

  #place({ editions, description }: Entry, order: InstallRequest): Content {
    const choose = (field: keyof InstallRequest) => (value: unknown) =>
      (this.chosen = { ...this.chosen, [field]: String(value) });
    const choices = editions.map(({ name, unlisted }) => ({
      value: name,
      label: unlisted ? `${name} (unlisted)` : name,
    }));
    const edition = { name: 'edition', type: 'list', message: 'Edition', required: false, choices } as const;
    return html`<div class="fields">
      ${input('name', { name: 'name', type: 'input', message: 'Name', required: false, value: order.name }, choose('name'))}
      <div class="field">
        <label for="namespace">Namespace</label>
        <input
          id="namespace"
          list="namespaces"
          autocomplete="off"
          spellcheck="false"
          .value=${order.namespace}
          @input=${(event: Event) => choose('namespace')(valueOf(event))}
        />
        <datalist id="namespaces">
          ${this.#namespaces.value?.map((name) => html`<option value=${name}></option>`)}
        </datalist>
      </div>
      ${editions.length > 1 ? input('edition', { ...edition, value: order.edition }, choose('edition')) : nothing}
      ${this.draft ? html`<p class="hint">A change on this page starts the questions afresh.</p>` : nothing}
      ${
        description
          ? html`<details>
              <summary>About this app</summary>
              <p class="prose soft">${description}</p>
            </details>`
          : nothing
      }
    </div>`;
  }

  async #begin(order: InstallRequest): Promise<boolean> {
    if (JSON.stringify(order) === this.#drafted) return true;
    const made = await send<{ draft: Draft; pages: Page[]; warnings: string[] }>('drafts', order);
    this.#drafted = JSON.stringify(order);
    this.draft = made.draft;
    this.pages = made.pages;
    this.warnings.clear();
    const unchecked = made.pages
      .filter((page) => page.unavailable)
      .map((page) => `${page.package} could not be run here. The install fails unless the cluster can run it.`);
    this.warnings.set('', [...made.warnings, ...unchecked]);
    return true;
  }

  #review({ name, namespace, edition }: InstallRequest): Content {
    const secrets = Object.keys(this.draft?.secrets ?? {});
    const packages = [...new Set(this.pages?.map((page) => page.package))];
    return html`<div class="fields wide">
      ${facts([
        ['Name', name],
        ['Namespace', namespace],
        ['Edition', edition],
        ['Installed by', packages.length > 0 ? packages.map((one) => html`<code>${one}</code> `) : nothing],
        ['Secret answers', secrets.length > 0 ? `${secrets.join(', ')}, kept in a Secret` : nothing],
      ])}
      ${warnings([...this.warnings.values()].flat())}
      <details>
        <summary>The App resource</summary>
        <pre class="kept" tabindex="0">${JSON.stringify(this.draft?.app, null, 2)}</pre>
      </details>
    </div>`;
  }
}
