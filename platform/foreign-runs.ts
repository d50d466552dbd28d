// Workflow runs in another Temporal namespace, whose workers are someone else's. It uses this process's connection.
import {
  Client,
  NamespaceNotFoundError,
  WorkflowExecutionAlreadyStartedError,
  type WorkflowExecutionDescription,
  type WorkflowHandle,
  WorkflowNotFoundError,
} from '@temporalio/client';
import { temporalMessage, withDeadline } from './temporal.js';

type Service = Client['workflowService'];
type Description = WorkflowExecutionDescription['raw'];
type HistoryEvent = NonNullable<Awaited<ReturnType<WorkflowHandle['fetchHistory']>>['events']>[number];
type Failure = NonNullable<HistoryEvent['workflowExecutionFailedEventAttributes']>['failure'];

export type RunState =
  | { is: 'absent' }
  | {
      is: 'open';
      runId: string;
      taskQueue: string;
      hasPollers: boolean;
      /** A worker has completed one of its tasks, or is at work on the first. */
      hasBegun: boolean;
      isCancelRequested: boolean;
      /** Why its task, or one of its activities, keeps failing. */
      trouble?: string;
    }
  | {
      is: 'closed';
      /** A worker has had one of its tasks, if only to fail it. */
      wasTaken: boolean;
      isCancelRequested: boolean;
      result?: { encoding?: string; data?: Uint8Array };
      failure?: string;
    };

/** Temporal lists a poller for five minutes after it has gone. A live one comes back within one. */
const POLLER_SILENCE_MS = 90_000;
const CLOSE_EVENT = 2;
const WORKFLOW_QUEUE = 1;
const TASK_STARTED = 2;
const FIRST_EVENTS = 20;

/** Temporal has refused a call, or has not answered. */
export class ForeignRunError extends Error {
  override readonly name = 'ForeignRunError';
  readonly isNamespaceMissing: boolean;

  constructor(cause: unknown) {
    super(temporalMessage(cause), { cause });
    this.isNamespaceMissing = cause instanceof NamespaceNotFoundError || /Namespace .* not found/.test(this.message);
  }
}

export class ForeignRuns {
  readonly #client: Client;

  constructor(
    own: Client,
    private readonly namespace: string,
  ) {
    this.#client = new Client({ connection: own.connection, namespace });
  }

  /** Rejects if the namespace is missing, or closed to this process. */
  async check(): Promise<void> {
    await this.#call((service) => service.describeNamespace({ namespace: this.namespace }));
  }

