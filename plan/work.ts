// The bookkeeping of a step that is retried: its identity, its attempts and its backoff.
import { digest } from '../api/digest.js';
import { durationMs, formatDuration } from '../api/duration.js';
import type { Kind, Managed } from '../api/kind.js';
import { pendingRetry } from '../api/requests.js';
import { type CommonStatus, type FailurePolicy, UNOBSERVED, type Work } from '../api/schema.js';

/** The ID stays the same until some step finishes, so that it can serve as an idempotency key. */
export function newWork({ metadata, status }: Managed, step: string, input?: string): Work {
  return { step, id: digest([metadata.uid, status?.finishedSteps ?? 0, step, input], 32), input, failures: 0 };
}

/** Makes the step the work under way in the object's status, unless it is already. */
export function resume(object: Managed, step: string, input?: string): Work {
  const status = (object.status ??= {});
  if (status.work?.step !== step || status.work.input !== input) status.work = newWork(object, step, input);
  return status.work;
}

export type UndoStep = 'rollback' | 'compensate';

export function isUndo(step: string | undefined): step is UndoStep {
  return step === 'rollback' || step === 'compensate';
}

/** Whether the recorded failure still keeps the object from running. */
export function failureStands({ metadata, status }: Managed, isCurrent: (input: string) => boolean): boolean {
  if (!status?.failure) return false;
  const { generation = metadata.generation, input } = status.failure;
  return generation === metadata.generation && (input === undefined || isCurrent(input));
}

export function backoffMs({ retry }: FailurePolicy, failures: number): number {
  return Math.min(durationMs(retry.initialBackoff) * 2 ** (failures - 1), durationMs(retry.maxBackoff));
}

/** Any edit ends a backoff. */
export function remainingBackoffMs({ metadata, status }: Managed, now: number): number {
  const backoff = status?.work?.backoff;
  return backoff?.generation === metadata.generation ? Math.max(0, Date.parse(backoff.until) - now) : 0;
}

/** Acts on a new value of the retry annotation: a step under way starts over, and a failed object runs again. */
export function acceptRetry(object: Managed, status: CommonStatus): void {
  const asked = pendingRetry(object);
  if (asked === undefined) return;
  status.handledRetry = asked;
  // This may be saved before the next report, and the old result must not pass for the answer to the retry.
  status.observedGeneration = UNOBSERVED;
  if (!isUndo(status.work?.step)) delete status.failure;
  if (!status.work) return;
  status.work.failures = 0;
  delete status.work.backoff;
  delete status.work.since;
  if (status.work.job) status.work.job.stopped ??= { reason: 'Replaced', message: 'a retry was asked for' };
}

/** `attempt 2 of 3`. A step that is retried for ever has no limit. */
export function describeAttempt(number: number, limit: number | undefined): string {
  return limit === undefined ? `attempt ${number}` : `attempt ${number} of ${Math.max(limit, number)}`;
}

export function describeBackoff(work: Work, policy: FailurePolicy): string {
  return `${work.lastFailure}. The next attempt follows after ${formatDuration(backoffMs(policy, work.failures))}`;
}

/** The names that the latest Job of each role can have. */
export function jobNamesOf({ jobName }: Kind, { metadata, status }: Managed): string[] {
  if (!jobName) return [];
  return Object.entries(status?.jobCounts ?? {}).flatMap(([role, count]) =>
    [false, true].map((indexed) => jobName(role, metadata.name, count, indexed)),
  );
}
