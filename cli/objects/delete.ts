import pRetry from 'p-retry';
import { deleteOptionsFor, type Managed } from '../../api/kind.js';
import { definitionOf, ALL_KINDS, isDriven } from '../../api/kinds.js';
import { ANNOTATION } from '../../api/labels.js';
import { type KubeObject, namespaces, type Resource } from '../../api/objects.js';
import { isOwnedBy, listObjects } from '../../inspect/list.js';
import { annotateRequest } from '../../inspect/requests.js';
import { type Found, found, label } from '../../inspect/target.js';
import { UserError } from '../../platform/errors.js';
import type { Kube } from '../../platform/kube/client.js';
import { ifFound, KubeError } from '../../platform/kube/errors.js';
import { pollUntil } from '../../platform/time.js';
import { connect } from './connect.js';
import { follow } from './follow.js';
import { findTargets } from './names.js';
import { describeEntry, type Entry, readEntries } from './manifests.js';
import type { ClusterFlags, FileFlags, OutputFlags, WaitFlags } from './options.js';
import { stageOf } from './order.js';
import { acknowledge, conclude, EXIT, type Outcome, receipt, progressPrinter } from './outcomes.js';
import { requireRemovable } from './removable.js';
import { stampedBy } from './stamped.js';
import { warn } from './terminal.js';

type Flags = ClusterFlags & FileFlags & WaitFlags & OutputFlags & { ignoreNotFound?: boolean };

/** One command's deletions. Each stage begins once the last is gone, since a teardown may need what comes after it. */
class Removal {
  readonly outcomes: Outcome[] = [];
  readonly receipts: object[] = [];
  readonly #deadline: number;

  constructor(
    private readonly kube: Kube,
    private readonly flags: Flags,
  ) {
    this.#deadline = Date.now() + (flags.timeout ?? Infinity);
  }

  /** Whether all that was deleted so far is gone. */
  get isClear(): boolean {
    return this.outcomes.every(({ result }) => result === 'succeeded');
  }

  /** Windlass's own objects. */
  async tearDown(doomed: Found[]): Promise<void> {
    const { kube, flags } = this;
    const stamped = await stampedBy(kube, doomed);
    // The garbage collector hands no annotation on, and an owner has no finalizer with which to do so.
    const abandoned = await stampedBy(kube, doomed.filter(isToBeAbandoned));
    requireRemovable([...doomed, ...stamped.filter(({ uid }) => !abandoned.some((one) => one.uid === uid))]);
    // If one is protected, none is deleted, and none is abandoned.
    if (doomed.length > 1 || abandoned.length > 0)
      for (const one of doomed) await kube.delete(one.kind, one.object.metadata, { dryRun: ['All'] });
    for (const one of stamped) await this.#requireUnprotected(one);
    for (const one of abandoned) await ifFound(annotateRequest(kube, 'abandon', one));
    for (const one of doomed) await this.#request(one.kind, one.object, label(one), deleteOptionsFor(one.kind));
    for (const one of doomed) await this.#hurryIfAbandoned(one);
    if (flags.wait === false) return;
    // An owner cannot tell that the teardown of what it stamped is stuck. It would only wait for ever.
    const owners = doomed.filter(({ kind }) => kind.stampsObjects);
    const others = [...doomed, ...stamped].filter(({ kind }) => !kind.stampsObjects);
    const outcomes = await this.#follow(others);
    const isNamed = ({ uid }: Outcome): boolean => doomed.some((one) => one.uid === uid);
    const left = outcomes.filter((one) => !isNamed(one) && one.result !== 'succeeded');
    const isLate = outcomes.some(({ result }) => result === 'timedOut');
    this.outcomes.push(...outcomes.filter(isNamed), ...left);
    if (owners.length > 0 && left.length === 0 && !isLate) this.outcomes.push(...(await this.#follow(owners)));
  }

  #follow(targets: Found[]): Promise<Outcome[]> {
    const { kube, flags } = this;
    const timeoutMs = flags.timeout && Math.max(1, this.#deadline - Date.now());
    return follow(kube, targets, { until: 'gone', timeoutMs, aside: !!flags.output });
  }

  /** The garbage collector deletes it, so the user needs no right to. Only our own policies would refuse that too. */
  async #requireUnprotected({ kind, object }: Found): Promise<void> {
    await this.kube.delete(kind, object.metadata, { dryRun: ['All'] }).catch((error: unknown) => {
      if (isGuard(error)) throw error;
    });
  }

  async namespace(name: string): Promise<void> {
    const namespace = await this.#empty(name);
    if (!namespace) return this.missing(`namespace/${name}`);
    if (!this.isClear) return warn(`The namespace ${name} was not deleted.`);
    if (!namespace.metadata.deletionTimestamp) await this.#passGuard(namespace);
    if (
      !(await pollUntil(async () => !(await this.kube.get(namespaces, { name })), this.#deadline - Date.now(), 250))
    ) {
      throw Object.assign(new UserError(`The namespace ${name} is still terminating.`), { exitCode: EXIT.timedOut });
    }
    progressPrinter(this.flags)(`namespace/${name} is gone`);
  }

  /** Tears down all of Windlass's objects in a namespace, if there is one of that name. */
  async #empty(name: string): Promise<KubeObject | undefined> {
    const namespace = await this.kube.get(namespaces, { name });
    if (!namespace) return undefined;
    // A dry run shows, before anything is torn down, whether the user may delete it. Only our guard may refuse.
    await this.kube.delete(namespaces, namespace.metadata, { dryRun: ['All'] }).catch((error: unknown) => {
      if (!isGuard(error) && !namespace.metadata.deletionTimestamp) throw error;
    });
    const kinds = ALL_KINDS.filter(({ scope }) => scope === 'Namespaced');
    // Until none is left, since a GitOps tool or a person may add one meanwhile.
    while (this.isClear) {
      const { objects, forbidden } = await listObjects(this.kube, kinds, name);
      if (forbidden[0]) {
        throw new UserError(`You may not list ${forbidden[0].plural} in ${name}, so it is not known what they owe.`);
      }
      if (objects.length === 0) break;
      // Owners delete what they own, in the right order.
      const owners = objects.filter((one) => !isOwnedBy(one, objects));
      await this.tearDown(owners.length > 0 ? owners : objects);
    }
    return namespace;
  }

  async entries(entries: Entry[]): Promise<void> {
    // Namespaces are emptied first, since objects from other files may need these files' Secrets for their teardown.
    for (const { manifest } of entries) if (manifest.kind === 'Namespace') await this.#empty(manifest.metadata.name);
    for (const stage of [...new Set(entries.map(stageOf))].sort().reverse()) {
      const ours: Found[] = [];
      for (const entry of entries.filter((one) => stageOf(one) === stage).reverse()) {
        if (!this.isClear) {
          warn(`${describeEntry(entry)} was kept, because a teardown may still need it.`);
          continue;
        }
        const object = await this.kube.get(entry.resource, entry.manifest.metadata);
        const kind = definitionOf(entry.manifest);
        if (!object) progressPrinter(this.flags)(`${describeEntry(entry)} is gone already`);
        else if (kind) ours.push(found(kind, object as Managed));
        else if (entry.manifest.kind === 'Namespace') await this.namespace(object.metadata.name);
        else await this.#request(entry.resource, object, describeEntry(entry));
      }
      await this.tearDown(ours);
    }
  }

  missing(what: string): void {
    if (!this.flags.ignoreNotFound) throw new UserError(`There is no ${what}.`);
  }

  async #request(resource: Resource<unknown>, object: KubeObject, name: string, options?: object): Promise<void> {
    await this.kube.delete(resource, object.metadata, options);
    this.receipts.push(receipt(object, 'deleted'));
    progressPrinter(this.flags)(`${name} deleted`);
  }

  /** The guard reads the API server's cache, which may still hold objects that are gone. */
  #passGuard(namespace: KubeObject): Promise<void> {
    const request = (): Promise<void> => this.#request(namespaces, namespace, `namespace/${namespace.metadata.name}`);
    return pRetry(request, { retries: 50, maxTimeout: 100, shouldRetry: ({ error }) => isGuard(error) });
  }

