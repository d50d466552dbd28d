// The watcher runs pure functions on its cache. This runs the same functions without one, fetching what they ask for.
import type { Kube, Resource, Stored } from './client.js';

/** Gives what `fetch` resolved to, or undefined if it has not run yet. Reads with the same key share one fetch. */
export type Read = <T>(key: string, fetch: () => Promise<T>) => T | undefined;

/**
 * Runs `question`, fetches side by side all that it missed, and runs it again until it misses nothing. What a run
 * returns or throws after a miss is discarded, so `question` must have no effects.
 */
export async function withFreshReads<R>(question: (read: Read) => R, known = new Map<string, unknown>()): Promise<R> {
  for (;;) {
    const missed = new Map<string, () => Promise<unknown>>();
    try {
      const answer = question(<T>(key: string, fetch: () => Promise<T>) => {
        if (!known.has(key)) missed.set(key, fetch);
        return known.get(key) as T | undefined;
      });
      if (missed.size === 0) return answer;
    } catch (error) {
      if (missed.size === 0) throw error;
    }
    await Promise.all([...missed].map(async ([key, fetch]) => known.set(key, await fetch())));
  }
}

/** Looks up the objects of one object's kind and namespace by name. Each is fetched once, for all questions. */
export class FreshLookup<T extends Stored> {
  readonly #known = new Map<string, unknown>();
  readonly #get: (name: string) => Promise<T | undefined>;

  constructor({ kube, kind, object }: { kube: Kube; kind: Resource<T>; object: T }) {
    this.#known.set(object.metadata.name, object);
    this.#get = (name) => kube.get(kind, { namespace: object.metadata.namespace, name });
  }

  evaluate<R>(question: (lookup: (name: string) => T | undefined) => R): Promise<R> {
    return withFreshReads((read) => question((name) => read(name, () => this.#get(name))), this.#known);
  }
}
