// Leader election by a Lease, as client-go does it. Clocks are never compared: each process times what it has seen.
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Address, Kube, Resource, Stored } from './kube/client.js';
import { hasCode } from './kube/errors.js';
import { type Logger, Outage } from './log.js';
import { aborted, pause } from './time.js';

interface Lease extends Stored {
  spec?: {
    holderIdentity?: string;
    leaseDurationSeconds?: number;
    acquireTime?: string;
    renewTime?: string;
    leaseTransitions?: number;
  };
}

const leases: Resource<Lease> = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', plural: 'leases' };

const DURATION_S = 10;
/** A leader that cannot renew steps down before anyone else may take over. */
const STEP_DOWN_MS = 7000;
const RENEW_MS = 2000;
const LOOK_MS = 1000;

export class Election {
  readonly outage: Outage;
  readonly #identity = `${hostname()}_${randomUUID()}`;
  #seen = { version: '', at: 0 };

  constructor(
    private readonly kube: Kube,
    private readonly at: Address,
    private readonly log: Logger,
  ) {
    this.outage = new Outage(log, `the Lease ${at.namespace}/${at.name}`);
  }

  /** Runs `lead` for each term that this process wins, until the signal is aborted. Its own signal ends the term. */
  async run(lead: (term: AbortSignal) => Promise<void>, signal: AbortSignal): Promise<void> {
    this.log.info('Standing by to lead');
    for (; !signal.aborted; await pause(LOOK_MS, signal)) {
      if (!(await this.#claim())) continue;
      this.log.info('Leading');
      const term = new AbortController();
      const leading = lead(term.signal);
      await Promise.race([leading, this.#renew(term), aborted(signal)]).finally(() => term.abort());
      await leading;
      if (signal.aborted) await this.#resign();
      else this.log.warn('No longer leading, because the Lease could not be renewed');
    }
  }

  async #renew(term: AbortController): Promise<void> {
    const stepDown = setTimeout(() => term.abort(), STEP_DOWN_MS);
    while (await pause(RENEW_MS, term.signal)) {
      if (await this.#claim()) stepDown.refresh();
    }
    clearTimeout(stepDown);
  }

  /** Takes or renews the Lease, unless another holds it. */
  async #claim(): Promise<boolean> {
    try {
      const lease = await this.kube.get(leases, this.at);
      const isOurs = lease?.spec?.holderIdentity === this.#identity;
      const free = isOurs || !lease || this.#hasLapsed(lease);
      if (free) await this.#write(lease, isOurs);
      this.outage.recovered();
      return free;
    } catch (error) {
      if (!hasCode(error, 409)) this.outage.failed(error);
      return false;
    }
  }

  #hasLapsed({ metadata, spec }: Lease): boolean {
    if (metadata.resourceVersion !== this.#seen.version)
      this.#seen = { version: metadata.resourceVersion, at: performance.now() };
    return (
      !spec?.holderIdentity || performance.now() - this.#seen.at > (spec.leaseDurationSeconds ?? DURATION_S) * 1000
    );
  }

  async #write(lease: Lease | undefined, isOurs: boolean): Promise<void> {
    // A MicroTime has six digits.
    const now = new Date().toISOString().replace('Z', '000Z');
    const term = isOurs
      ? lease?.spec
      : { acquireTime: now, leaseTransitions: (lease?.spec?.leaseTransitions ?? -1) + 1 };
    const spec = { ...term, holderIdentity: this.#identity, leaseDurationSeconds: DURATION_S, renewTime: now };
    await (lease
      ? this.kube.replace(leases, { ...lease, spec })
      : this.kube.create(leases, { metadata: this.at, spec }));
  }

  /** Gives the Lease up, so that the next leader need not wait for it to lapse. */
  async #resign(): Promise<void> {
    try {
      const lease = await this.kube.get(leases, this.at);
      if (lease?.spec?.holderIdentity !== this.#identity) return;
      await this.kube.replace(leases, { ...lease, spec: { ...lease.spec, holderIdentity: '' } });
    } catch (error) {
      this.outage.failed(error);
    }
  }
}
