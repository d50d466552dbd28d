import type { Address, Kube, Resource, Stored } from './client.js';
import { keyOf, type ReflectorOptions, Watch } from './watch.js';

export { keyOf, type ReflectorOptions };

/** Keeps a copy of one kind's objects, as far as the client reaches, through any failure, until its signal is aborted. */
export class Reflector<T extends Stored> {
  /** Resolves after the first complete list. */
  readonly synced: Promise<void>;
  readonly #watches: Map<string | undefined, Watch<T>>;

  constructor(
    kube: Kube,
    readonly resource: Resource<T>,
    options: ReflectorOptions<T>,
  ) {
    const places = kube.namespacesOf(resource, options.namespace);
    const unwatched = new Set(places);
    const watchIn = (namespace: string | undefined): Watch<T> =>
      new Watch(kube, resource, {
        ...options,
        namespace,
        onWatching: () => {
          unwatched.delete(namespace);
          if (unwatched.size === 0) options.onWatching?.();
        },
      });
    this.#watches = new Map(places.map((namespace) => [namespace, watchIn(namespace)]));
    this.synced = Promise.all([...this.#watches.values()].map(({ synced }) => synced)).then(() => undefined);
  }

  /** How long the API server has not been heard from. */
  get silenceMs(): number {
    return Date.now() - Math.min(...[...this.#watches.values()].map(({ heardAt }) => heardAt));
  }

  get(at: Address): T | undefined {
    return (this.#watches.get(undefined) ?? this.#watches.get(at.namespace))?.get(at);
  }

  *values(): IterableIterator<T> {
    for (const watch of this.#watches.values()) yield* watch.values();
  }

  async run(signal: AbortSignal): Promise<void> {
    await Promise.all([...this.#watches.values()].map((watch) => watch.run(signal)));
  }
}
