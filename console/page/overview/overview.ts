import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Row, State } from '../../contract.js';
import { here, remember, to } from '../common/addresses.js';
import { cluster, keyOf } from '../common/cluster.js';
import { icon } from '../common/icons.js';
import { age, badge, blank, count, isAlsoSuspended, matches, pendingRows, searchBox } from '../common/parts.js';
import { textsOf } from '../common/search.js';
import { type Content, valueOf, View } from '../common/view.js';
import { approvals } from './approvals.js';
import { gaps } from './rights.js';

/** Only this many rows are drawn at a time, which keeps the page quick however many there are. */
const PAGE = 100;
const CLOCK_MS = 30_000;

/** In the order in which they need a person. */
const STATES: Record<State, string> = {
  failed: 'Failed',
  working: 'Working',
  waiting: 'Waiting',
  ready: 'Ready',
  idle: 'Idle',
};
const RANKS = Object.keys(STATES);
const { compare } = new Intl.Collator('en', { numeric: true });

/** Puts an owner's objects right after it. */
function sortName({ owner, alias, name }: Row): string {
  return owner ? `${owner.name} ${alias ?? name}` : name;
}

export function failuresFirst(a: Row, b: Row): number {
  const urgency = RANKS.indexOf(a.state) - RANKS.indexOf(b.state);
  return (
    urgency ||
    compare(a.namespace ?? '', b.namespace ?? '') ||
    compare(sortName(a), sortName(b)) ||
    compare(a.kind, b.kind)
  );
}

const NO_FILTERS = { search: '', namespace: '', kind: '', state: '' };
type Filters = typeof NO_FILTERS;

@customElement('wl-overview')
export class Overview extends View {
  @state() private accessor filters: Filters = { ...NO_FILTERS, ...Object.fromEntries(here().query) };
  @state() private accessor limit = PAGE;
  readonly #cluster = cluster.watch(this);
  #clock: number | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#clock = window.setInterval(() => this.requestUpdate(), CLOCK_MS);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearInterval(this.#clock);
  }

  protected override render(): Content {
    const all = this.#cluster.rows;
    const { search, namespace, kind, state } = this.filters;
    const found = all.filter(
      (row) =>
        (!namespace || row.namespace === namespace) &&
        (!kind || row.kind === kind) &&
        (!search || matches(search, ...textsOf(row))),
    );
    const shown = found.filter((row) => !state || row.state === state).sort(failuresFirst);
    const body = pendingRows() ?? (all.length === 0 ? nothingYet() : undefined);
    return html`
      <div class="heading"><h1>Overview</h1></div>
      ${gaps()} ${approvals(all.filter((row) => !namespace || row.namespace === namespace))}
      ${
        body
          ? html`<div class="card">${body}</div>`
          : html`<div class="tiles" role="group" aria-label="Filter by state">
                ${(Object.keys(STATES) as State[]).map((one) => this.#tile(one, found))}
              </div>
              <div class="card">
                <div class="toolbar">
                  ${searchBox('Search', search, (event) => this.#filter({ search: valueOf(event) }))}
                  ${this.#choice('namespace', 'Namespace', all)} ${this.#choice('kind', 'Kind', all)}
                </div>
                ${shown.length > 0 ? this.#table(shown) : this.#noMatch()}
              </div>`
      }
    `;
  }

  #filter(change: Partial<Filters>): void {
    this.filters = { ...this.filters, ...change };
    this.limit = PAGE;
    remember(this.filters);
  }

  #tile(state: State, rows: Row[]): Content {
    const amount = rows.filter((row) => row.state === state).length;
    const isChosen = this.filters.state === state;
    return html`<button
      class="tile ${state} ${amount === 0 ? 'none' : ''}"
      aria-pressed=${isChosen}
      @click=${() => this.#filter({ state: isChosen ? '' : state })}
    >
      <span class="label">${icon(state)}${STATES[state]}</span>
      <span class="amount">${amount.toLocaleString('en')}</span>
    </button>`;
  }

  #choice(field: 'namespace' | 'kind', label: string, rows: Row[]): Content {
    const chosen = this.filters[field];
    const values = [...new Set([chosen, ...rows.map((row) => row[field] ?? '')])].filter(Boolean).sort(compare);
    return html`<select aria-label=${label} @change=${(event: Event) => this.#filter({ [field]: valueOf(event) })}>
      <option value="" .selected=${!chosen}>All ${field}s</option>
      ${repeat(values, String, (value) => html`<option .selected=${value === chosen}>${value}</option>`)}
    </select>`;
  }

  #table(rows: Row[]): Content {
    const hidden = rows.length - this.limit;
    const more = (): void => {
      void this.focusOn(`tbody tr:nth-child(${this.limit + 1}) a`);
      this.limit += PAGE;
    };
    return html`<table class="rows">
        <thead>
          <tr>
            <th class="name">Name</th>
            <th class="state">State</th>
            <th class="namespace">Namespace</th>
            <th class="message">Message</th>
            <th class="age">Created</th>
          </tr>
        </thead>
        <tbody>
          ${repeat(rows.slice(0, this.limit), keyOf, tableRow)}
        </tbody>
      </table>
      <footer>
        <span role="status">${hidden > 0 ? `${this.limit} of ` : ''}${count(rows.length, 'resource')}</span>
        ${hidden > 0 ? html`<button class="button" @click=${more}>Show ${Math.min(hidden, PAGE)} more</button>` : nothing}
      </footer>`;
  }

  #noMatch(): Content {
    const clear = (): void => {
      this.#filter(NO_FILTERS);
      void this.focusOn('input[type=search]');
    };
    const action = html`<button class="button" @click=${clear}>Clear the filters</button>`;
    return blank(
      'search',
      'Nothing matches',
      'Search looks at names, kinds, namespaces, states, reasons and messages.',
      action,
    );
  }
}

function tableRow(row: Row): Content {
  return html`<tr class=${row.state}>
    <td class="name">
      <a href=${to.object(row)} title=${row.name}>${row.alias ?? row.name}</a>
      <small>${row.kind}${row.owner ? ` of ${row.owner.name}` : ''}</small>
    </td>
    <td class="state">${badge(row)} ${isAlsoSuspended(row) ? html`<small>Suspended</small>` : nothing}</td>
    <td class="namespace">${row.namespace ?? html`<small>Cluster-wide</small>`}</td>
    <td class="message"><span>${row.message}</span></td>
    <td class="age">${age(row.created)}</td>
  </tr>`;
}

function nothingYet(): Content {
  if (cluster.health?.forbidden.includes('AppDeployment')) {
    const advice = html`Ask for the rights, or name a namespace of yours with <code>windlass console -n</code>.`;
    return blank('lock', 'Nothing that you may see', advice);
  }
  const advice = html`Apply a manifest with <code>windlass apply -f</code> and it appears here, or install an app.`;
  return blank('box', 'Nothing here yet', advice, html`<a class="button primary" href=${to.store}>Open the Store</a>`);
}
