import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { answer, readBoolean } from './questions.js';
import type {
  Answer,
  AppAddress,
  AppDocument,
  AppQuery,
  Context,
  Credentials,
  FoundApp,
  Host,
  Link,
  Manifest,
  ObjectName,
  ProvisionerSpec,
  Question,
  SecretOptions,
} from './types.js';

type Done = void | Promise<void>;

/**
 * A package exports a subclass named `Provisioner`. Each action has three phases: inquire, on the command line only, and
 * then validate and apply, on one instance. Any of them can run again after a crash. Only apply may change the cluster.
 */
export class ProvisionerBase<Spec extends object = Record<string, unknown>> {
  /** The methods that other Apps may `call`. `choices.find` is the method `find` of the property `choices`. */
  static api: readonly string[] = [];

  /** The whole App. What inquire changes in it is saved. */
  readonly app: AppDocument;
  /** This provisioner's part of `app`: `spec.provisioner`, or its entry in `spec.provisioner.services`. */
  readonly spec: Spec & ProvisionerSpec;
  /** The App's name, or the name of this provisioner's entry in `spec.provisioner.services`. */
  readonly serviceName: string;
  readonly serviceNamespace: string;
  readonly edition: string;
  /** The package's folder. */
  readonly moduleLocation: string;
  /** The same for every attempt at one step: an idempotency key for effects outside the cluster. */
  readonly stepId: string;
  /** Secret answers, shared by the App's provisioners. What inquire puts here goes into a Secret, never into the App. */
  readonly secrets: Record<string, string>;
  /** The values of `--set`, during inquire. `ask` reads them for you. */
  readonly answers: Readonly<Record<string, string>>;
  /** What other Apps contribute at present, in a fixed order. The update action runs whenever this changes. */
  readonly links: Link[];
  /** During an API call from another App, that App. */
  readonly caller: Context['caller'];
  /** A short-lived token of the App's account. Absent during inquire. */
  readonly credentials: Credentials | undefined;
  readonly #context: Context;
  readonly #host: Host;

  constructor(context: Context, host: Host) {
    this.#context = context;
    this.#host = host;
    const { app, serviceIndex } = context;
    const own = (app.spec.provisioner ??= {}) as ProvisionerSpec;
    const entry = serviceIndex === undefined ? undefined : own.services?.[serviceIndex];
    this.app = app;
    this.serviceName = Object.keys(entry ?? {})[0] ?? app.metadata.name;
    this.spec = (entry ? (entry[this.serviceName] ??= {}) : own) as Spec & ProvisionerSpec;
    this.serviceNamespace = app.metadata.namespace;
    this.edition = app.metadata.labels?.['system.codezero.io/edition'] ?? 'latest';
    this.moduleLocation = context.moduleLocation;
    this.stepId = context.stepId;
    this.secrets = context.secrets;
    this.answers = context.answers;
    this.links = context.links;
    this.caller = context.caller;
    this.credentials = context.credentials;
  }

  /** Asks what is missing, and puts the answers into `spec` and `secrets`. */
  createInquire(): Done {}

  /** Fills in defaults, which are not saved, and throws at what is wrong. That stalls the App, and changes nothing. */
  createValidate(): Done {}

  /** Applies every object of the App. An error is retried and then undone. A `Refusal` is undone at once. */
  createApply(): Done {}

  updateInquire(): Done {
    return this.createInquire();
  }

  updateValidate(): Done {
    return this.createValidate();
  }

  /** Applies every object and link of the App, changed or not. Those that it leaves out are removed, except volumes. */
  updateApply(): Done {
    return this.createApply();
  }

  removeInquire(): Done {}

  removeValidate(): Done {}

  /** Undoes what was done without `apply`, whose objects are removed afterwards. It also follows a failed create. */
  removeApply(): Done {}

  /** Define it to accept links. It runs when a consumer asks for one, and what it throws fails that consumer. */
  linkValidate?(link: Link): Done;

