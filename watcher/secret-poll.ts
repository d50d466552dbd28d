import { secrets } from '../api/objects.js';
import type { ObjectRef } from '../api/workflows.js';
import type { Address, Kube } from '../platform/kube/client.js';
import { keyOf } from '../platform/kube/reflector.js';
import { pause } from '../platform/time.js';
import type { CacheHandlers } from './kind-cache.js';

export interface WantedSecret {
  secret: Address;
  owner: ObjectRef;
  /** The owner's resourceVersion. */
  version: string;
}

const POLL_MS = 5000;

/** Asks by name whether the few Secrets that objects wait for exist. A watch would need the right to list them all. */
export class SecretPoll {
  #seen = new Map<string, { exists: boolean; askedWith: string }>();

  constructor(
    private readonly kube: Kube,
    private readonly handlers: CacheHandlers,
  ) {}

  /** An answer from before the owner last changed is not given, since its workflow may have looked later. */
  exists(secret: Address, ownerVersion: string): boolean | undefined {
    const seen = this.#seen.get(keyOf(secret));
    return seen?.askedWith === ownerVersion ? seen.exists : undefined;
  }

  async run(wanted: () => WantedSecret[], signal: AbortSignal): Promise<void> {
    const onTrouble = this.handlers.trouble('secrets');
    for (await pause(POLL_MS, signal); !signal.aborted; await pause(POLL_MS, signal)) {
      try {
        const asked = wanted();
        const seen = new Map<string, { exists: boolean; askedWith: string }>();
        for (const { secret, version } of asked) {
          seen.set(keyOf(secret), { exists: await this.kube.exists(secrets, secret), askedWith: version });
        }
        this.#seen = seen;
        for (const { owner } of asked) this.handlers.changed(owner);
        onTrouble(undefined);
      } catch (error) {
        onTrouble(error);
      }
    }
  }
}
