// The frame around every view: navigation, and what is wrong with the connection.
import { html, nothing } from 'lit';
import { customElement } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import './apps/app.js';
import './apps/install.js';
import './apps/installed.js';
import './apps/removal.js';
import './apps/store.js';
import './detail/detail.js';
import './environments/environments.js';
import './environments/order.js';
import './overview/overview.js';
import { here, NO_NAMESPACE, to } from './common/addresses.js';
import { cluster } from './common/cluster.js';
import { blank, notice, sentence } from './common/parts.js';
import { ignoreRepeatedPresses } from './common/repeats.js';
import { type Content, View } from './common/view.js';

const SECTIONS = [
  { title: 'Overview', href: to.overview, paths: ['', 'objects'] },
  { title: 'Environments', href: to.environments, paths: ['environments'] },
  { title: 'Store', href: to.store, paths: ['store'] },
  { title: 'Installed', href: to.installed, paths: ['installed'] },
];

@customElement('wl-shell')
export class Shell extends View {
  readonly #cluster = cluster.watch(this);
  #visit = 0;

  override connectedCallback(): void {
    super.connectedCallback();
    ignoreRepeatedPresses();
    addEventListener('hashchange', () => {
      this.#visit++;
      this.requestUpdate();
      scrollTo(0, 0);
      void this.focusOn('main');
    });
    addEventListener('keydown', (event) => {
      const search = this.querySelector<HTMLElement>('input[type=search]');
      const isTyping = (event.target as Element).matches('input, textarea, select');
      if (event.key !== '/' || event.ctrlKey || event.metaKey || isTyping || !search) return;
      event.preventDefault();
      search.focus();
    });
  }

  protected override render(): Content {
    const { path } = here();
    const section = SECTIONS.find(({ paths }) => paths.includes(path[0] ?? ''));
    const isLocked = this.#cluster.problem?.cause === 'token';
    document.title = [path.length > 1 && (path[0] === 'installed' ? path[2] : path.at(-1)), section?.title, 'Windlass']
      .filter(Boolean)
      .join(' · ');
    return html`
      <header class="top">
        <button class="skip" @click=${() => this.focusOn('main')}>Skip to content</button>
        <a class="brand" href=${to.overview}><img src="/icon.svg" alt="" /><span>Windlass</span></a>
        <nav aria-label="Sections">
          ${SECTIONS.map(
            (one) => html`<a href=${one.href} aria-current=${one === section ? 'page' : nothing}>${one.title}</a>`,
          )}
        </nav>
        ${isLocked ? nothing : this.#connection()}
      </header>
      <main tabindex="-1" class=${this.#cluster.isAway ? 'stale' : ''}>
        ${isLocked ? locked() : [this.#outage(), html`${keyed(this.#visit, viewOf(path))}`]}
      </main>
    `;
  }

  #connection(): Content {
    const { session, health, isAway } = this.#cluster;
    const [state, text] = isAway ? ['failed', 'Offline'] : health?.loaded ? ['ready', 'Live'] : ['idle', 'Connecting'];
    return html`<p class="connection ${state}">
      <span class="server">${session?.server.replace(/^https:\/\//, '')}</span><span class="dot"></span>${text}
    </p>`;
  }

  #outage(): Content {
    const { problem, health } = this.#cluster;
    const stale = health?.loaded ? 'What you see is the last that was known.' : '';
    if (problem) {
      const advice = html`If <code>windlass console</code> was started again, open the address that it printed.`;
      return notice('failed', 'The console is not answering.', html`${advice} ${stale}`);
    }
    if (!health?.away) return nothing;
    return notice('failed', 'The cluster is away.', `${sentence(health.away)} Trying again. ${stale}`);
  }
}

function locked(): Content {
  const advice = html`Open the whole address that <code>windlass console</code> printed. It is new at each start.`;
  return html`<h1 class="unseen">Windlass</h1>
    <div class="card">${blank('lock', 'This page needs its token', advice)}</div>`;
}

function viewOf([section, first, second, third]: string[]): Content {
  if (!section) return html`<wl-overview></wl-overview>`;
  if (section === 'objects' && first && third) {
    const ref = { kind: first, namespace: second === NO_NAMESPACE ? undefined : second, name: third };
    return html`<wl-detail .ref=${ref}></wl-detail>`;
  }
  if (section === 'environments')
    return second
      ? html`<wl-order .namespace=${first} .blueprint=${second}></wl-order>`
      : html`<wl-environments></wl-environments>`;
  if (section === 'store') return first ? html`<wl-install .appId=${first}></wl-install>` : html`<wl-store></wl-store>`;
  if (section === 'installed') {
    const ref = { kind: 'App', namespace: first, name: second };
    if (!second) return html`<wl-installed></wl-installed>`;
    return third === 'remove' ? html`<wl-removal .ref=${ref}></wl-removal>` : html`<wl-app .ref=${ref}></wl-app>`;
  }
  const back = html`<a class="button" href=${to.overview}>Go to the overview</a>`;
  return html`<h1 class="unseen">Not found</h1>
    <div class="card">${blank('search', 'No such page', 'The address may be mistyped.', back)}</div>`;
}
