import { proxyActivities } from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';
import type { CronCall } from '../api/gateway.js';
import { CRON_ATTEMPTS } from '../api/system-defaults.js';
import { summarize } from './activities.js';

/** One tick of a cron entry, started by its Temporal Schedule. The call can be long, so its activity is not local. */
export function callCron(call: CronCall): Promise<string> {
  const { postCron } = proxyActivities<Activities>({
    summary: summarize(`POST ${call.path} to ${call.component}`),
    startToCloseTimeout: call.timeoutMs + 10_000,
    retry: { maximumAttempts: CRON_ATTEMPTS },
  });
  return postCron(call);
}
