import type { Client } from '@temporalio/client';
import pMap from 'p-map';
import { isOutdatedRun, UPGRADED } from '../api/run-format.js';
import type { Logger } from '../platform/log.js';
import { listRuns, temporalMessage, terminateIfRunning } from '../platform/temporal.js';
import { RUNNING } from './runs.js';

const CONCURRENCY = 8;

/**
 * Terminates the runs that an earlier Windlass started, before a signal makes a worker replay them. Any that this
 * misses is terminated by the worker that cannot replay it.
 */
export async function endOutdatedRuns(client: Client, log: Logger): Promise<void> {
  try {
    const outdated = (await listRuns(client, RUNNING)).filter(isOutdatedRun);
    if (outdated.length > 0) log.info(`Replacing the runs that an earlier version started: ${outdated.length}`);
    await pMap(outdated, (run) => terminateIfRunning(client, run, UPGRADED), { concurrency: CONCURRENCY });
  } catch (error) {
    log.debug(`Cannot end the runs that an earlier version started: ${temporalMessage(error)}`);
  }
}
