import type { Kind, Managed } from '../api/kind.js';
import type { KubeObject } from '../api/objects.js';
import type { ObjectRef } from '../api/workflows.js';
import { type Due, isReleased, type Neighbours, type Predicate, type RelatedObjects } from '../plan/due.js';
import type { Kube } from '../platform/kube/client.js';
import { keyOf, Reflector } from '../platform/kube/reflector.js';
import { MultiMap } from './multi-map.js';

export interface CacheHandlers {
  /** Something that matters to this object has changed. `urgent` wakes its workflow whatever else is the case. */
  changed: (ref: ObjectRef, urgent?: boolean) => void;
  /** An object of one of our kinds has changed. */
  observed: (before: Managed | undefined, after: Managed | undefined) => void;
  trouble: (watched: string) => (error: unknown) => void;
}

/** The objects of one kind, and which of them refer to which. */
export class KindCache {
  readonly reflector: Reflector<Managed>;
  readonly #referrers = new MultiMap<Managed>();

  constructor(
    kube: Kube,
    readonly kind: Kind,
    readonly predicate: Predicate<Managed>,
    private readonly handlers: CacheHandlers,
  ) {
    this.reflector = new Reflector(kube, kind, {
      trim,
      onChange: (before, after, listed) => this.#onChange(before, after, listed),
      onTrouble: handlers.trouble(kind.plural),
    });
  }

  /** Undefined also for a deleted object that Windlass has let go. */
  get(ref: ObjectRef): Managed | undefined {
    const object = this.reflector.get(ref);
    return object && !isReleased(this.kind, object) ? object : undefined;
  }

  due(object: Managed, others: Omit<RelatedObjects<Managed>, keyof Neighbours<Managed>>): Due | undefined {
    return this.predicate.due(object, { ...this.#neighbours(object.metadata.namespace), ...others });
  }

  #neighbours(namespace: string | undefined): Neighbours<Managed> {
    return {
      get: (name) => this.reflector.get({ namespace, name }),
      referringTo: (name) => this.#referrers.get(keyOf({ namespace, name })),
    };
  }

  #onChange(before: Managed | undefined, after: Managed | undefined, listed: boolean): void {
    this.handlers.observed(before, after);
    const { namespace, name = '' } = (after ?? before)?.metadata ?? {};
    const keys = (object: Managed): string[] =>
      this.predicate.references?.(object).map((to) => keyOf({ namespace, name: to })) ?? [];
    if (before) for (const key of keys(before)) this.#referrers.delete(key, before);
    if (after) for (const key of keys(after)) this.#referrers.add(key, after);
    for (const affected of [name, ...(this.predicate.wakes?.(before, after, this.#neighbours(namespace)) ?? [])]) {
      // A restore of etcd may have taken status back, and its workflow would go on waiting for a later step.
      this.handlers.changed({ kind: this.kind.kind, namespace, name: affected }, listed && affected === name);
    }
  }
}

export function trim<T extends KubeObject>(object: T): T {
  delete object.metadata.managedFields;
  delete object.metadata.annotations?.['kubectl.kubernetes.io/last-applied-configuration'];
  return object;
}
