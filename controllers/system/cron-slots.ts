// Limits the cron calls that a worker has under way, and shares them among namespaces.
import { ApplicationFailure } from '@temporalio/common';
import type { CronCall } from '../../api/gateway.js';
import { SYSTEM_LIMITS } from '../../api/system-deployment.js';
import { FairQueue } from '../../platform/concurrency.js';

/** A namespace's share lets all the entries of one version be called at once. */
const calls = new FairQueue({ total: 1000, perNamespace: SYSTEM_LIMITS.cronsPerVersion });
/** Half of the time that the activity has beyond the call's own timeout. */
const LONGEST_QUEUE_MS = 5000;

/** A call that finds no slot in time gives up its attempt, and comes back when the calls before it should have ended. */
export async function inSlot<T>(
  { system: { namespace = '' }, timeoutMs }: CronCall,
  send: () => Promise<T>,
): Promise<T> {
  const patience = new AbortController();
  const message = `too many cron calls are under way. Namespace ${namespace} may have ${calls.limits.perNamespace} at once`;
  const giveUp = (): void => patience.abort(ApplicationFailure.create({ message, nextRetryDelay: timeoutMs }));
  const timer = setTimeout(giveUp, LONGEST_QUEUE_MS);
  const start = (): Promise<T> => {
    clearTimeout(timer);
    return send();
  };
  return calls.run(namespace, start, patience.signal);
}
