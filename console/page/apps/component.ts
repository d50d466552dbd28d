// A package's component, in a sandboxed frame. It can ask for two things, and both are bound here to its own App.
import { html } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import PQueue from 'p-queue';
import type { Action, App, Draft, Page } from '../../contract.js';
import { type Ask, connect, type FrameSide, type PageSide } from '../frame/bridge.js';
import { appPath, send } from '../common/api.js';
import { type Content, View } from '../common/view.js';

const TALLEST = 4000;
const START_LIMIT_MS = 15_000;
const OPEN_REQUESTS = 16;

export type Outcome = { found: boolean; error?: string };

@customElement('wl-component')
export class ComponentFrame extends View {
  @property({ attribute: false }) accessor page!: Page;
  @property({ attribute: false }) accessor action!: Action;
  @property({ attribute: false }) accessor draft!: Draft;
  /** The draft with what the component had changed when it was last shown. Only the frame gets it, since it is unchecked. */
  @property({ attribute: false }) accessor shown!: Draft;
  @state() private accessor height = 0;
  #ask: Ask<FrameSide> | undefined;
  #told: string | undefined;
  /** How many pages of its own the component has turned. */
  #depth = 0;
  /** The component's requests go one at a time, since each starts a process on the server. */
  readonly #requests = new PQueue({ concurrency: 1 });

  protected override render(): Content {
    return html`<iframe
      title="Page of ${this.page.package} for ${this.page.service}"
      sandbox="allow-scripts allow-forms"
      src=${this.page.component?.frame ?? ''}
      .style=${`height: ${this.height}px`}
      @load=${this.#start}
    ></iframe>`;
  }

  protected override updated(): void {
    const version = this.#app.metadata.resourceVersion;
    if (this.action !== 'update' || !this.#ask || version === this.#told) return;
    this.#told = version;
    this.#ask('changed', this.draft.app).catch(() => {});
  }

  get #app(): App {
    return this.draft.app as App;
  }

  /** Undefined while the component keeps the wizard on its pages. */
  async submit(): Promise<{ draft: Draft; warnings: string[] } | undefined> {
    const result = await this.#ask?.('next');
    if (result === 'turned') this.#depth++;
    if (typeof result !== 'object') return undefined;
    const { action, draft, page } = this;
    return send('drafts/edit', { action, draft, service: page.service, spec: result.spec, secrets: result.secrets });
  }

  /** Whether the component had a page of its own to go back to. */
  back(): boolean {
    if (this.#depth === 0) return false;
    this.#depth--;
    this.#ask?.('back').catch(() => {});
    return true;
  }

  /** Only the first document in the frame gets the port. */
  readonly #start = async ({ target }: Event): Promise<void> => {
    if (this.#ask) return;
    const { port1, port2 } = new MessageChannel();
    this.#ask = connect<FrameSide>(port1, this.#offer());
    this.#told = this.#app.metadata.resourceVersion;
    (target as HTMLIFrameElement).contentWindow?.postMessage(null, '*', [port2]);
    const { action, shown, page } = this;
    const started = this.#ask('start', {
      action,
      app: shown.app,
      secrets: shown.secrets,
      service: page.service,
      tags: page.component?.tags ?? [],
    });
    const detail = await Promise.race<Outcome>([
      started.then(
        (found) => ({ found: found === true }),
        (error: Error) => ({ found: false, error: error.message }),
      ),
      new Promise((resolve) =>
        setTimeout(resolve, START_LIMIT_MS, { found: false, error: 'It did not start in time' }),
      ),
    ]);
    this.dispatchEvent(new CustomEvent('started', { detail }));
  };

  #offer(): PageSide {
    const { namespace, name, uid } = this.#app.metadata;
    const at = { namespace, name };
    return {
      resize: (height) => (this.height = Math.min(Math.max(Number(height) || 0, 0), TALLEST)),
      edited: (spec, secrets) => {
        const detail = { ...this.draft, app: { ...this.draft.app, spec }, secrets };
        this.dispatchEvent(new CustomEvent('edited', { detail }));
      },
      patch: (patch) => {
        const { spec, ...rest } = patch as { spec?: unknown };
        if (Object.keys(rest).length > 0) throw new Error('patchManifest changes only spec.');
        return this.#enqueue(() => send(appPath(at), { uid, spec }, 'PATCH'));
      },
      call: (method, args) =>
        this.#enqueue(() => send(appPath(at, 'call'), { uid, service: this.page.service, method, args })),
    };
  }

  #enqueue(request: () => Promise<unknown>): Promise<unknown> {
    if (this.action !== 'update') throw new Error('Only a settings component has an API.');
    if (this.#requests.size + this.#requests.pending >= OPEN_REQUESTS)
      throw new Error(`There are already ${OPEN_REQUESTS} requests under way.`);
    return this.#requests.add(request);
  }
}
