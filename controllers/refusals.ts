import { findCondition, isObserved, type Reason } from '../api/conditions.js';
import type { DueStep, Progress } from '../api/progress.js';
import { messageOf } from '../platform/errors.js';
import { isHeldUp, isWithheld, type KubeError } from '../platform/kube/errors.js';
import type { Driver } from './driver.js';
import { type ControllerContext, Owner } from './owner.js';

const REFUSED: Reason[] = ['WaitingForCluster', 'ObjectConflict', 'TemplateRejectedByAPIServer'];

/** For upkeep, which has failed if the cluster would not take what it wrote. */
export function withRefusal(progress: Progress): Progress {
  if (progress.state === 'due' || !REFUSED.includes(progress.reason as Reason)) return progress;
  return { ...progress, setback: progress.state === 'waiting' ? progress.on : progress.message };
}

/** A quota, a policy, a webhook or a missing right can hold up any request for long, so that is a wait. Other errors are thrown. */
export async function waitOutRefusal(
  context: ControllerContext,
  { kind, ref }: Owner,
  driver: Driver,
  { error, due }: { error: unknown; due?: DueStep },
): Promise<Progress> {
  if (!isWithheld(error)) throw error;
  // Read anew, because the draft of an activity that failed must not be saved.
  const object = await context.kube.get(kind, ref);
  if (!object || object.metadata.uid !== ref.uid) throw error;
  // A result stands, even if tidying up after it is held up.
  if (!due && !object.status?.work && isObserved(object) && !findCondition(object, 'Reconciling')) throw error;
  const owner = new Owner(kind, object, context);
  owner.waits.refused(error);
  const report = driver.working(
    object,
    `Cannot go on yet${due ? ` with "${due.title}"` : ''}: ${messageOf(error)}`,
    'WaitingForCluster',
  );
  await owner.report(report).catch((refusal: unknown) => {
    // The webhook may stand in the way of status too.
    if (!isHeldUp(refusal)) throw refusal;
  });
  // What cannot be probed is tried again, as after any other error.
  if (!context.prober || !(error as KubeError).request) throw error;
  return { state: 'waiting', on: report.message, reason: report.reason, setback: report.message };
}
