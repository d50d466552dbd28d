// While old and new pods overlap, an old worker can write the history of a run that a new watcher started. No new worker
// can replay it, and it would hold its object's lock for ever.
import type { EventEmitter } from 'node:events';
import type { Client } from '@temporalio/client';
import type { Worker } from '@temporalio/worker';
import { OBJECT_WORKFLOWS, UPGRADED } from '../api/run-format.js';
import type { Logger } from '../platform/log.js';
import { listRuns, temporalMessage, terminateIfRunning } from '../platform/temporal.js';

export const NONDETERMINISM = /nondeterminism/i;

interface Eviction {
  runId: string;
  evictJob: { message?: string };
}

/**
 * Terminates an object's run that does not replay, so that the watcher starts another. The SDK's own setting for this,
 * `workflowFailureErrorTypes`, acts only on a task's first attempt, which a worker that was stopped may have used up.
 * It evicts the run after every attempt, but does not publish that event. The upgrade test fails if it changes.
 */
export function endForeignHistories(worker: Worker, client: Client, log: Logger): void {
  async function end({ runId, evictJob }: Eviction): Promise<void> {
    const [run] = await listRuns(client, `RunId = '${runId}'`);
    const about = { workflowId: run?.workflowId, runId };
    if (!run || !OBJECT_WORKFLOWS.includes(run.type))
      return log.warn(about, `Cannot replay a run: ${evictJob.message}`);
    log.info(about, 'Replacing a run that another version of Windlass has worked on');
    await terminateIfRunning(client, run, UPGRADED);
  }
  (worker['evictionsEmitter'] as EventEmitter).on('eviction', (eviction: Eviction) => {
    if (!NONDETERMINISM.test(eviction.evictJob.message ?? '')) return;
    end(eviction).catch((error: unknown) =>
      log.warn(`Cannot end a run that does not replay: ${temporalMessage(error)}`),
    );
  });
}
