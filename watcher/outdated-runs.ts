import { type Client, WorkflowNotFoundError } from '@temporalio/client';
import pMap from 'p-map';
import { isOutdatedRun } from '../api/run-format.js';
import type { Logger } from '../platform/log.js';
import { listRuns, temporalMessage, withDeadline } from '../platform/temporal.js';
import { RUNNING } from './runs.js';

const REASON = 'Windlass was upgraded. A new run carries on from where this one was, and repeats no finished step.';
const CONCURRENCY = 8;

/**
 * Terminates the runs that an earlier Windlass started, before a signal makes a worker replay them. Any that this
 * misses fails in the worker instead, and the resync replaces it all the same.
 */
export async function endOutdatedRuns(client: Client, log: Logger): Promise<void> {
  const terminate = (id: string, runId: string): Promise<unknown> =>
    withDeadline(client, () => client.workflow.getHandle(id, runId).terminate(REASON)).catch((error: unknown) => {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
    });
  try {
    const outdated = (await listRuns(client, RUNNING)).filter(isOutdatedRun);
    if (outdated.length > 0) log.info(`Replacing the runs that an earlier version started: ${outdated.length}`);
    await pMap(outdated, ({ workflowId, runId }) => terminate(workflowId, runId), { concurrency: CONCURRENCY });
  } catch (error) {
    log.debug(`Cannot end the runs that an earlier version started: ${temporalMessage(error)}`);
  }
}
