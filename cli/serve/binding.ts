// One cluster and one Temporal namespace belong together. A second namespace would mean two locks for each object.
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Client } from '@temporalio/client';
import pRetry from 'p-retry';
import { bindingLeases } from '../../api/manifests/binding-lease.js';
import type { Crd } from '../../api/manifests/crds.js';
import { BINDING_LEASE, FORMER_LEASE_NAMESPACE } from '../../api/manifests/rbac.js';
import { type Lease, leases } from '../../api/objects.js';
import { TASK_QUEUE } from '../../api/workflows.js';
import { messageOf, UserError } from '../../platform/errors.js';
import type { Health } from '../../platform/health.js';
import type { Address, Kube } from '../../platform/kube/client.js';
import { hasCode, isForbidden, isNotFound } from '../../platform/kube/errors.js';
import { type Logger, Outage } from '../../platform/log.js';
import { untilReached } from '../../platform/retry.js';
import type { TemporalSettings } from '../../platform/settings.js';
import { temporalMessage, withDeadline } from '../../platform/temporal.js';
import { pause } from '../../platform/time.js';
import type { ServerFlags } from '../settings.js';

export const WHERE = 'windlass.dev/temporal';
const CHALLENGE = 'windlass.dev/challenge';

const CHECK_MS = 1500;
const ANSWER_WITHIN_CHECKS = 3;

/** A worker polls again at least once a minute. */
const POLLER_LIFETIME_MS = 70_000;
const WORKFLOW_QUEUE = 1;

export interface ClusterIdentity {
  id: string;
  /** Those of the kinds that this process serves. */
  crds: Crd[];
}

export function workerIdentity(clusterId: string): string {
  return `${process.pid}@${hostname()} cluster=${clusterId}`;
}

/**
 * A Lease names the Temporal namespace by its ID, since two people's `localhost:7233` are not the same. Instead of
 * renewing it, live processes answer when a newcomer challenges it, so an idle Windlass writes nothing.
 *
 * An earlier or a second installation may have its Lease in another namespace, so a process holds every one that exists.
 */
export class Binding {
  /** Every ID that our namespace has had. It gets a new one when Temporal's database is lost. */
  readonly #ids = new Set<string>();
  readonly #where: string;
  readonly #temporalOutage: Outage;
  readonly #kubeOutage: Outage;
  #id = '';
  #addresses: Address[] = [];

