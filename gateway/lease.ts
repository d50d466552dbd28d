// The Lease by which workflows find this replica, to ask whether it has caught up.
import { hostname } from 'node:os';
import { digest } from '../api/digest.js';
import { SYSTEM_ANNOTATION, SYSTEM_LABEL } from '../api/gateway.js';
import { GATEWAY_ACCOUNT } from '../api/manifests/gateway-rbac.js';
import { leases } from '../api/objects.js';
import type { Address, Kube } from '../platform/kube/client.js';
import { type Logger, Outage } from '../platform/log.js';
import { untilReached } from '../platform/retry.js';
import { pause } from '../platform/time.js';

const RENEW_MS = 5000;
/** For this long after a gateway is killed, workflows still wait for it. */
const LEASE_SECONDS = 15;
const LEAVE_TIMEOUT_MS = 2000;

export class GatewayLease {
  readonly #at: Address;
  readonly #outage: Outage;

  /** The Lease is named after the address, so a gateway that is restarted in place takes over its own. */
  constructor(
    private readonly kube: Kube,
    private readonly url: string,
    log: Logger,
    namespace = GATEWAY_ACCOUNT.namespace,
  ) {
    this.#at = { namespace, name: `gateway-${digest(url)}` };
    this.#outage = new Outage(log, "the gateway's Lease");
  }

  async announce(signal: AbortSignal): Promise<void> {
    await untilReached(this.#outage, signal, () =>
      this.kube.apply(leases, {
        metadata: {
          ...this.#at,
          labels: { [SYSTEM_LABEL.gateway]: 'true' },
          annotations: { [SYSTEM_ANNOTATION.address]: this.url },
        },
        spec: {
          holderIdentity: `${hostname()} at ${new URL(this.url).host}`,
          leaseDurationSeconds: LEASE_SECONDS,
          renewTime: new Date().toISOString().replace('Z', '000Z'),
        },
      }),
    );
  }

  /** Renews the Lease until the signal is aborted. */
  async keep(signal: AbortSignal): Promise<void> {
    while (await pause(RENEW_MS, signal)) await this.announce(signal).catch(() => undefined);
  }

  /** If this fails, the Lease runs out. */
  async leave(): Promise<void> {
    await Promise.race([this.kube.delete(leases, this.#at).catch(() => undefined), pause(LEAVE_TIMEOUT_MS)]);
  }
}
