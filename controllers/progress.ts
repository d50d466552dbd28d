// The answers that activities give their workflow.
import type { Report } from '../api/conditions.js';
import type { Progress, Ticket } from '../api/workflows.js';
import type { Owner } from './owner.js';

/** What a move comes to. Undefined means that the draft status has changed what is due. */
export type Moved = Promise<Progress | undefined>;

export async function due(owner: Owner, step: string, terms: Omit<Ticket, 'resourceVersion'> = {}): Promise<Progress> {
  await owner.save();
  return { state: 'due', step, ticket: { resourceVersion: owner.object.metadata.resourceVersion, ...terms } };
}

/** The workflow sleeps until it is woken: by a change to its object, or to what `owner.waits` was told of. */
export async function waiting(owner: Owner, report: Report, lookAgainMs?: number): Promise<Progress> {
  await owner.report(report);
  return { state: 'waiting', step: owner.status.work?.step, on: report.message, lookAgainMs };
}

export function lookAgain(): Progress {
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
