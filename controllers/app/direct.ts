// `--direct`: the activities of an App's workflows, called in a loop instead of by Temporal.
import type { Client } from '@temporalio/client';
import { type App, type AppAddress, apps } from '../../api/app.js';
import { describeAddress } from '../../api/app-names.js';
import { type Progress, workflowId } from '../../api/workflows.js';
import { workflowOf } from '../../plan/app/next-move.js';
import { DIRECT_RUN, isDirect } from '../../plan/app/spec.js';
import type { Kube } from '../../platform/kube/client.js';
import type { Logger } from '../../platform/log.js';
import { pause } from '../../platform/time.js';
import { prepare, release } from '../lifecycle.js';
import type { ActivitySettings } from '../owner.js';
import { attemptStep } from './attempt.js';
import type { Listeners } from './provision.js';
import type { AppSettings } from './settings.js';

export interface DirectOptions extends Listeners {
  kube: Kube;
  settings: AppSettings;
  log: Logger;
  app: AppAddress;
  signal?: AbortSignal;
}

export interface DirectResult {
  failed: boolean;
  reason: string;
  message: string;
}

const LINK_POLL_MS = 500;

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
  if (links.length > 0 && !result.failed) result = await settle(options);
  while (result.reason === 'WaitingForLink') {
    await pause(LINK_POLL_MS, signal);
    result = await settle(options);
  }
  return result;
}

async function settle(options: DirectOptions): Promise<DirectResult> {
  for (;;) {
    options.signal?.throwIfAborted();
    const app = await options.kube.get(apps, options.app);
    if (!app) return { failed: false, reason: 'TornDown', message: 'Removed' };
    const progress = await advance(options, app);
    if (progress.state === 'ended' && progress.reason !== 'HandedOver') {
      return { ...progress, failed: progress.failed || progress.reason === 'Ignored' };
    }
    if (progress.state !== 'waiting' || !progress.lookAgainMs) continue;
    const stalled = (await options.kube.get(apps, options.app))?.status?.conditions?.find(
      (one) => one.type === 'Stalled',
    );
    if (stalled) return { failed: true, reason: stalled.reason, message: stalled.message };
    options.onProgress?.(progress.on);
    await pause(progress.lookAgainMs, options.signal);
  }
}

async function advance({ kube, settings, log, ...listeners }: DirectOptions, app: App): Promise<Progress> {
  const { namespace, name, uid } = app.metadata;
  const ref = { kind: apps.kind, namespace, name, uid };
  const run = { id: workflowId(ref), runId: DIRECT_RUN, type: workflowOf(app) };
  // An App's driver uses neither Temporal nor the settings of other kinds.
  const around = { kube, log, run, settings: settings as ActivitySettings, temporal: undefined as unknown as Client };
  const progress = await prepare(around, ref);
  if (progress.state !== 'due') return progress;
  if (progress.step === 'release') return release(around, ref, progress.ticket);
  return attemptStep(around, ref, progress.step, listeners);
}
