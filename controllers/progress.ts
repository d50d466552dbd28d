// The answers that activities give their workflow.
import type { Report } from '../api/conditions.js';
import type { Progress, Ticket } from '../api/workflows.js';
import type { Owner } from './owner.js';

/** How often to look at something whose change wakes nobody, such as a quota. */
export const POLL_MS = 2000;

/** For a wait that has lasted this long, so that one which drags on costs less and less. */
export function pollLessOften(elapsedMs: number): number {
  return Math.min(Math.max(POLL_MS, elapsedMs / 2), 60_000);
}

/** What a move comes to. Undefined means that the draft status has changed what is due. */
export type Moved = Promise<Progress | undefined>;

export async function due(owner: Owner, step: string, terms: Omit<Ticket, 'resourceVersion'> = {}): Promise<Progress> {
  await owner.save();
  return { state: 'due', step, ticket: { resourceVersion: owner.object.metadata.resourceVersion, ...terms } };
}

/** Without `lookAgainMs`, the watcher is relied on to wake the workflow. */
export async function waiting(owner: Owner, report: Report, lookAgainMs?: number): Promise<Progress> {
  await owner.report(report);
  return { state: 'waiting', step: owner.status.work?.step, on: report.message, lookAgainMs };
}

/** Like `waiting`, for a cause that the watcher may miss. The workflow looks after `pollMs`, and then ever less often. */
export async function polling(owner: Owner, report: Report, pollMs = POLL_MS, lookAgainMs?: number): Promise<Progress> {
  await owner.report(report);
  return { state: 'waiting', step: owner.status.work?.step, on: report.message, pollMs, lookAgainMs };
}

export function lookAgain(): Progress {
  return { state: 'waiting', on: 'The object has changed', lookAgainMs: 0 };
}

export async function restWith(owner: Owner, report: Report): Promise<Progress> {
  await owner.report(report);
  return endedWith(report);
}

export function endedWith({ state, reason, message }: Report): Progress {
  return { state: 'ended', failed: state === 'stalled', reason, message };
}

export function ended(reason: string, message: string): Progress {
  return { state: 'ended', failed: false, reason, message };
}
