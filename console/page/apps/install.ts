import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { Catalog, Field, NewDraft, Order, Page } from '../../contract.js';
import { facts } from '../detail/panels.js';
import { to } from '../common/addresses.js';
import { get, send } from '../common/api.js';
import { cluster } from '../common/cluster.js';
import { Loader } from '../common/loader.js';
import { crumbs, monogram, notice, pending, warnings } from '../common/parts.js';
import type { Content } from '../common/view.js';
import { input } from './inputs.js';
import './progress.js';
import { Wizard, type WizardPage } from './wizard.js';

type Entry = Catalog['entries'][number];

interface InstallMemory {
  chosen: Partial<Order>;
  problems: Partial<Order>;
  /** The order that the draft was made from. */
  drafted: Order;
  pages: Page[];
  keptData: string;
}

@customElement('wl-install')
export class Install extends Wizard<InstallMemory> {
  @property() accessor appId = '';
  readonly #cluster = cluster.watch(this);
  readonly #catalog = new Loader(this, () => get<Catalog>('catalog'));
  readonly #namespaces = new Loader(this, () => get<string[]>('namespaces'));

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
    const order: Order = {
      appId: entry.appId,
      name: entry.appId.toLowerCase(),
      namespace: this.#cluster.session?.namespace ?? '',
      edition: entry.editions[0]?.name ?? '',
      ...this.memory.own.chosen,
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
      ...(this.memory.own.pages?.map((page, index) => this.provisionerStep(page, index, 'create')) ?? [unknown]),
      {
        name: 'Review',
        title: 'Review',
        body: this.#review(order),
        button: { text: 'Install' },
        submit: () => send('drafts/install', { draft: this.memory.draft }).then(() => true),
      },
      { name: 'Progress', title: 'Progress', body: html`<wl-progress .ref=${ref}></wl-progress>` },
    ];
  }

  #place({ editions, description }: Entry, order: Order): Content {
    const { chosen, problems, drafted } = this.memory.own;
    const field = (name: keyof Order, message: string, more: Partial<Field> & { list?: string } = {}): Content =>
      input(
        name,
        { name, type: 'input', message, required: false, value: order[name], problem: problems?.[name], ...more },
        (value) =>
          this.remember({ chosen: { ...chosen, [name]: String(value) }, problems: { ...problems, [name]: undefined } }),
      );
    const choices = editions.map(({ name, unlisted, obstacle }) => ({
      value: name,
      label: name + (unlisted ? ' (unlisted)' : '') + (obstacle ? ' (cannot run here)' : ''),
    }));
    const hint = drafted && 'Another edition starts the questions afresh.';
    const obstacle = editions.find(({ name }) => name === order.edition)?.obstacle;
    const advice = `It will fail, because ${obstacle}. Use a real cluster with \`windlass dev --context NAME\`.`;
    return html`<div class="fields">
      ${field('name', 'Name')} ${field('namespace', 'Namespace', { list: 'namespaces' })}
      <datalist id="namespaces">
        ${this.#namespaces.value?.map((name) => html`<option value=${name}></option>`)}
      </datalist>
      ${editions.length > 1 ? field('edition', 'Edition', { type: 'list', choices, hint }) : nothing}
      ${obstacle ? notice('warning', 'The local cluster cannot run this edition.', advice) : nothing}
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

  async #begin(order: Order): Promise<boolean> {
    const { memory } = this;
    const { drafted } = memory.own;
    if (JSON.stringify(order) === JSON.stringify(drafted)) return true;
    const made = await send<NewDraft>('drafts', order);
    this.remember({ problems: made.problems });
    if (made.problems) {
      void this.focusOn('[aria-invalid=true]');
      return false;
    }
    if (order.edition !== drafted?.edition) memory.pages = [];
    this.remember({ drafted: order, pages: made.pages, keptData: made.keptData });
    memory.draft = made.draft;
    memory.warnings.clear();
    const unchecked = made.pages
      .filter((page) => page.unavailable)
      .map((page) => `${page.package} could not be run here. The install fails unless the cluster can run it.`);
    memory.warnings.set('', [...made.warnings, ...unchecked]);
    return true;
  }

  #review({ name, namespace, edition }: Order): Content {
    const { draft, own, warnings: said } = this.memory;
    const secrets = Object.keys(draft?.secrets ?? {});
    const packages = [...new Set(own.pages?.map((page) => page.package))];
    return html`<div class="fields wide">
      ${facts([
        ['Name', name],
        ['Namespace', namespace],
        ['Edition', edition],
        ['Installed by', packages.length > 0 ? packages.map((one) => html`<code>${one}</code> `) : nothing],
        ['Secret answers', secrets.length > 0 ? `${secrets.join(', ')}, kept in a Secret` : nothing],
      ])}
      ${own.keptData ? notice('warning', 'There is data under this name.', own.keptData) : nothing}
      ${warnings([...said.values()].flat())}
      <details>
        <summary>The App resource</summary>
        <pre class="kept" tabindex="0">${JSON.stringify(draft?.app, null, 2)}</pre>
      </details>
    </div>`;
  }
}