  /** The answer from `--set`, else from the terminal, else the default. Refuses one that is missing or not valid. */
  ask(question: Question): Promise<Answer | undefined> {
    return answer(question, this.#context, this.#host);
  }

  /** Records an object as the App's and applies it, server-side. Resolves to the object as stored. */
  apply<T = Manifest>(manifest: Manifest): Promise<T> {
    return this.#host.apply(manifest) as Promise<T>;
  }

  /** For validate: throws a `Refusal` if the API server would refuse the object, or another owner has its name. */
  dryRun(manifest: Manifest): Promise<void> {
    return this.#host.dryRun(manifest);
  }

  get<T = Manifest>(apiVersion: string, kind: string, name: string): Promise<T | undefined> {
    return this.#host.get({ apiVersion, kind, metadata: { name } }) as Promise<T | undefined>;
  }

  list<T = Manifest>(apiVersion: string, kind: string, labels: Record<string, string> = {}): Promise<T[]> {
    return this.#host.list(apiVersion, kind, labels) as Promise<T[]>;
  }

  /** Deletes an object of this App, if it exists. A volume claim stays, unless the removal options give it up. */
  delete(apiVersion: string, kind: string, name: string): Promise<void> {
    return this.#host.delete({ apiVersion, kind, metadata: { name } });
  }

  /** Waits for a rollout, a Job's success or a Ready condition, until `spec.timeout`. Status says what it waits for. */
  waitUntilReady<T = Manifest>({ apiVersion, kind, metadata: { name } }: ObjectName): Promise<T> {
    return this.#host.waitUntilReady({ apiVersion, kind, metadata: { name } }) as Promise<T>;
  }

  /**
   * A random value that is made once, by apply, and is the same ever after: for all of the App's provisioners, across
   * retries and updates, and after a reinstall for as long as the volumes are kept.
   */
  generatedSecret(key: string, options: SecretOptions = {}): Promise<string> {
    return this.#host.generatedSecret(key, options);
  }

  /** The other Apps of this namespace, and those elsewhere whose `spec.allowCallsFrom` names it. */
  findApps(query: AppQuery = {}): Promise<FoundApp[]> {
    return this.#host.findApps(query);
  }

  /** Runs a method of another App's `api`, as that App. Arguments and result are JSON. It may read, and not apply. */
  call<T = unknown>(target: AppAddress, method: string, ...args: unknown[]): Promise<T> {
    return this.#host.call(target, method, args) as Promise<T>;
  }

  /** Makes `data` this App's whole contribution to the target, until an update leaves the link out or the App goes. */
  link(target: AppAddress, data: unknown): Promise<void> {
    return this.#host.link(target, data);
  }

  /** Shown in the App's Ready condition while the action runs. */
  progress(message: string): void {
    this.#host.progress(message).catch(() => {});
  }

  /** Shown by the command line, and kept in `status.warnings` until the next action. */
  warn(message: string): void {
    this.#host.warn(message).catch(() => {});
  }

  /** A text file, by its path in the package. */
  readFile(...path: string[]): Promise<string> {
    return readFile(join(this.moduleLocation, ...path), 'utf8');
  }

  providedDeprovisionOption(name: string): boolean {
    return this.#removalOptions()[name] !== undefined;
  }

  /** An option of `spec.provisioner.deprovision`. With a boolean as the fallback, `yes` and `no` are understood. */
  getDeprovisionOption<T>(name: string, fallback: T): T {
    const value = this.#removalOptions()[name];
    return ((typeof fallback === 'boolean' ? readBoolean(value) : value) ?? fallback) as T;
  }

  /** For `removeInquire`. */
  setDeprovisionOption(name: string, value: unknown): void {
    this.spec.deprovision = { ...this.spec.deprovision, [name]: value };
  }

  #removalOptions(): Record<string, unknown> {
    return { ...(this.app.spec.provisioner as ProvisionerSpec).deprovision, ...this.spec.deprovision };
  }
}

export interface ProvisionerClass {
  new (context: Context, host: Host): ProvisionerBase<object>;
  api: readonly string[];
}
