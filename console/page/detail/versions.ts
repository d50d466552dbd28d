// A System's versions against its components. A component that versions share is one bar across them.
import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { Cell, Versions } from '../../contract.js';
import { to } from '../common/addresses.js';
import { objectPath, send } from '../common/api.js';
import { confirmed } from '../common/confirm.js';
import { icon } from '../common/icons.js';
import { Mutation } from '../common/loader.js';
import { badge, count, notice, outLink, refusal } from '../common/parts.js';
import { type Content, View } from '../common/view.js';

type Version = Versions['versions'][number];

/** Between two columns, as in versions.css. */
const GAP = 6;

@customElement('wl-versions')
export class VersionsView extends View {
  @property({ attribute: false }) accessor matrix!: Versions;

  readonly #mutation = new Mutation(this);
  readonly #observer = new ResizeObserver(() => this.#scrollToRelease());
  /** The width and the release at the last scroll. Until one changes, the user's own scrolling is left alone. */
  #scrolledFor = '';

  override connectedCallback(): void {
    super.connectedCallback();
    this.#observer.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#observer.disconnect();
  }

  protected override render(): Content {
    const { versions, components, omitted } = this.matrix;
    const notices: Content = [refusal(this.#mutation.problem), this.#request()];
    if (versions.length === 0) return [notices, html`<p class="aside">None yet. Each SystemDeployment adds one.</p>`];
    return html`${notices}
      <div class="scroller" role="group" aria-label="Versions and components" tabindex="0">
        <table class="matrix">
          <thead>
            <tr>
              <th scope="col"><small>Component</small></th>
              ${versions.map((version) => this.#head(version))}
            </tr>
          </thead>
          <tbody>
            ${components.map(
              ({ apps, name, cells }) =>
                html`<tr>
                  <th scope="row">${name} <small>${apps.join(', ')}</small></th>
                  ${this.#bars(cells)}
                </tr>`,
            )}
          </tbody>
        </table>
      </div>
      <footer>
        <span class="legend">
          <span><i class="bar serving"></i>In the release</span> <span><i class="bar running"></i>Running</span>
          <span><i class="bar stopped"></i>Not running</span>
        </span>
        <span>${omitted > 0 ? `${count(omitted, 'older version')} not shown` : 'One bar is one Deployment'}</span>
      </footer>`;
  }

  protected override updated(): void {
    this.#scrollToRelease();
  }

  /** Where the versions do not all fit, it shows the released one, and then as many newer ones as there is room for. */
  #scrollToRelease(): void {
    const scroller = this.querySelector('.scroller');
    const released = this.querySelector('.version.chosen');
    const layout = `${scroller?.clientWidth} ${released?.querySelector('a')?.href}`;
    if (layout === this.#scrolledFor) return;
    this.#scrolledFor = layout;
    scroller?.scrollTo({ left: scroller.scrollWidth });
    const names = this.querySelector('thead th')?.getBoundingClientRect();
    if (released && names) scroller?.scrollBy({ left: released.getBoundingClientRect().left - names.right - GAP });
  }

  /** It is above the table, since the version that is asked for may have no column. */
  #request(): Content {
    const { request, versions, suspended, mayRelease } = this.matrix;
    if (!request) return nothing;
    const { version } = request;
    const present = versions.find(({ released }) => released)?.version;
    const title = version ? `The release of ${version} is requested.` : 'The end of the release is requested.';
    const meanwhile = present ? `Version ${present} still has the traffic.` : '';
    const withdraw = html`<button class="button small" @click=${() => this.#withdraw(version)}>Withdraw</button>`;
    const body = html`${suspended ? 'It waits until the System is resumed.' : ''} ${meanwhile}
    ${mayRelease ? withdraw : nothing}`;
    return notice('warning', title, body);
  }

  #head(one: Version): Content {
    const { version, ref, released, requested, state, url } = one;
    const ask = (): Promise<void> => this.#release(version);
    const button = html`<button class="button small" aria-label="Release ${version}" @click=${ask}>Release</button>`;
    const mark = released
      ? html`<span class="released">${icon('check')}Released</span>`
      : requested
        ? html`<span class="released asked">Requested</span>`
        : state === 'ready' && this.matrix.mayRelease && button;
    return html`<th scope="col">
      <div class="version ${released ? 'chosen' : ''}">
        <div><a href=${to.object(ref)}>${version}</a> ${badge(one)}</div>
        <div>${mark || nothing} ${state === 'ready' ? outLink(url, 'Open') : nothing}</div>
      </div>
    </th>`;
  }

  #bars(cells: (Cell | null)[]): Content {
    const isSame = (a?: Cell | null, b?: Cell | null): boolean =>
      Boolean(a && b) && a?.deployment === b?.deployment && a?.from === b?.from;
    const released = cells[this.matrix.versions.findIndex(({ released }) => released)];
    return cells.map((cell, column) => {
      if (!cell) return html`<td><span class="unseen">Not used</span></td>`;
      if (isSame(cell, cells[column - 1])) return nothing;
      let span = 1;
      while (isSame(cell, cells[column + span])) span++;
      const look = !cell.from ? 'stopped' : isSame(cell, released) ? 'serving' : 'running';
      const sharing = cell.users > 1 ? `, shared by ${cell.users} versions` : '';
      return html`<td colspan=${span}>
        <div class="bar ${look}" title="${cell.image} as ${cell.deployment}">
          <code>${cell.image.replace(/^.*\//, '')}</code>
          <small>${cell.from ? `From ${cell.from}${sharing}` : 'Not running'}</small>
          ${look === 'serving' ? html`<span class="unseen">In the release</span>` : nothing}
        </div>
      </td>`;
    });
  }

  async #release(version: string): Promise<void> {
    const { system, versions, suspended } = this.matrix;
    const present = versions.find(({ released }) => released)?.version;
    const consequence = `All default traffic of ${system.name} ${present ? `moves from ${present}` : 'goes'} to ${version}${suspended ? ', once it is resumed' : ''}.`;
    if (!(await confirmed(`Release ${version}?`, consequence, 'Release'))) return;
    void this.focusOn('.scroller');
    await this.#mutation.run(async () => {
      await send(objectPath(system, 'release'), { uid: system.uid, version });
      const marked = this.matrix.versions.map((one) => ({ ...one, requested: one.version === version }));
      this.matrix = { ...this.matrix, versions: marked, request: { version } };
    });
  }

  async #withdraw(version: string | undefined): Promise<void> {
    const { system } = this.matrix;
    await this.#mutation.run(async () => {
      await send(objectPath(system, 'withdraw'), { uid: system.uid, version });
      const versions = this.matrix.versions.map((one) => ({ ...one, requested: one.released }));
      this.matrix = { ...this.matrix, versions, request: undefined };
      void this.focusOn('.scroller');
    });
  }
}
