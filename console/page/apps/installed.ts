import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Row } from '../../contract.js';
import { failuresFirst } from '../overview/overview.js';
import { gaps } from '../overview/rights.js';
import { here, remember, to } from '../common/addresses.js';
import { cluster, keyOf } from '../common/cluster.js';
import { badge, blank, count, matches, monogram, pendingRows, searchBox } from '../common/parts.js';
import { textsOf } from '../common/search.js';
import { type Content, valueOf, View } from '../common/view.js';

const LIMIT = 120;

@customElement('wl-installed')
export class InstalledApps extends View {
  @state() private accessor search = here().query.get('search') ?? '';
  readonly #cluster = cluster.watch(this);

  protected override render(): Content {
    const all = this.#cluster.rows.filter(({ app }) => app);
    const found = all.filter((row) => matches(this.search, ...textsOf(row)));
    const typed = (event: Event): void => remember({ search: (this.search = valueOf(event)) });
    const store = html`<a class="button primary" href=${to.store}>Open the Store</a>`;
    const none =
      all.length === 0
        ? blank('box', 'No Apps to show', 'What you install appears here, with its settings and links.', store)
        : blank('search', 'Nothing matches', 'Search looks at names, namespaces, states and messages.');
    const instead = pendingRows() ?? (found.length === 0 ? none : undefined);
    return html`
      <div class="heading">
        <h1>Installed</h1>
        ${all.length > 0 ? searchBox('Search installed Apps', this.search, typed) : nothing}
      </div>
      ${gaps('App')}
      ${
        instead
          ? html`<div class="card">${instead}</div>`
          : html`<ul class="grid">
              ${repeat(found.sort(failuresFirst).slice(0, LIMIT), keyOf, appCard)}
            </ul>`
      }
      ${found.length > LIMIT ? html`<p class="aside">Search to find the other ${found.length - LIMIT}.</p>` : nothing}
    `;
  }
}

function appCard(row: Row): Content {
  const { name, namespace, app, state, message, needs = [] } = row;
  return html`<li class="card app">
    <div class="identity">
      ${monogram(app?.title ?? name)}
      <div>
        <h2><a href=${to.app(row)}>${name}</a></h2>
        <small>${app?.title === name ? 'In' : `${app?.title} in`} ${namespace}</small>
      </div>
    </div>
    <p>${state === 'ready' ? (app?.description ?? message) : message}</p>
    <div class="foot">${badge(row)} <small>${needs.length > 0 ? count(needs.length, 'link') : ''}</small></div>
  </li>`;
}
