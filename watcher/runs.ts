import { type Client, type WorkflowStartOptions } from '@temporalio/client';
import { defineSearchAttributeKey } from '@temporalio/common';
import { OBJECT_WORKFLOWS, RUN_FORMAT, RUN_FORMAT_MEMO } from '../api/run-format.js';
import {
  describeRef,
  fitId,
  type Hint,
  type ObjectRef,
  SEARCH_ATTRIBUTE,
  TASK_QUEUE,
  WAKE_SIGNAL,
  workflowId,
} from '../api/workflows.js';
import type { Logger } from '../platform/log.js';
import { listRuns, signalIfRunning, temporalMessage, withDeadline } from '../platform/temporal.js';

export const RUNNING = `ExecutionStatus = 'Running' AND TaskQueue = '${TASK_QUEUE}' AND WorkflowType IN ('${OBJECT_WORKFLOWS.join("', '")}')`;

const SUMMARY_LENGTH = 200;
const ATTRIBUTES_RETRY_MS = 10 * 60_000;

/** The watcher's dealings with Temporal. */
export class Runs {
  #attributesMissingAt = -Infinity;

  constructor(
    private readonly client: Client,
    private readonly log: Logger,
  ) {}

  /** Signals the object's running workflow, whatever its type, or starts this one. Resolves to the run's ID. */
  wake(type: string, ref: ObjectRef, hint?: Hint): Promise<string> {
    return this.#start(ref, async (options) => {
      const handle = await this.client.workflow.signalWithStart(type, {
        ...options,
        signal: WAKE_SIGNAL,
        signalArgs: [hint].filter(Boolean),
      });
      return handle.signaledRunId;
    });
  }

  /** Like `wake`, but adds nothing to the history of a workflow that is running. */
  ensure(type: string, ref: ObjectRef): Promise<string> {
    return this.#start(ref, async (options) => {
      const handle = await this.client.workflow.start(type, { ...options, workflowIdConflictPolicy: 'USE_EXISTING' });
      return handle.firstExecutionRunId;
    });
  }

  signalIfRunning(id: string): Promise<void> {
    return signalIfRunning(this.client, id, WAKE_SIGNAL);
  }

  async countRunning(): Promise<number> {
    return (await withDeadline(this.client, () => this.client.workflow.count(RUNNING))).count;
  }

  async listRunning(): Promise<Set<string>> {
    return new Set((await listRuns(this.client, RUNNING)).map((run) => run.workflowId));
  }

  async #start(ref: ObjectRef, call: (options: WorkflowStartOptions) => Promise<string>): Promise<string> {
    const searchable = Date.now() - this.#attributesMissingAt > ATTRIBUTES_RETRY_MS;
    try {
      return await withDeadline(this.client, () => call(startOptions(ref, searchable)));
    } catch (error) {
      if (!searchable || !/search attribute/i.test(temporalMessage(error))) throw error;
      if (this.#attributesMissingAt === -Infinity) {
        const names = Object.values(SEARCH_ATTRIBUTE).join(', ');
        this.log.warn(`Register the Keyword search attributes ${names} in Temporal to search runs by them`);
      }
      this.#attributesMissingAt = Date.now();
      return this.#start(ref, call);
    }
  }
}

function startOptions(ref: ObjectRef, searchable: boolean): WorkflowStartOptions {
  const attributes = (['kind', 'namespace', 'name'] as const).flatMap((part) => {
    // Keywords have the same limit. Every Kubernetes name fits, but one that was read from an annotation may not.
    const value = fitId(ref[part] ?? '');
    return value ? [{ key: defineSearchAttributeKey(SEARCH_ATTRIBUTE[part], 'KEYWORD'), value }] : [];
  });
  return {
    workflowId: workflowId(ref),
    taskQueue: TASK_QUEUE,
    args: [ref],
    memo: { [RUN_FORMAT_MEMO]: RUN_FORMAT },
    staticSummary: describeRef(ref).slice(0, SUMMARY_LENGTH),
    ...(searchable && { typedSearchAttributes: attributes }),
  };
}
