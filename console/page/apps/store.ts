import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { Catalog } from '../../contract.js';
import { here, remember, to } from '../common/addresses.js';
import { get } from '../common/api.js';
import { Loader } from '../common/loader.js';
import { blank, count, matches, monogram, notice, pending, searchBox } from '../common/parts.js';
import { type Content, valueOf, View } from '../common/view.js';

@customElement('wl-store')
export class Store extends View {
  @state() private accessor search = here().query.get('search') ?? '';
  readonly #catalog = new Loader(this, () => get<Catalog>('catalog'));

  protected override render(): Content {
    const { value: catalog, problem } = this.#catalog;
    const typed = (event: Event): void => remember({ search: (this.search = valueOf(event)) });
    return html`
      <div class="heading">
        <h1>Store</h1>
        ${catalog?.entries.length ? searchBox('Search the catalog', this.search, typed) : nothing}
      </div>
      ${catalog ? this.#entries(catalog) : html`<div class="card">${pending(problem)}</div>`}
    `;
  }

  #entries({ entries, problems }: Catalog): Content {
    const found = entries.filter(({ appId, title, summary, category, keywords }) =>
      matches(this.search, appId, title, summary, category, ...keywords),
    );
    const advice = html`Name a folder or a URL of manifests with <code>windlass console --catalog</code>.`;
    const none =
      entries.length === 0
        ? blank('box', 'The catalog is empty', advice)
        : blank('search', 'Nothing matches', 'Search looks at names, summaries, categories and keywords.');
    const unread = `${count(problems.length, 'file')} of the catalog cannot be read.`;
    return html`${problems.length > 0 ? notice('warning', unread, problems.slice(0, 5).join('\n')) : nothing}
    ${
      found.length === 0
        ? html`<div class="card">${none}</div>`
        : html`<ul class="grid">
            ${found.map(entryCard)}
          </ul>`
    }`;
  }
}

function entryCard({ appId, title, summary, category, editions }: Catalog['entries'][number]): Content {
  const listed = editions.filter(({ unlisted }) => !unlisted).length;
  return html`<li class="card app">
    <div class="identity">
      ${monogram(title)}
      <div>
        <h2><a href=${to.install(appId)}>${title}</a></h2>
        <small class="category">${category}</small>
      </div>
    </div>
    <p>${summary}</p>
    <div class="foot">
      <small>${listed > 1 ? count(listed, 'edition') : ''}</small> <span class="cue" aria-hidden="true">Install</span>
    </div>
  </li>`;
}
