import type { Reach } from '../api/families.js';
import { homeOf, type Kind, type Managed } from '../api/kind.js';
import { ALL_KINDS, DATA_KINDS, isKindName, KINDS, within } from '../api/kinds.js';
import type { CommonStatus } from '../api/schema.js';
import type { System } from '../api/system.js';
import type { Hint, ObjectRef } from '../api/workflows.js';
import { applicationLabel, applicationNameOf } from '../plan/app-deployment/names.js';
import { blockerNews } from '../plan/blockers.js';
import { isReleased, type SecretAddress } from '../plan/due.js';
import type { JobState } from '../plan/jobs/observe.js';
import { isHeld } from '../plan/jobs/pods.js';
import { PLANS } from '../plan/kinds.js';
import { unsentOf } from '../plan/notifications.js';
import type { Kube } from '../platform/kube/client.js';
import { JobCache } from './job-cache.js';
import { InventoryCache } from './inventory-cache.js';
import { type CacheHandlers, KindCache } from './kind-cache.js';
import type { WatchState } from './metrics.js';
import { Orphans } from './orphans.js';
import type { SchedulePoll } from './schedule-poll.js';
import { SecretPoll, type WantedSecret } from './secret-poll.js';
import { Sources } from './sources.js';

/** An object that should have a running workflow. */
export interface DesiredRun {
  ref: ObjectRef;
  workflow: string;
  /** Undefined when only leftovers are to be cleared, which a run that is about to end usually does itself. */
  awaited: string | undefined;
  outdatedWait?: string;
  outdatedReport?: string;
  /** Changes with the objects in `status.blockedBy`. */
  blockerNews?: string;
  hint?: Hint;
  job?: { name: string; state: JobState };
  resourceVersion?: string;
  lastRun?: CommonStatus['workflow'];
}

/** Everything that the watcher has seen, and what follows from it for one object. */
export class ClusterCache implements WatchState {
  readonly synced: Promise<unknown>;
  readonly #kinds = new Map<string, KindCache>();
  readonly #jobs: JobCache;
  readonly #inventory: InventoryCache;
  readonly #orphans = new Orphans();
  readonly #secrets: SecretPoll;
  readonly #sources: Sources;
  readonly #reflectors: JobCache['reflectors'];

  constructor(
    kube: Kube,
    reach: Reach,
    handlers: CacheHandlers,
    private readonly schedules: SchedulePoll,
  ) {
    const kinds = within(reach, ALL_KINDS);
    const observed: CacheHandlers['observed'] = (before, after) => {
      const last = after ?? before;
      if (last) this.#orphans.sawOwner(last);
      handlers.observed(before, after);
    };
    for (const name of kinds.map(({ kind }) => kind).filter(isKindName)) {
      this.#kinds.set(name, new KindCache(kube, KINDS[name], PLANS[name].predicate, { ...handlers, observed }));
    }
    this.#jobs = new JobCache(kube, handlers, this.#orphans);
    this.#inventory = new InventoryCache(
      kube,
      kinds.flatMap(({ keeps }) => keeps),
      handlers,
      this.#orphans,
    );
    this.#secrets = new SecretPoll(kube, handlers);
    this.#sources = new Sources(kube, within(reach, DATA_KINDS), handlers);
    this.#reflectors = [
      ...[...this.#kinds.values()].map(({ reflector }) => reflector),
      ...(kinds.some(({ jobName }) => jobName) ? this.#jobs.reflectors : []),
      ...this.#inventory.reflectors.values(),
      ...this.#sources.permanent,
    ];
    this.synced = Promise.all(this.#reflectors.map(({ synced }) => synced));
  }

  async run(signal: AbortSignal): Promise<void> {
    const watches = this.#reflectors.map((reflector) => reflector.run(signal));
    const systems = (): System[] => [...(this.#kinds.get('System')?.reflector.values() ?? [])] as System[];
    const polls = [this.#secrets.run(() => this.#wantedSecrets(), signal), this.schedules.run(systems, signal)];
    await Promise.all([...watches, ...polls, this.#sources.run(signal)]);
  }

  *objects(): Iterable<Managed> {
    for (const { reflector } of this.#kinds.values()) yield* reflector.values();
  }

  silences(): { resource: string; ms: number }[] {
    return this.#reflectors.map(({ resource, silenceMs }) => ({ resource: resource.plural, ms: silenceMs }));
  }

  #wantedSecrets(): WantedSecret[] {
    return [...this.#kinds.values()].flatMap(({ kind: { kind }, predicate, reflector }) =>
      [...reflector.values()].flatMap((object) => {
        const { namespace, name, resourceVersion: version } = object.metadata;
        return (predicate.secrets?.(object) ?? []).map((secret) => ({
          secret,
          owner: { kind, namespace, name },
          version,
        }));
      }),
    );
  }

  desiredRun(address: ObjectRef): DesiredRun | undefined {
    const cache = this.#kinds.get(address.kind);
    if (!cache) return undefined;
    const object = cache.get(address);
    const application = object && applicationNameOf(object);
    const label = application && applicationLabel(address.namespace, application);
    const ref = { ...address, uid: object?.metadata.uid, ...(label && { label }) };
    const reader = this.#sources.readerFor(address);
    const absent = object ? undefined : cache.predicate.dueWhenAbsent?.(address, reader);
    if (absent) return { ref, workflow: absent.workflow, awaited: JSON.stringify([absent.workflow, absent.awaited]) };
    const versionOf = (secret: SecretAddress): string | undefined =>
      this.#secrets.versionOf({ secret, owner: address, version: object?.metadata.resourceVersion ?? '' });
    const due =
      object &&
      cache.due(object, {
        reader,
        kept: (entry) => this.#inventory.get(entry),
        versionOf,
        secretExists: (secret) => (versionOf(secret) === undefined ? undefined : versionOf(secret) !== ''),
        hasLostSchedule: this.schedules.hasLostOne(object),
      });
    if (!due) return this.#leftovers(cache.kind, ref, object);
    const { work, workflow: lastRun } = object.status ?? {};
    return {
      ref,
      workflow: due.workflow,
      awaited: JSON.stringify([due.workflow, due.awaited]),
      outdatedWait: due.outdatedWait,
      outdatedReport: due.outdatedReport,
      blockerNews: blockerNews(object, reader),
      hint: due.hint && { ...due.hint, at: Date.now() },
      job: work?.job && {
        name: work.job.name,
        state: this.#jobs.stateOf(ref, work, { namespace: homeOf(object), name: work.job.name }),
      },
      resourceVersion: object.metadata.resourceVersion,
      lastRun,
    };
  }

  #leftovers(kind: Kind, ref: ObjectRef, object: Managed | undefined): DesiredRun | undefined {
    const { apply, remove } = kind.workflows;
    const workflow = object && !object.metadata.deletionTimestamp ? apply : remove;
    const pods = this.#jobs.podsOf(ref);
    if (this.#orphans.exist(kind, ref, object, pods))
      return { ref: { ...ref, sweep: true }, workflow, awaited: undefined };
    const hasUnsent = object && !isReleased(kind, object) && unsentOf(object).length > 0;
    return hasUnsent || pods.some(isHeld) ? { ref, workflow, awaited: undefined } : undefined;
  }
}
