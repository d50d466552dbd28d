import { randomUUID } from 'node:crypto';
import { ApplicationFailure, Client, Connection, WorkflowFailedError, type WorkflowHandle } from '@temporalio/client';
import {
  describeRef,
  fitId,
  type HistoryEntry,
  PROGRESS_QUERY,
  type ResourceAddress,
  type ResourceProgress,
  TASK_QUEUE,
} from '../api/workflows.js';
import { messageOf } from '../platform/errors.js';
import { TEMPORAL_DEFAULTS } from '../platform/settings.js';
import { connectionOptions } from '../platform/temporal.js';
import { followApiKey, temporalSecurity } from '../platform/temporal-security.js';
import { pause } from '../platform/time.js';
import type { ClusterOptions } from './approve.js';
import type { Address, Manifest, StatusOf } from './manifests.js';

export interface CallOptions {
  /** Random by default. A call with the ID of one that is still running joins it. Beyond 255 characters it is shortened. */
  workflowId?: string;
  /** Called when the resource's phase or message changes. */
  onProgress?: (progress: ResourceProgress) => void;
}

/** The resource was refused, stalled or was deleted. `reason` is that of its conditions, such as `ProvisionFailed`. */
export class ResourceError extends Error {
  override readonly name = 'ResourceError';

  constructor(
    message: string,
    readonly reason: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

const PROGRESS_POLL_MS = 300;

/** Applies and deletes Windlass resources through Temporal. Only `approve` needs access to the cluster. */
export class Windlass {
  /** Takes a Temporal client that you have set up yourself, such as one with a codec. */
  constructor(readonly temporal: Client) {}

  /** Connects as TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE, TEMPORAL_API_KEY* and TEMPORAL_TLS_* say, unless told otherwise. */
  static async connect(options: { address?: string; namespace?: string } = {}): Promise<Windlass> {
    const address = options.address ?? (process.env.TEMPORAL_ADDRESS || TEMPORAL_DEFAULTS.temporalAddress);
    const namespace = options.namespace ?? (process.env.TEMPORAL_NAMESPACE || TEMPORAL_DEFAULTS.temporalNamespace);
    const connection = await Connection.connect(
      connectionOptions({
        temporalAddress: address,
        temporalNamespace: namespace,
        temporalSecurity: temporalSecurity(),
      }),
    ).catch((cause: unknown) => {
      throw new Error(`Cannot reach Temporal at ${address}. Is TEMPORAL_ADDRESS set?`, { cause });
    });
    followApiKey(connection);
    return new Windlass(new Client({ connection, namespace }));
  }

  /** Creates or updates the resource, and resolves to its status once it is Ready. */
  apply<M extends Manifest>(manifest: M, options: CallOptions = {}): Promise<StatusOf<M>> {
    const summary = `Apply ${describeRef({ ...manifest.metadata, kind: manifest.kind })}`;
    return this.#execute('applyResource', manifest, summary, options);
  }

  /** Deletes the resource, and resolves once it has been torn down and is gone. */
  delete(address: ResourceAddress, options: CallOptions = {}): Promise<void> {
    return this.#execute('deleteResource', address, `Delete ${describeRef(address)}`, options);
  }

  /** Provisions an AppDeployment or an Operation again, and resolves to its status once it is Ready. */
  rerun<A extends Address>(address: A, options: CallOptions = {}): Promise<StatusOf<A>> {
    return this.#execute('rerunResource', address, `Rerun ${describeRef(address)}`, options);
  }

  /** The resource's last revisions, oldest first. */
  history(address: ResourceAddress): Promise<HistoryEntry[]> {
    return this.#execute('resourceHistory', address, `History of ${describeRef(address)}`, {});
  }

  /** Applies the spec of change `to`, or else the last other one that succeeded, and resolves as `apply` does. */
  rollback<A extends Address>(address: A, options: CallOptions & { to?: number } = {}): Promise<StatusOf<A>> {
    return this.#execute(
      'rollBackResource',
      { ...address, to: options.to },
      `Roll back ${describeRef(address)}`,
      options,
    );
  }

  /**
   * Approves the plan with this ID, which `onProgress` is told of, and resolves to the approver's name. This one call
   * uses your Kubernetes credentials, because only the API server can say who is approving.
   */
  async approve(address: ResourceAddress, planId: string, cluster: ClusterOptions = {}): Promise<string> {
    const { approveAt } = await import('./approve.js');
    return approveAt(address, planId, cluster).catch((cause: unknown) => {
      throw new ResourceError(messageOf(cause), 'Refused', { cause });
    });
  }

  close(): Promise<void> {
    return this.temporal.connection.close();
  }

  async #execute<R>(type: string, argument: object, summary: string, options: CallOptions): Promise<R> {
    const handle = await this.temporal.workflow.start(type, {
      taskQueue: TASK_QUEUE,
      workflowId: fitId(options.workflowId ?? `${type}-${randomUUID()}`),
      workflowIdConflictPolicy: 'USE_EXISTING',
      args: [argument],
      staticSummary: summary.slice(0, 120),
    });
    const finished = new AbortController();
    const following = options.onProgress && this.#follow(handle, options.onProgress, finished.signal);
    const result = (handle.result() as Promise<R>).catch(asResourceError).finally(() => finished.abort());
    return (await Promise.all([result, following]))[0];
  }

  async #follow(
    handle: WorkflowHandle,
    tell: (progress: ResourceProgress) => void,
    signal: AbortSignal,
  ): Promise<void> {
    let last = '';
    // The SDK never takes its listener off a signal, so each query gets a signal of its own.
    let pending: AbortController | undefined;
    signal.addEventListener('abort', () => pending?.abort());
    while (!signal.aborted) {
      pending = new AbortController();
      // A query fails while no worker is up, and the result will come all the same.
      const query = (): Promise<ResourceProgress> => handle.query(PROGRESS_QUERY);
      const progress = await this.temporal.withAbortSignal(pending.signal, query).catch(() => undefined);
      if (progress && JSON.stringify(progress) !== last) {
        last = JSON.stringify(progress);
        tell(progress);
      }
      await pause(PROGRESS_POLL_MS, signal);
    }
  }
}

function asResourceError(error: unknown): never {
  if (error instanceof WorkflowFailedError && error.cause instanceof ApplicationFailure) {
    throw new ResourceError(error.cause.message, error.cause.type ?? 'Failed', { cause: error });
  }
  throw error;
}
