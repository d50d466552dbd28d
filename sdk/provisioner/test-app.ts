import type { ProvisionerBase, ProvisionerClass } from './base.js';
import { callDeclared, offerLink, randomSecret, withoutUnset } from './invoke.js';
import { readBoolean } from './questions.js';
import { Refusal } from './refusal.js';
import type { Action, AppAddress, AppDocument, Host, Link, Manifest, ObjectName, ProvisionerSpec } from './types.js';

export interface TestAppOptions {
  /** By default `test`, in the namespace `default`. */
  name?: string;
  namespace?: string;
  spec?: AppDocument['spec'];
  secrets?: Record<string, string>;
  /** The package's folder, for `readFile`. By default the working directory. */
  moduleLocation?: string;
  /** Other Apps, for `findApps`, `call` and `link`. */
  neighbours?: TestApp[];
  interfaces?: string[];
}

const keyOf = ({ kind, metadata }: ObjectName): string => `${kind}/${metadata.name}`;

/** Runs a provisioner in this process, against objects in memory, all of which are ready at once. For a package's tests. */
export class TestApp {
  app: AppDocument;
  readonly secrets: Record<string, string>;
  /** What has been applied, by `Kind/name`. */
  readonly objects = new Map<string, Manifest>();
  readonly generated = new Map<string, string>();
  /** What others contribute. A neighbour's `link` changes it, and `update` applies it. */
  links: Link[] = [];
  warnings: string[] = [];
  readonly #Provisioner: ProvisionerClass;
  readonly #options: TestAppOptions;
  /** What apply has applied and linked to so far. Undefined in the other phases, which may only read. */
  #touched: Set<string | TestApp> | undefined;

  constructor(Provisioner: ProvisionerClass, options: TestAppOptions = {}) {
    const { name = 'test', namespace = 'default', spec = {}, secrets } = options;
    this.#Provisioner = Provisioner;
    this.#options = options;
    const metadata = { name, namespace };
    this.app = { apiVersion: 'system.codezero.io/v1', kind: 'App', metadata, spec: structuredClone(spec) };
    this.secrets = { ...secrets };
  }

  /** The inquire phase, as with `--yes` and these values of `--set`. It changes `app` and `secrets`, and validates. */
  async inquire(action: Action, answers: Record<string, string> = {}): Promise<void> {
    const instance = this.#instance(answers);
    await instance[`${action}Inquire`]();
    this.app = withoutUnset(instance.app);
    for (const key of Object.keys(this.secrets)) delete this.secrets[key];
    Object.assign(this.secrets, instance.secrets);
    await this.#instance()[`${action}Validate`]();
  }

  create(): Promise<void> {
    return this.#run('create');
  }

  /** `changes` replace those keys of `spec.provisioner`. */
  update(changes: ProvisionerSpec = {}): Promise<void> {
    this.app.spec.provisioner = { ...(this.app.spec.provisioner as ProvisionerSpec), ...changes };
    return this.#run('update');
  }

  async remove(options: Record<string, unknown> = {}): Promise<void> {
    const spec = (this.app.spec.provisioner ??= {}) as ProvisionerSpec;
    spec.deprovision = { ...spec.deprovision, ...options };
    await this.#run('remove');
    if (readBoolean(spec.deprovision['keep-vol']) ?? true) return;
    this.objects.clear();
    this.generated.clear();
  }

