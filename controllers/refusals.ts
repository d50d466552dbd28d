import { findCondition, isObserved, type Reason } from '../api/conditions.js';
import type { Progress } from '../api/progress.js';
import { messageOf } from '../platform/errors.js';
import { isHeldUp } from '../platform/kube/errors.js';
import type { Driver } from './driver.js';
import { type ControllerContext, Owner } from './owner.js';

const REFUSED: Reason[] = ['WaitingForCluster', 'ObjectConflict', 'TemplateRejectedByAPIServer'];

/** For upkeep, which has failed if the cluster would not take what it wrote. */
export function withRefusal(progress: Progress): Progress {
  if (progress.state === 'due' || !REFUSED.includes(progress.reason as Reason)) return progress;
  return { ...progress, setback: progress.state === 'waiting' ? progress.on : progress.message };
}

/** A full quota or a webhook that is down can hold up any write for long, so that is a wait. Other errors are thrown. */
export async function waitOutRefusal(
  context: ControllerContext,
  { kind, ref }: Owner,
  driver: Driver,
  error: unknown,
): Promise<Progress> {
  if (!isHeldUp(error)) throw error;
  // Read anew, because the draft of an activity that failed must not be saved.
  const object = await context.kube.get(kind, ref);
  // A result stands, even if tidying up after it is held up.
  if (!object || object.metadata.uid !== ref.uid || (isObserved(object) && !findCondition(object, 'Reconciling')))
    throw error;
  const owner = new Owner(kind, object, context);
  owner.waits.refused(error);
  const report = driver.working(object, `Cannot go on yet: ${messageOf(error)}`, 'WaitingForCluster');
  await owner.report(report).catch((refusal: unknown) => {
    // The webhook may stand in the way of status too.
    if (!isHeldUp(refusal)) throw refusal;
  });
  if (!context.prober) throw error;
  return { state: 'waiting', on: report.message, reason: report.reason, setback: report.message };
}
