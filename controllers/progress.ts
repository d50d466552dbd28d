// The answers that activities give their workflow.
import type { Report } from '../api/conditions.js';
import type { Progress, Ticket, Wait } from '../api/progress.js';
import type { FailurePolicy, Work } from '../api/schema.js';
import type { Step } from '../api/steps/step.js';
import { attemptTitle } from '../plan/rows.js';
import { describeDelay, remainingBackoffMs } from '../plan/work.js';
import type { Owner } from './owner.js';

/** What a move comes to. Undefined means that the draft status has changed what is due. */
export type Moved = Promise<Progress | undefined>;

/** `subject` completes the step's title, as in `Deploy version 2`. */
export async function due(
  owner: Owner,
  step: Step,
  { subject, ...terms }: Omit<Ticket, 'resourceVersion'> & { subject?: string } = {},
): Promise<Progress> {
  await owner.save();
  const title = [attemptTitle(step, owner.object), subject].filter(Boolean).join(' ');
  return dueStep({ ...step, title }, { resourceVersion: owner.object.metadata.resourceVersion, ...terms });
}

export function dueStep({ name, title, runner, cancellable }: Step, ticket: Ticket): Progress {
  return { state: 'due', step: name, title, runner, cancellable, ticket };
}

/** The workflow sleeps until it is woken: by a change to its object, or to what `owner.waits` was told of. */
export async function waiting(owner: Owner, report: Report, lookAgainMs?: number): Promise<Wait> {
  await owner.report(report);
  return { state: 'waiting', on: report.message, reason: report.reason, lookAgainMs };
}

/** Undefined once the next attempt at the step under way is due. */
export async function backingOff(
  owner: Owner,
  policy: FailurePolicy,
  report: (work: Work) => Report,
): Promise<Wait | undefined> {
  const { work } = owner.status;
  const remaining = remainingBackoffMs(owner.object, Date.now());
  if (!work || remaining === 0) return undefined;
  return { ...(await waiting(owner, report(work), remaining)), title: `Back off ${describeDelay(work, policy)}` };
}

export function lookAgain(): Wait {
  return { state: 'waiting', on: 'The object has changed', lookAgainMs: 0 };
}

export async function restWith(owner: Owner, report: Report): Promise<Progress> {
  owner.waits.clear();
  await owner.report(report);
  return endedWith(report);
}

export function endedWith({ state, reason, message }: Report): Progress {
  return { state: 'ended', failed: state === 'stalled', reason, message };
}

export function ended(reason: string, message: string): Progress {
  return { state: 'ended', failed: false, reason, message };
}
