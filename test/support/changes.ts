// Tests that polled their objects made a quarter of the API server's requests. A watch says when a look is worth it.
import { setMaxListeners } from 'node:events';
import type { Address, Kube } from '../../platform/kube/client.js';
import { Reflector } from '../../platform/kube/reflector.js';

/** Some tests stop the API server, after which the watch lags. */
const LOOK_ANYWAY_MS = 2000;

export class Changes {
  readonly #reflectors = new Map<string, Reflector<never>>();
  readonly #stopping = new AbortController();

  constructor(private readonly kube: Kube) {
    setMaxListeners(0, this.#stopping.signal);
  }

  /** Wraps a look for `until`, so that it is skipped while the object has not changed. It still reads for itself. */
  of(resource, at: Address, look) {
    const reflector = this.#watch(resource);
    let [seen, lookedAt] = [undefined, -Infinity];
    return () => {
      const version = reflector.get(at)?.metadata.resourceVersion;
      // An object that the watch does not have may have come and gone.
      if (version && version === seen && Date.now() - lookedAt < LOOK_ANYWAY_MS) return undefined;
      [seen, lookedAt] = [version, Date.now()];
      return look();
    };
  }

  stop() {
    this.#stopping.abort();
  }

  #watch(resource) {
    if (!this.#reflectors.has(resource.kind)) {
      const reflector = new Reflector(this.kube, resource, { onChange: () => {} });
      this.#reflectors.set(resource.kind, reflector);
      void reflector.run(this.#stopping.signal);
    }
    return this.#reflectors.get(resource.kind);
  }
}
