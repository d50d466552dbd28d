// A System's versions against its components. A component that versions share is one bar across them.
import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { Cell, Versions } from '../../contract.js';
import { to } from '../common/addresses.js';
import { objectPath, send } from '../common/api.js';
import { confirmed } from '../common/confirm.js';
import { icon } from '../common/icons.js';
import { Mutation } from '../common/loader.js';
import { badge, count, outLink, refusal } from '../common/parts.js';
import { type Content, View } from '../common/view.js';

type Version = Versions['versions'][number];

@customElement('wl-versions')
export class VersionsView extends View {
  @property({ attribute: false }) accessor matrix!: Versions;

  readonly #mutation = new Mutation(this);

  protected override render(): Content {
    const { versions, components, omitted } = this.matrix;
    if (versions.length === 0) return html`<p class="aside">None yet. Each SystemDeployment adds one.</p>`;
    return html`${refusal(this.#mutation.problem)}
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

  /** Where they do not all fit, the newest are the ones to see. */
  protected override firstUpdated(): void {
    this.querySelector('.scroller')?.scrollTo({ left: 2 ** 24 });
  }

  #head(one: Version): Content {
    const { version, ref, released, requested, state, url } = one;
    const ask = (): Promise<void> => this.#release(version);
    const button = html`<button class="button small" aria-label="Release ${version}" @click=${ask}>Release</button>`;
    const mark = released
      ? html`<span class="released">${icon('check')}Released</span>`
      : requested
        ? html`<span class="released asked">To be released</span>`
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
    const { system, versions } = this.matrix;
    const present = versions.find(({ released }) => released)?.version;
    const consequence = `All default traffic of ${system.name} ${present ? `moves from ${present}` : 'goes'} to ${version}.`;
    if (!(await confirmed(`Release ${version}?`, consequence, 'Release'))) return;
    void this.focusOn('.scroller');
    await this.#mutation.run(async () => {
      await send(objectPath(system, 'release'), { uid: system.uid, version });
      const marked = this.matrix.versions.map((one) => ({ ...one, requested: one.version === version }));
      this.matrix = { ...this.matrix, versions: marked };
    });
  }
}
