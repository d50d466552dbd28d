import { setTimeout } from 'node:timers/promises';
import type { Kube, Resource, Stored } from '../../platform/kube/client.js';
import { Reflector } from '../../platform/kube/reflector.js';

/** With no arrival for this long, a run is stuck rather than slow. */
const PATIENCE_MS = 300_000;

/** Counts, on one watch, the objects of a namespace that have reached some state. */
export class Arrivals<T extends Stored> {
  readonly #arrived = new Set<string>();
  readonly #stop = new AbortController();
  readonly #reflector: Reflector<T>;
  #onArrival = () => {};

  constructor(kube: Kube, resource: Resource<T>, namespace: string, hasArrived: (object: T) => boolean) {
    this.#reflector = new Reflector(kube, resource, {
      namespace,
      onChange: (_, object) => {
        if (!object || !hasArrived(object)) return;
        this.#arrived.add(object.metadata.name);
        this.#onArrival();
      },
    });
    void this.#reflector.run(this.#stop.signal);
  }

  /** Resolves once the watch is open, so that opening it is not timed. */
  async open(): Promise<this> {
    await this.#reflector.synced;
    await setTimeout(20);
    return this;
  }

  reach(count: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const stuck = () => reject(new Error(`stuck with ${this.#arrived.size} of ${count} objects done`));
      const timer = globalThis.setTimeout(stuck, PATIENCE_MS).unref();
      this.#onArrival = () => {
        timer.refresh();
        if (this.#arrived.size < count) return;
        clearTimeout(timer);
        resolve();
      };
      this.#onArrival();
    });
  }

  close(): void {
    this.#stop.abort();
  }
}
