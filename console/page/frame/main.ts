// Runs beside a package's components, in a frame with no origin, no storage and no network.
import type { AppDocument, ProvisionerSpec } from '../../../api/app.js';
import type { Mediator, SettingsApi, WebService } from '../../../sdk/provisioner/components.js';
import { connect, type FrameSide, type PageSide } from './bridge.js';
import './fields.js';

interface Component extends HTMLElement {
  mediator?: Mediator;
  api?: SettingsApi;
  begin?(): unknown;
  /** False keeps the wizard on this page. */
  end?(): unknown;
}

class ComponentHost {
  readonly #ask;
  readonly #pages: Component[] = [];
  readonly #watchers = new Set<(app: AppDocument) => void>();
  readonly #secrets: Record<string, string> = {};
  #app!: AppDocument;
  #service = '';
  #at = 0;

  constructor(port: MessagePort) {
    const own: FrameSide = {
      start: (setup) => this.#start(setup),
      changed: (app) => this.#changed(app),
      next: () => this.#next(),
      back: () => this.#show(this.#at - 1),
    };
    this.#ask = connect<PageSide>(port, own);
  }

  async #start({ action, tags, app, secrets, service }: Parameters<FrameSide['start']>[0]): Promise<boolean> {
    this.#app = app;
    this.#service = service;
    Object.assign(this.#secrets, secrets);
    await import(new URL('index.js', location.href).href);
    const tag = tags.find((one) => customElements.get(one));
    if (!tag) return false;
    const main: Component = document.createElement(tag);
    this.#pages.push(Object.assign(main, action === 'update' ? { api: this.#api() } : { mediator: this.#mediator() }));
    await this.#show(0);
    const resize = (): void => void this.#ask('resize', document.body.offsetHeight);
    new ResizeObserver(resize).observe(document.body);
    resize();
    const report = (): void => void this.#ask('edited', plain(this.#app.spec), plain(this.#secrets));
    // After the component's own listeners have run.
    for (const type of action === 'update' ? [] : ['input', 'change', 'click'])
      addEventListener(type, () => setTimeout(report), true);
    return true;
  }

  async #show(index: number): Promise<void> {
    const page = this.#pages[index];
    if (!page) return;
    this.#at = index;
    document.body.replaceChildren(page);
    await page.begin?.();
  }

  async #next(): ReturnType<FrameSide['next']> {
    if ((await this.#pages[this.#at]?.end?.()) === false) return 'refused';
    if (this.#at === this.#pages.length - 1) return plain({ spec: this.#app.spec, secrets: this.#secrets });
    await this.#show(this.#at + 1);
    return 'turned';
  }

  #changed(app: AppDocument): void {
    this.#app = app;
    for (const watcher of this.#watchers) watcher(app);
  }

  #mediator(): Mediator {
    const app = this.#app;
    const mediator: Mediator = {
      applicationSpec: app,
      secrets: this.#secrets,
      getServiceSpec: (name = this.#service) => {
        const own = (app.spec.provisioner ??= {}) as ProvisionerSpec;
        const entry = own.services?.find((one) => Object.hasOwn(one, name));
        // A package knows itself by its own name, whatever the App or the service has been called.
        if (!entry && name !== app.metadata.name) return mediator.getServiceSpec();
        return entry ? (entry[name] ??= {}) : own;
      },
      appendFlow: (...pages) => {
        // `begin` runs again after Back, and asks for the same pages.
        const isNew = (page: string | object): boolean =>
          !this.#pages.some((known) => known === page || known.localName === page);
        const added = pages
          .filter(isNew)
          .map((page) => (typeof page === 'string' ? document.createElement(page) : (page as Component)));
        this.#pages.push(...added.map((page) => Object.assign(page, { mediator })));
      },
    };
    return mediator;
  }

  #api(): SettingsApi {
    const current = (): AppDocument => this.#app;
    const call: SettingsApi['call'] = (method, ...args) => this.#ask('call', method, plain(args));
    return {
      get manifest() {
        return current();
      },
      serviceName: this.#service,
      call,
      watchManifest: (listener) => {
        this.#watchers.add(listener);
        listener(this.#app);
        return () => void this.#watchers.delete(listener);
      },
      patchManifest: async (patch) => {
        this.#changed((await this.#ask('patch', plain(patch))) as AppDocument);
        return this.#app;
      },
      createService: (name) => {
        const verbs = ['find', 'get', 'create', 'update', 'patch', 'remove'];
        const methods = verbs.map((verb) => [verb, (...args: unknown[]) => call(`${name}.${verb}`, ...args)]);
        return Object.fromEntries(methods) as WebService;
      },
    };
  }
}

function plain<T>(value: T): T {
  return JSON.parse(JSON.stringify(value)) as T;
}

addEventListener('message', ({ source, ports: [port] }) => source === parent && port && new ComponentHost(port));