  constructor(
    private readonly kube: Kube,
    private readonly temporal: Client,
    private readonly settings: TemporalSettings & ServerFlags,
    { log, health }: { log: Logger; health: Health },
  ) {
    this.#where = `namespace ${settings.temporalNamespace} at ${settings.temporalAddress}`;
    this.#temporalOutage = new Outage(log, `Temporal at ${settings.temporalAddress}`);
    this.#kubeOutage = new Outage(log, 'the API server');
    health.set('Temporal', () => this.#temporalOutage.trouble);
    health.set('API server', () => this.#kubeOutage.trouble);
  }

  /** Throws a UserError if either side is in live use with another partner. */
  async establish(cluster: ClusterIdentity, signal: AbortSignal): Promise<void> {
    this.#addresses = bindingLeases(cluster.crds, this.settings.leaseNamespace);
    await untilReached(this.#temporalOutage, signal, async () => {
      await this.#readId();
      await this.#refuseOtherClusters(cluster.id);
    });
    await untilReached(this.#kubeOutage, signal, () => this.#hold(signal));
  }

  /** Answers challenges, and follows a new ID, until the signal is aborted. */
  async keep(signal: AbortSignal): Promise<void> {
    // Each check has a loop of its own, so that challenges are answered on time while Temporal does not answer at all.
    const repeat = async (outage: Outage, check: () => Promise<void>): Promise<void> => {
      while (await pause(CHECK_MS, signal)) {
        await check().then(
          () => outage.recovered(),
          (error: unknown) => {
            if (error instanceof UserError) throw error;
            outage.failed(error);
          },
        );
      }
    };
    await Promise.all([
      repeat(this.#temporalOutage, () => this.#readId()),
      repeat(this.#kubeOutage, () => this.#hold(signal)),
    ]);
  }

  async #readId(): Promise<void> {
    const namespace = this.settings.temporalNamespace;
    const { namespaceInfo } = await this.#ask(() => this.temporal.workflowService.describeNamespace({ namespace }));
    this.#id = namespaceInfo?.id ?? namespace;
    this.#ids.add(this.#id);
  }

  async #refuseOtherClusters(clusterId: string): Promise<void> {
    const request = {
      namespace: this.settings.temporalNamespace,
      taskQueue: { name: TASK_QUEUE },
      taskQueueType: WORKFLOW_QUEUE,
    };
    const { pollers } = await this.#ask(() => this.temporal.workflowService.describeTaskQueue(request));
    const other = pollers.find(({ identity, lastAccessTime }) => {
      const cluster = / cluster=(\S+)$/.exec(identity ?? '')?.[1];
      return (
        cluster && cluster !== clusterId && Number(lastAccessTime?.seconds) * 1000 > Date.now() - POLLER_LIFETIME_MS
      );
    });
    if (!other) return;
    throw new UserError(
      `The Temporal ${this.#where} serves another cluster, through the worker ${other.identity}. ` +
        'Give each cluster a Temporal namespace of its own.',
    );
  }

  #ask<R>(call: () => Promise<R>): Promise<R> {
    return withDeadline(this.temporal, call).catch((cause: unknown) => {
      throw new Error(temporalMessage(cause));
    });
  }

  #hold(signal: AbortSignal): Promise<void> {
    // 409 means that another process has written a Lease meanwhile.
    const onConflict = { retries: Infinity, minTimeout: 0, factor: 1 };
    return pRetry(() => this.#tryToHold(signal), {
      ...onConflict,
      shouldRetry: ({ error }) => hasCode(error, 409),
    }).catch(explainRefusal);
  }

  async #tryToHold(signal: AbortSignal): Promise<void> {
    const held: Address[] = [];
    for (const at of this.#addresses) {
      let lease = await this.kube.get(leases, at);
      if (lease && !this.#isOurs(lease)) lease = await this.#challenge(lease, held, signal);
      if (!lease) continue;
      await this.#claim(lease);
      held.push(at);
    }
    if (held.some(({ namespace }) => namespace !== FORMER_LEASE_NAMESPACE || namespace === this.#own.namespace)) return;
    await this.kube.create(leases, this.#asOurs(this.#own));
    // Another newcomer may have created one in its own namespace meanwhile.
    await this.#tryToHold(signal);
  }

  get #own(): Address {
    return { ...BINDING_LEASE, namespace: this.settings.leaseNamespace ?? BINDING_LEASE.namespace };
  }

  /** Writing the Lease without a challenge is the answer to it. */
  async #claim({ metadata, spec }: Lease): Promise<void> {
    if (spec?.holderIdentity === this.#id && !metadata.annotations?.[CHALLENGE]) return;
    await this.kube.replace(leases, this.#asOurs(metadata));
  }

  #asOurs<M extends Address>(metadata: M): { metadata: M; spec: Lease['spec'] } {
    return { metadata: { ...metadata, annotations: { [WHERE]: this.#where } }, spec: { holderIdentity: this.#id } };
  }

  #isOurs({ spec }: Lease): boolean {
    return this.#ids.has(spec?.holderIdentity ?? '');
  }

  /**
   * Resolves to the Lease as it may be taken. Newcomers that start together share one challenge. Meanwhile it answers on
   * the Leases that it has `held` so far, so that of two processes that each have one, the holder of the first wins.
   */
  async #challenge(lease: Lease, held: Address[], signal: AbortSignal): Promise<Lease | undefined> {
    if (!lease.metadata.annotations?.[CHALLENGE]) {
      const annotations = { ...lease.metadata.annotations, [CHALLENGE]: randomUUID() };
      await this.kube.replace(leases, { ...lease, metadata: { ...lease.metadata, annotations } });
    }
    for (let check = 0; check < ANSWER_WITHIN_CHECKS && (await pause(CHECK_MS, signal)); check++) {
      for (const at of held) {
        const earlier = await this.kube.get(leases, at);
        if (earlier && this.#isOurs(earlier)) await this.#claim(earlier);
      }
    }
    signal.throwIfAborted();
    // The holder may be a process of ours that has not yet learnt of a new ID, or we may be that process.
    await this.#readId();
    const after = await this.kube.get(leases, lease.metadata);
    if (!after || this.#isOurs(after) || after.metadata.annotations?.[CHALLENGE]) return after;
    throw new UserError(
      `This cluster is served by the Temporal ${after.metadata.annotations?.[WHERE]}, and Windlass is running there. ` +
        `Use that one, or stop it before starting Windlass with another (${this.#where}).`,
    );
  }
}

function explainRefusal(error: unknown): never {
  if (!isNotFound(error) && !isForbidden(error)) throw error;
  const remedy = isNotFound(error)
    ? 'Run `windlass install`, or set --lease-namespace to a namespace that exists'
    : 'Run `windlass install --rbac` or `helm upgrade` with this version';
  throw new Error(`${messageOf(error)}. ${remedy}`);
}