  async #hurryIfAbandoned(one: Found): Promise<void> {
    if (!isToBeAbandoned(one)) return;
    await (await import('./let-go.js')).letGo(this.kube, one);
  }
}

function isToBeAbandoned({ object }: Found): boolean {
  return object.metadata.annotations?.[ANNOTATION.abandon] === 'true';
}

function isGuard(error: unknown): boolean {
  return error instanceof KubeError && /ValidatingAdmissionPolicy '[^']*\.windlass\.dev'/.test(error.message);
}

export async function remove(words: string[], flags: Flags): Promise<void> {
  if (words.length > 0 === Boolean(flags.filename))
    throw new UserError('Give either -f, or KIND/NAME, or namespace NAME.');
  const connection = connect(flags);
  const removal = new Removal(connection.kube, flags);
  const names = namespacesIn(words);
  if (flags.filename) {
    const entries = await readEntries(connection, flags);
    if (flags.wait === false) requireNoOrder(entries);
    await removal.entries(entries);
  } else if (names) {
    if (names.length === 0) throw new UserError('Name the namespace to delete.');
    if (flags.wait === false)
      throw new UserError('A namespace is deleted after its teardowns, so --no-wait cannot be used.');
    for (const name of names) if (removal.isClear) await removal.namespace(name);
  } else {
    await removal.tearDown(await findTargets(connection, words, flags.ignoreNotFound));
  }
  await (flags.wait === false ? acknowledge(removal.receipts, flags) : conclude(removal.outcomes, 'gone', flags));
}

/** `namespace NAME…` or `namespace/NAME…`. */
function namespacesIn(words: string[]): string[] | undefined {
  if (/^(ns|namespaces?)$/i.test(words[0] ?? '')) return words.slice(1);
  const names = words.flatMap((word) => /^(?:ns|namespaces?)\/(.+)/i.exec(word)?.[1] ?? []);
  return names.length > 0 && names.length === words.length ? names : undefined;
}

function requireNoOrder(entries: Entry[]): void {
  const needed = entries.find((entry) => !isDriven(entry.resource));
  if (needed && entries.some((entry) => isDriven(entry.resource) || entry.manifest.kind === 'Namespace')) {
    throw new UserError(`--no-wait would delete ${describeEntry(needed)} while a teardown may still need it.`);
  }
}
