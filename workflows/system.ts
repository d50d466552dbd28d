import { proxyActivities } from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';
import type { CronCall } from '../api/gateway.js';
import { CRON_ATTEMPTS } from '../api/system-defaults.js';
import type { ObjectRef } from '../api/workflows.js';
import { summarize } from './activities.js';
import { lifecycle, release, runStep } from './lifecycle.js';
import type { Run } from './run.js';

export function distillSystem(system: ObjectRef): Promise<string> {
  return lifecycle(system, async (run) => {
    await run.prepare('Keep its components in place, and see what its versions need');
    await runStep(run, 'deploy', 'Apply the components that are new');
    await runStep(run, 'publish', 'Publish the routes of available versions, and let the gateways catch up');
    await runStep(run, 'compensate', 'Remove what a version that missed its deadline added');
    await runStep(run, 'switch', 'Move the default traffic');
    await retire(run);
  });
}

export function removeSystem(system: ObjectRef): Promise<string> {
  return lifecycle(system, async (run) => {
    await run.prepare('Check what still runs');
    await runStep(run, 'switch', 'End the default traffic');
    await retire(run);
    await release(run);
  });
}

async function retire(run: Run): Promise<void> {
  await runStep(run, 'drain', 'Withdraw routes, let the gateways catch up, and let requests end');
  await runStep(run, 'prune', 'Remove the components that no version needs');
}

/** One tick of a cron entry, started by its Temporal Schedule. The call can be long, so its activity is not local. */
export function callCron(call: CronCall): Promise<string> {
  const { postCron } = proxyActivities<Activities>({
    summary: summarize(`POST ${call.path} to ${call.component}`),
    startToCloseTimeout: call.timeoutMs + 10_000,
    retry: { maximumAttempts: CRON_ATTEMPTS },
  });
  return postCron(call);
}