  async start(
    type: string,
    options: { workflowId: string; taskQueue: string; staticSummary: string },
    argument: object,
  ): Promise<void> {
    const once = { ...options, args: [argument], workflowIdReusePolicy: 'REJECT_DUPLICATE' as const };
    await this.#call(() => this.#client.workflow.start(type, once)).catch((error: ForeignRunError) => {
      if (!(error.cause instanceof WorkflowExecutionAlreadyStartedError)) throw error;
    });
  }

  async cancel(id: string): Promise<void> {
    await this.#ifFound(() => this.#client.workflow.getHandle(id).cancel());
  }

  async terminate(id: string, reason: string): Promise<void> {
    await this.#ifFound(() => this.#client.workflow.getHandle(id).terminate(reason));
  }

  /** Of the latest run with this ID, so a workflow that continues as new counts as one. */
  async stateOf(workflowId: string): Promise<RunState> {
    const found = await this.#ifFound(() => this.#client.workflow.getHandle(workflowId).describe());
    if (!found) return { is: 'absent' };
    const { raw, runId, taskQueue, status } = found;
    const history = async (options: object): Promise<HistoryEvent[]> => {
      const request = { namespace: this.namespace, execution: { workflowId, runId }, ...options };
      return (await this.#call((service) => service.getWorkflowExecutionHistory(request))).history?.events ?? [];
    };
    const first = await history({ maximumPageSize: FIRST_EVENTS });
    const hasWorked =
      raw.workflowExecutionInfo?.firstRunId !== runId ||
      found.historyLength > first.length + FIRST_EVENTS ||
      first.some((event) => event.workflowTaskCompletedEventAttributes);
    const isCancelRequested = Boolean(raw.workflowExtendedInfo?.cancelRequested);
    if (status.name === 'RUNNING' || status.name === 'CONTINUED_AS_NEW') {
      const { state, attempt } = raw.pendingWorkflowTask ?? {};
      const hasBegun = hasWorked || (Number(state) === TASK_STARTED && (attempt ?? 1) <= 1);
      const hasPollers = await this.#hasPollers(taskQueue);
      return { is: 'open', runId, taskQueue, hasPollers, hasBegun, isCancelRequested, trouble: troubleOf(raw, first) };
    }
    const [last] = await history({ historyEventFilterType: CLOSE_EVENT });
    const wasTaken = hasWorked || first.some((event) => event.workflowTaskStartedEventAttributes);
    return { is: 'closed', wasTaken, isCancelRequested, ...outcomeOf(last) };
  }

  async #hasPollers(name: string): Promise<boolean> {
    const request = { namespace: this.namespace, taskQueue: { name }, taskQueueType: WORKFLOW_QUEUE };
    const { pollers } = await this.#call((service) => service.describeTaskQueue(request));
    return pollers.some(
      ({ lastAccessTime }) => Date.now() - Number(lastAccessTime?.seconds ?? 0) * 1000 < POLLER_SILENCE_MS,
    );
  }

  async #ifFound<R>(call: () => Promise<R>): Promise<R | undefined> {
    return this.#call(call).catch((error: ForeignRunError) => {
      if (error.cause instanceof WorkflowNotFoundError || error.isNamespaceMissing) return undefined;
      throw error;
    });
  }

  /** Temporal Cloud routes a call with an API key by this header. */
  #call<R>(call: (service: Service) => Promise<R>): Promise<R> {
    const client = this.#client;
    return client
      .withMetadata({ 'temporal-namespace': this.namespace }, () =>
        withDeadline(client, () => call(client.workflowService)),
      )
      .catch((error: unknown) => Promise.reject(new ForeignRunError(error)));
  }
}

function troubleOf(
  { pendingWorkflowTask, pendingActivities }: Description,
  events: HistoryEvent[],
): string | undefined {
  if ((pendingWorkflowTask?.attempt ?? 1) > 1) {
    const failure = events.findLast((one) => one.workflowTaskFailedEventAttributes)?.workflowTaskFailedEventAttributes;
    return `its workflow task keeps failing${failure?.failure ? `: ${describeFailure(failure.failure)}` : ''}`;
  }
  const failing = pendingActivities?.find(({ lastFailure }) => lastFailure);
  return (
    failing &&
    `its activity ${failing.activityType?.name} is being retried after: ${describeFailure(failing.lastFailure)}`
  );
}

function outcomeOf(event: HistoryEvent = {}): Pick<RunState & { is: 'closed' }, 'result' | 'failure'> {
  const completed = event.workflowExecutionCompletedEventAttributes;
  if (completed) {
    const { metadata, data } = completed.result?.payloads?.[0] ?? {};
    const encoding = metadata?.encoding && new TextDecoder().decode(metadata.encoding);
    return { result: { encoding, data: data ?? undefined } };
  }
  const { workflowExecutionFailedEventAttributes: failed, workflowExecutionTerminatedEventAttributes: ended } = event;
  if (failed) return { failure: describeFailure(failed.failure) };
  if (ended) return { failure: `it was terminated${ended.reason ? `: ${ended.reason}` : ''}` };
  return { failure: event.workflowExecutionTimedOutEventAttributes ? 'it has timed out' : 'it was cancelled' };
}

/** The outermost failure often says only that an activity has failed. */
function describeFailure(failure: Failure): string {
  const { message, cause, activityFailureInfo: activity } = failure ?? {};
  const own = activity ? `activity ${activity.activityType?.name}` : message || 'it gave no cause';
  return cause ? `${own}: ${describeFailure(cause)}` : own;
}
