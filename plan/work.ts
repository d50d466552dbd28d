// The bookkeeping of every step: its identity, its attempts, its backoff and its deadline.
import { digest } from '../api/digest.js';
import { durationMs, formatDuration } from '../api/duration.js';
import type { Kind, Managed, StepOf } from '../api/kind.js';
import type { Outcome } from '../api/progress.js';
import { pendingRetry } from '../api/requests.js';
import { type CommonStatus, type FailurePolicy, UNOBSERVED, type Work } from '../api/schema.js';
import { isUndo, type Step } from '../api/steps/step.js';
import { excerpt } from '../api/text.js';
import type { Undo } from './undo.js';

const OUTCOME_LENGTH = 4000;

/** The ID stays the same until some step finishes, so that it can serve as an idempotency key. */
export function newWork<S extends string>({ metadata, status }: Managed, step: S, input?: string): Work & { step: S } {
  return { step, id: digest([metadata.uid, status?.finishedSteps ?? 0, step, input], 32), input, failures: 0 };
}

/** Makes the step the work under way in the object's status, unless it is already. */
export function resume<T extends Managed>(object: T, step: StepOf<T>, input?: string): Work {
  const status: CommonStatus = (object.status ??= {});
  if (status.work?.step !== step || status.work.input !== input) status.work = newWork(object, step, input);
  return status.work;
}

/** Whether the recorded failure still keeps the object from running. */
export function failureStands({ metadata, status }: Managed, isCurrent: (input: string) => boolean): boolean {
  if (!status?.failure) return false;
  const { generation = metadata.generation, input } = status.failure;
  return generation === metadata.generation && (input === undefined || isCurrent(input));
}

function backoffMs({ retry }: FailurePolicy, failures: number): number {
  return Math.min(durationMs(retry.initialBackoff) * 2 ** (failures - 1), durationMs(retry.maxBackoff));
}

/** How many attempts a step gets. Undefined for one that is tried until it succeeds. */
export function attemptLimit(step: Step | undefined, { retry }: FailurePolicy): number | undefined {
  return step?.undo && retry.attempts;
}

/** Counts a failed attempt. Returns whether another follows, in which case the backoff before it is recorded. */
export function failAttempt(
  work: Work,
  message: string,
  terms: { policy: FailurePolicy; limit?: number; generation: number; now: number },
): boolean {
  const { policy, limit = Infinity, generation, now } = terms;
  work.failures += 1;
  work.lastFailure = message;
  work.failedGeneration = generation;
  if (work.failures >= limit) return false;
  work.backoff = { until: new Date(now + backoffMs(policy, work.failures)).toISOString(), generation };
  return true;
}

/** Whether the step under way has failed since the last edit or retry. Until it has, either may have mended it. */
export function isFailing({ metadata, status }: Managed): boolean {
  const { failures = 0, failedGeneration = metadata.generation } = status?.work ?? {};
  return failures > 0 && failedGeneration === metadata.generation;
}

export function attemptId({ id, job }: Work): string {
  return job?.name ?? id;
}

/** Records how the attempt under way has ended. It is in status, so that its row in Temporal is right after any crash. */
export function endAttempt(status: CommonStatus, work: Work, result: Outcome['result'], message: string): void {
  status.lastAttempt = { id: attemptId(work), step: work.step, result, message: excerpt(message, OUTCOME_LENGTH) };
}

/** Records that the step under way has succeeded. */
export function finishStep(status: CommonStatus, message: string): void {
  if (status.work) endAttempt(status, status.work, 'succeeded', message);
  dropStep(status);
}

/** Ends the step under way, whatever came of it. The next gets a new ID. */
export function dropStep(status: CommonStatus): void {
  delete status.work;
  status.finishedSteps = (status.finishedSteps ?? 0) + 1;
}

/** After a step has failed for good, makes its undo the work under way, or records why there is none. */
export function beginUndo(object: Managed, { step, because }: Undo, input?: string): void {
  const status = (object.status ??= {});
  status.work = step && newWork(object, step, input);
  if (status.failure) status.failure.undo = because;
}

/** Records that the undo under way has succeeded, in a sentence that is added to the failure's message. */
export function finishUndo(status: CommonStatus, outcome: string): void {
  if (status.failure) status.failure.undo = outcome;
  finishStep(status, outcome);
}

/** How long a step that began at `since` has until its deadline. One that has not begun has none. */
export function timeLeftMs(since: string | undefined, timeout: string, now: number): number {
  return since ? Date.parse(since) + durationMs(timeout) - now : Infinity;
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
  return `${work.lastFailure}. The next attempt follows after ${describeDelay(work, policy)}`;
}

export function describeDelay({ failures }: Work, policy: FailurePolicy): string {
  return formatDuration(backoffMs(policy, failures));
}

/** The names that the latest Job of each role can have. */
export function jobNamesOf({ jobName }: Kind, { metadata, status }: Managed): string[] {
  if (!jobName) return [];
  return Object.entries(status?.jobCounts ?? {}).flatMap(([role, count]) =>
    [false, true].map((indexed) => jobName(role, metadata.name, count, indexed)),
  );
}
