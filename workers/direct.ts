// `windlass app --direct`: a worker for one App, which drives it in a loop, with no watcher and no Temporal.
import { type App, type AppAddress, apps } from '../api/app.js';
import { describeAddress } from '../api/app-names.js';
import type { Report } from '../api/conditions.js';
import { workflowId } from '../api/workflows.js';
import { attemptStep } from '../controllers/app/attempt.js';
import type { Listeners } from '../controllers/app/provision.js';
import { adopt, begin, decide, release } from '../controllers/app/reconcile.js';
import { type AppOwner, tidyRevisions } from '../controllers/app/revisions.js';
import { removeChildren } from '../controllers/children.js';
import { readFenced } from '../controllers/fenced-read.js';
import { Owner, type OwnerContext } from '../controllers/owner.js';
import { workflowOf } from '../plan/app/next-move.js';
import { DIRECT_RUN, isDirect } from '../plan/app/spec.js';
import { isReleased } from '../plan/due.js';
import { acceptRetry } from '../plan/work.js';
import { isOutdatedRead } from '../platform/kube/errors.js';
import { pause } from '../platform/time.js';

export interface DirectOptions extends Listeners, Pick<OwnerContext, 'kube' | 'settings' | 'log'> {
  app: AppAddress;
  signal?: AbortSignal;
}

export interface DirectResult {
  failed: boolean;
  reason: string;
  message: string;
}

const POLL_MS = 500;

/** Does whatever is due for an App, and for the direct Apps that it links to. It can be stopped and run again. */
export async function runDirect(options: DirectOptions): Promise<DirectResult> {
  const { kube, app, signal } = options;
  const before = await kube.get(apps, app);
  let result = await settle(options);
  const links = [before, await kube.get(apps, app)].flatMap((version) => version?.status?.links ?? []);
  for (const link of new Map(links.map((one) => [describeAddress(one), one])).values()) {
    const target = await kube.get(apps, link);
    if (target && isDirect(target)) await settle({ ...options, app: link });
  }
  if (links.length > 0 && (!result.failed || result.reason === 'LinkBroken')) result = await settle(options);
  let said: string | undefined;
  while (result.reason === 'WaitingForLink' || result.reason === 'PodsNotReady') {
    if (result.message !== said) options.onProgress?.((said = result.message));
    await pause(POLL_MS, signal);
    result = await settle(options);
  }
  return result;
}

async function settle(options: DirectOptions): Promise<DirectResult> {
  const { kube, settings, log, signal } = options;
  const ref = { kind: apps.kind, ...options.app };
  for (;;) {
    signal?.throwIfAborted();
    const { object: app, fence } = await readFenced(kube, apps, ref);
    if (!app || isReleased(apps, app)) return { failed: false, reason: 'TornDown', message: 'Removed' };
    const run = { id: workflowId(ref), runId: DIRECT_RUN, type: workflowOf(app) };
    try {
      const result = await advance(
        new Owner<App, OwnerContext>(apps, app, { kube, settings, log, run }, fence),
        options,
      );
      if (result) return result;
    } catch (error) {
      if (!isOutdatedRead(error)) throw error;
    }
  }
}

/** Does the one thing that is due. Resolves to undefined if more may be. */
async function advance(owner: AppOwner, options: DirectOptions): Promise<DirectResult | undefined> {
  await adopt(owner);
  acceptRetry(owner.object, owner.status);
  const next = await decide(owner);
  if (next.to === 'ignore') return { failed: true, reason: 'Ignored', message: next.message };
  if (next.to === 'rest') {
    await tidyRevisions(owner);
    await owner.report(next.report);
    return resultOf(next.report);
  }
  if (next.to === 'release') {
    const report = await release(owner);
    await removeChildren(owner);
    await owner.removeFinalizers();
    return resultOf(report);
  }
  const { report, backoffMs } = await begin(owner, next);
  if (backoffMs === 0) return void (await attemptStep(owner, next.step, options));
  // A workflow would go on trying for ever, which a command must not.
  if (report.state === 'stalled') return resultOf(report);
  options.onProgress?.(report.message);
  return void (await pause(backoffMs, options.signal));
}

function resultOf({ state, reason, message }: Report): DirectResult {
  return { failed: state === 'stalled', reason, message };
}
