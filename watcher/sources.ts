import type { DataKind } from '../api/kind.js';
import type { KubeObject } from '../api/objects.js';
import { type ObjectRef, workflowId } from '../api/workflows.js';
import type { Index, ObjectReader, Source } from '../plan/object-reader.js';
import type { Address, Kube } from '../platform/kube/client.js';
import { pause } from '../platform/time.js';
import type { CacheHandlers } from './kind-cache.js';
import { MultiMap } from './multi-map.js';
import { SourceCache, type SourceHandlers, TOPIC } from './source-cache.js';

/** A source was read before its first list came in. Its subscriber is evaluated again after that. */
export class NotSyncedError extends Error {}

interface Subscriber {
  ref: ObjectRef;
  topics: Set<string>;
  /** For the earliest time that it asked about. */
  alarm?: { time: number; timer: NodeJS.Timeout };
}

const SWEEP_MS = 60_000;

/** A timer does not follow the wall clock, and overflows after 24 days. A subscriber that is evaluated early sets it again. */
const LONGEST_ALARM_MS = 60_000;

function sourceKey({ resource, namespace, labelSelector, metadataOnly, as }: Source): string {
  return JSON.stringify([resource.apiVersion, resource.plural, namespace, labelSelector, metadataOnly, as]);
}

/** Watches what predicates read, and remembers who read what. Windlass's own data kinds are always watched. */
export class Sources {
  readonly permanent: SourceCache['reflector'][];
  readonly #caches = new Map<string, SourceCache>();
  readonly #onDemand = new Map<string, AbortController>();
  readonly #subscribers = new Map<string, Subscriber>();
  readonly #subscribersByTopic = new MultiMap<Subscriber>();
  #stopped = false;

  constructor(
    private readonly kube: Kube,
    dataKinds: DataKind[],
    private readonly handlers: CacheHandlers,
  ) {
    this.permanent = dataKinds.map((kind) => {
      const wakeOwners: SourceHandlers['object'] = (...versions) => {
        for (const object of versions) if (object && kind.belongsTo) handlers.changed(kind.belongsTo(object));
      };
      return this.#add({ resource: kind }, wakeOwners).reflector;
    });
  }

  /** Ends the watches that nothing reads any more, and all of them when the signal is aborted. */
  async run(signal: AbortSignal): Promise<void> {
    while (!this.#stopped) {
      await pause(SWEEP_MS, signal);
      this.#stopped = signal.aborted;
      for (const [key, watch] of this.#onDemand) {
        if (!this.#stopped && this.#subscribersByTopic.get(key + TOPIC.state).length > 0) continue;
        watch.abort();
        this.#onDemand.delete(key);
        this.#caches.delete(key);
      }
    }
  }

  /** Forgets what was read for this object before. */
  readerFor(ref: ObjectRef): ObjectReader {
    const id = workflowId(ref);
    const earlier = this.#subscribers.get(id);
    if (earlier) for (const topic of earlier.topics) this.#subscribersByTopic.delete(topic, earlier);
    clearTimeout(earlier?.alarm?.timer);
    this.#subscribers.delete(id);

    const subscriber: Subscriber = { ref, topics: new Set<string>() };
    const read = (source: Source, topic: string): SourceCache => {
      const key = sourceKey(source);
      this.#subscribers.set(id, subscriber);
      for (const one of [key + TOPIC.state, key + topic]) {
        subscriber.topics.add(one);
        this.#subscribersByTopic.add(one, subscriber);
      }
      const cache = this.#caches.get(key) ?? this.#start(source);
      if (!cache.hasSynced) throw new NotSyncedError();
      return cache;
    };
    return {
      find: <T extends KubeObject>(source: Source<T>, at: Address) =>
        read(source, TOPIC.object(at)).reflector.get(at) as T | undefined,
      all: <T extends KubeObject>(source: Source<T>) => [...read(source, TOPIC.all).reflector.values()] as T[],
      indexed: <T extends KubeObject>(source: Source<T>, index: Index<T>, key: string) =>
        read(source, TOPIC.key(key)).indexed(index as Index<KubeObject>, key) as T[],
      refusal: (source) => read(source, TOPIC.state).refusal,
      hasPassed: (time) => {
        const passed = time <= Date.now();
        if (!passed) this.#setAlarm(id, subscriber, time);
        return passed;
      },
    };
  }

  #setAlarm(id: string, subscriber: Subscriber, time: number): void {
    if (!(time < (subscriber.alarm?.time ?? Infinity))) return;
    clearTimeout(subscriber.alarm?.timer);
    const timer = setTimeout(
      () => this.handlers.changed(subscriber.ref),
      Math.min(time - Date.now(), LONGEST_ALARM_MS),
    );
    subscriber.alarm = { time, timer: timer.unref() };
    this.#subscribers.set(id, subscriber);
  }

  #start(source: Source): SourceCache {
    const cache = this.#add(source);
    const watch = new AbortController();
    this.#onDemand.set(sourceKey(source), watch);
    if (!this.#stopped) void cache.reflector.run(watch.signal);
    return cache;
  }

  #add(source: Source, object?: SourceHandlers['object']): SourceCache {
    const key = sourceKey(source);
    const changed = (topic: string): void => {
      for (const { ref } of this.#subscribersByTopic.get(key + topic)) this.handlers.changed(ref);
    };
    const cache = new SourceCache(this.kube, source, {
      changed,
      object,
      trouble: this.handlers.trouble(source.resource.plural),
    });
    this.#caches.set(key, cache);
    return cache;
  }
}
