import { configMaps, secrets } from '../api/objects.js';
import { type ObjectRef, workflowId } from '../api/workflows.js';
import type { SecretAddress } from '../plan/due.js';
import { mapConcurrently } from '../platform/concurrency.js';
import type { Kube } from '../platform/kube/client.js';
import { keyOf } from '../platform/kube/reflector.js';
import { pause } from '../platform/time.js';
import type { CacheHandlers } from './kind-cache.js';

export interface WantedSecret {
  secret: SecretAddress;
  owner: ObjectRef;
  /** The owner's resourceVersion. */
  version: string;
}

const POLL_MS = 5000;

const idOf = (secret: SecretAddress): string => `${secret.kind ?? secrets.kind}/${keyOf(secret)}`;

/** Asks by name for the few Secrets and ConfigMaps that matter to objects. A watch would need the right to list them all. */
export class SecretPoll {
  #versions = new Map<string, string>();
  /** The version that each owner had when the last round began. */
  #askedWith = new Map<string, string>();

  constructor(
    private readonly kube: Kube,
    private readonly handlers: CacheHandlers,
  ) {}

  /** Empty if it does not exist. An answer from before the owner last changed is not given, since its workflow may have looked later. */
  versionOf({ secret, owner, version }: WantedSecret): string | undefined {
    return this.#askedWith.get(workflowId(owner)) === version ? this.#versions.get(idOf(secret)) : undefined;
  }

  async run(wanted: () => WantedSecret[], signal: AbortSignal): Promise<void> {
    const onTrouble = this.handlers.trouble('secrets');
    const read = async ([id, secret]: [string, SecretAddress]): Promise<[string, string]> => [
      id,
      (await this.kube.versionOf(secret.kind === 'ConfigMap' ? configMaps : secrets, secret)) ?? '',
    ];
    for (await pause(POLL_MS, signal); !signal.aborted; await pause(POLL_MS, signal)) {
      try {
        const asked = wanted();
        const distinct = new Map(asked.map(({ secret }) => [idOf(secret), secret]));
        this.#versions = new Map(await mapConcurrently([...distinct], read));
        this.#askedWith = new Map(asked.map(({ owner, version }) => [workflowId(owner), version]));
        for (const { owner } of asked) this.handlers.changed(owner);
        onTrouble(undefined);
      } catch (error) {
        onTrouble(error);
      }
    }
  }
}
