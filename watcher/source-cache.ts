import type { KubeObject } from '../api/objects.js';
import type { Index, ObjectReader, Source } from '../plan/object-reader.js';
import type { Address, Kube } from '../platform/kube/client.js';
import { KubeError } from '../platform/kube/errors.js';
import { keyOf, Reflector } from '../platform/kube/reflector.js';
import { trim } from './kind-cache.js';
import { MultiMap } from './multi-map.js';

export interface SourceHandlers {
  /** What is read under this topic has changed. */
  changed: (topic: string) => void;
  object?: (before: KubeObject | undefined, after: KubeObject | undefined) => void;
  trouble: (error: unknown) => void;
}

const REFUSALS: Record<number, ReturnType<ObjectReader['refusal']>> = { 403: 'Forbidden', 404: 'NotServed' };

/** A source that fails this often before its first watch holds up its readers no longer. */
const MAX_FAILURES = 4;

/** Topics name what a reader depends on: the source's state, all its objects, one object, or one key of an index. */
export const TOPIC = {
  state: 'state',
  all: 'all',
  object: (at: Address): string => `at ${keyOf(at)}`,
  key: (key: string): string => `key ${key}`,
};

/** The copy of one source. */
export class SourceCache {
  readonly reflector: Reflector<KubeObject>;
  refusal: ReturnType<ObjectReader['refusal']>;
  #watched = false;
  #failures = 0;
  readonly #indexes = new Map<Index<KubeObject>, MultiMap<KubeObject>>();

  constructor(
    kube: Kube,
    { resource, namespace, labelSelector, metadataOnly, as }: Source,
    private readonly handlers: SourceHandlers,
  ) {
    this.reflector = new Reflector(as ? kube.as(as) : kube, resource, {
      namespace,
      labelSelector,
      metadataOnly,
      trim,
      onChange: (before, after) => this.#onChange(before, after),
      // A refusal ends only with a watch, because the right to list can be had without the right to watch.
      onWatching: () => this.#setState(true, undefined),
      onTrouble: (error) => this.#onTrouble(error),
    });
  }

  /** Whether the API server has answered, if only with a refusal. */
  get hasSynced(): boolean {
    return this.#watched || this.refusal !== undefined;
  }

  indexed(index: Index<KubeObject>, key: string): KubeObject[] {
    let built = this.#indexes.get(index);
    if (!built) {
      this.#indexes.set(index, (built = new MultiMap()));
      for (const object of this.reflector.values()) for (const one of index(object)) built.add(one, object);
    }
    return built.get(key);
  }

  #onTrouble(error: unknown): void {
    const refusal = error instanceof KubeError ? REFUSALS[error.code] : undefined;
    if (refusal) this.#setState(this.#watched, refusal);
    else if (error instanceof KubeError && !this.#watched && ++this.#failures >= MAX_FAILURES)
      this.#setState(false, 'Failing');
    // A reader reports the refusals of what it asked for. Nobody would report those of a source that is always watched.
    if (!refusal || this.handlers.object) this.handlers.trouble(error);
  }

  #setState(watched: boolean, refusal: SourceCache['refusal']): void {
    if (watched === this.#watched && refusal === this.refusal) return;
    [this.#watched, this.refusal] = [watched, refusal];
    this.handlers.changed(TOPIC.state);
  }

  #onChange(before: KubeObject | undefined, after: KubeObject | undefined): void {
    for (const [index, built] of this.#indexes) {
      const [past, present] = [before ? index(before) : [], after ? index(after) : []];
      if (before) for (const key of past) built.delete(key, before);
      if (after) for (const key of present) built.add(key, after);
      for (const key of [...past, ...present]) this.handlers.changed(TOPIC.key(key));
    }
    const { metadata } = after ?? before ?? {};
    if (metadata) this.handlers.changed(TOPIC.object(metadata));
    this.handlers.changed(TOPIC.all);
    this.handlers.object?.(before, after);
  }
}
