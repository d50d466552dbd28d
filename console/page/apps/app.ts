// An installed App: its settings, its links, and the way to its removal.
import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { isHealthReason } from '../../../api/reasons/app.js';
import type { Installed, Page, Ref } from '../../contract.js';
import { facts } from '../detail/panels.js';
import { to } from '../common/addresses.js';
import { appPath, get } from '../common/api.js';
import { icon } from '../common/icons.js';
import { Loader } from '../common/loader.js';
import { age, badge, card, crumbs, monogram, notice, outLink, pending, warnings } from '../common/parts.js';
import { type Content, View } from '../common/view.js';
import './data.js';
import './links.js';
import './settings.js';

@customElement('wl-app')
export class AppView extends View {
  @property({ attribute: false }) accessor ref!: Ref;
  readonly #installed = new Loader(
    this,
    () => get<Installed>(appPath(this.ref)),
    () => this.ref,
  );
  readonly #pages = new Loader(this, () => get<Page[]>(`${appPath(this.ref, 'pages')}?action=update`));
  #packages: string | undefined;

  /** After an upgrade, the pages are those of the new packages. */
  protected override willUpdate(): void {
    const packages = JSON.stringify(this.#installed.value?.app.status?.packages);
    if (this.#packages !== undefined && packages !== this.#packages) void this.#pages.refresh();
    this.#packages = packages;
  }

  protected override render(): Content {
    const { value, problem } = this.#installed;
    const { name } = this.ref;
    const back = html`<a class="button" href=${to.installed}>See what is installed</a>`;
    return html`${crumbs(['Installed', to.installed])}
      <div class="heading">
        <div class="identity">
          ${monogram(value?.row.app?.title ?? name)}
          <div>
            <div class="title">
              <h1>${name}</h1>
              <span role="status">${value && badge(value.row)}</span>
            </div>
            <p class="soft">
              ${value?.row.state === 'ready' ? value.row.app?.description : value?.row.state === 'failed' ? nothing : value?.row.message}
            </p>
          </div>
        </div>
        ${value && this.#actions(value)}
      </div>
      ${value ? this.#body(value) : html`<div class="card">${pending(problem, back)}</div>`}`;
  }

  #actions({ addresses, mayRemove }: Installed): Content {
    return html`<div class="actions">
      ${outLink(addresses.find(({ served }) => served)?.url, 'Open', 'button')}
      <a class="button" href=${to.object(this.ref)}>Details</a>
      ${mayRemove ? html`<a class="button" href=${to.removal(this.ref)}>Remove</a>` : nothing}
    </div>`;
  }

  #body({ app, row, addresses, mayChange, unwatched }: Installed): Content {
    const { packages = [], warnings: said = [] } = app.status ?? {};
    const why = html`${row.message}
      <a href=${to.object(row)}>${isHealthReason(row.reason) ? 'See the details' : 'See why, and retry'}</a>`;
    const editable = mayChange && !row.deleting && !unwatched;
    const locked =
      unwatched ?? (row.deleting ? 'It is being removed.' : 'Settings are for those who may update this App.');
    // A package with a settings component has its links in that.
    const hasComponent = Boolean(this.#pages.value?.at(-1)?.component);
    const about = facts([
      ['Status', row.state === 'ready' ? row.message : nothing],
      ['Namespace', row.namespace],
      ['Edition', app.metadata.labels?.['system.codezero.io/edition']],
      ['Created', age(row.created)],
      ['Address', addresses.length > 0 ? addresses.map(address) : nothing],
      [
        'Packages',
        packages.length > 0
          ? packages.map(({ name, version }) => html`<div>${name} <small>${version}</small></div>`)
          : nothing,
      ],
    ]);
    return html`${row.state === 'failed' ? notice('failed', `${row.phase}.`, why) : nothing} ${warnings(said)}
      <div class="columns">
        <div>
          ${editable ? this.#settings(app) : card('Settings', html`<p class="aside">${icon('lock')} ${locked}</p>`)}
        </div>
        <div>
          ${card('Links', html`<wl-links .app=${app} ?editable=${editable && !hasComponent}></wl-links>`)}
          <wl-passwords .ref=${this.ref} .revision=${app.status?.lastGoodRevision}></wl-passwords>
          ${card('About', about)}
        </div>
      </div>`;
  }

  #settings(app: Installed['app']): Content {
    const { value: pages, problem } = this.#pages;
    if (!pages?.length)
      return card('Settings', pages ? html`<p class="aside">It has no settings.</p>` : pending(problem));
    return html`${repeat(
      pages,
      ({ service, component }) => `${service} ${component?.frame}`,
      (page) =>
        card(
          pages.length > 1 ? `Settings of ${page.service}` : 'Settings',
          html`<wl-settings .app=${app} .page=${page}></wl-settings>`,
          html`<small><code>${page.package}</code></small>`,
        ),
    )}`;
  }
}

function address({ url, served }: Installed['addresses'][number]): Content {
  const host = url.replace(/^https?:../, '');
  if (served) return html`<div>${outLink(url, host)}</div>`;
  return html`<div>${host}<br /><small>No ingress controller serves it yet</small></div>`;
}