  call<T = unknown>(method: string, ...args: unknown[]): Promise<T> {
    return callDeclared(this.#instance(), method, args) as Promise<T>;
  }

  async #run(action: Action): Promise<void> {
    this.warnings = [];
    const instance = this.#instance();
    await instance[`${action}Validate`]();
    const touched = (this.#touched = new Set());
    try {
      await instance[`${action}Apply`]();
    } finally {
      this.#touched = undefined;
    }
    if (action === 'remove') touched.clear();
    for (const [key, { kind }] of this.objects)
      if (!touched.has(key) && kind !== 'PersistentVolumeClaim') this.objects.delete(key);
    for (const other of this.#options.neighbours ?? []) if (!touched.has(other)) other.#unlink(this);
  }

  #unlink({ app: { metadata } }: TestApp): void {
    this.links = this.links.filter(({ from }) => from.name !== metadata.name || from.namespace !== metadata.namespace);
  }

  #instance(answers: Record<string, string> = {}, caller?: Link['from']): ProvisionerBase<object> {
    const { moduleLocation = process.cwd() } = this.#options;
    const given = { app: withoutUnset(this.app), secrets: { ...this.secrets }, links: structuredClone(this.links) };
    const context = { ...given, moduleLocation, stepId: 'test', answers, interactive: false, caller };
    return new this.#Provisioner(context, this.#host());
  }

  #changing(): Set<string | TestApp> {
    if (!this.#touched) throw new Refusal('Only createApply, updateApply and removeApply may change the cluster');
    return this.#touched;
  }

  #neighbour({ name, namespace = this.app.metadata.namespace }: AppAddress): TestApp {
    const found = this.#options.neighbours?.find(
      ({ app: { metadata } }) => metadata.name === name && metadata.namespace === namespace,
    );
    if (!found) throw new Error(`There is no App ${namespace}/${name}`);
    return found;
  }

  #host(): Host {
    const { name, namespace } = this.app.metadata;
    const from = { namespace, name };
    const host: { [Name in keyof Host]: (...args: Parameters<Host[Name]>) => unknown } = {
      apply: (manifest) => {
        this.#changing().add(keyOf(manifest));
        this.objects.set(keyOf(manifest), { ...manifest, metadata: { ...manifest.metadata, namespace } });
        return this.objects.get(keyOf(manifest));
      },
      get: (object) => this.objects.get(keyOf(object)),
      list: (_apiVersion, kind, labels) =>
        [...this.objects.values()].filter(
          (object) =>
            object.kind === kind &&
            Object.entries(labels).every(([key, value]) => object.metadata.labels?.[key] === value),
        ),
      delete: (object) => {
        this.#changing();
        if (object.kind !== 'PersistentVolumeClaim') this.objects.delete(keyOf(object));
      },
      waitUntilReady: (object) => {
        if (!this.objects.has(keyOf(object))) throw new Error(`${keyOf(object)} does not exist`);
        return this.objects.get(keyOf(object));
      },
      generatedSecret: (key, options) => {
        if (!this.generated.has(key) && this.#changing()) this.generated.set(key, randomSecret(options));
        return this.generated.get(key);
      },
      findApps: (query) =>
        (this.#options.neighbours ?? [])
          .map((other) => {
            const { name, namespace } = other.app.metadata;
            return { name, namespace, interfaces: other.#options.interfaces ?? [], ready: true };
          })
          .filter(
            (app) => (query.name ?? app.name) === app.name && (query.namespace ?? app.namespace) === app.namespace,
          )
          .filter((app) => query.interface === undefined || app.interfaces.includes(query.interface)),
      call: (target, method, args) => callDeclared(this.#neighbour(target).#instance({}, from), method, args),
      link: async (target, data) => {
        const other = this.#neighbour(target);
        this.#changing().add(other);
        await offerLink(other.#instance({}, from), { from, data });
        other.#unlink(this);
        other.links.push({ from, data });
      },
      warn: (message) => void this.warnings.push(message),
      dryRun: () => {},
      prompt: () => {},
      answered: () => {},
      progress: () => {},
    };
    // As between processes, everything travels as JSON and arrives as a promise.
    const copy = <T>(value: T): T => (JSON.parse(JSON.stringify({ value })) as { value: T }).value;
    const remote = Object.entries(host as Record<string, (...args: unknown[]) => unknown>).map(([key, method]) => [
      key,
      async (...args: unknown[]) => copy(await method(...copy(args))),
    ]);
    return Object.fromEntries(remote) as Host;
  }
}
