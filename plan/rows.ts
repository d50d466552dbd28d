// The rows of Temporal's timeline that every kind has. They follow from status alone, so any run can go on with them.
import { findCondition, isStalled } from '../api/conditions.js';
import type { Kind, Managed } from '../api/kind.js';
import type { Outcome, Row } from '../api/progress.js';
import type { FailurePolicy } from '../api/schema.js';
import { isUndo, type Step } from '../api/steps/step.js';
import { attemptId, attemptLimit, describeAttempt } from './work.js';

export const STOPPED: Outcome = { result: 'stopped', message: 'It was no longer wanted before it had ended' };

/** `Provision, attempt 1 of 3`. A step that is tried until it succeeds is numbered from its second attempt. */
export function attemptTitle(step: Step, { spec, status }: Managed): string {
  if (step.runner !== 'job' && step.runner !== 'provisioners') return step.title;
  const number = (status?.work?.step === step.name ? status.work.failures : 0) + 1;
  const limit = attemptLimit(step, spec as FailurePolicy);
  return limit || number > 1 ? `${step.title}, ${describeAttempt(number, limit)}` : step.title;
}

/** The attempt that ended last, and the one under way. A step within one activity needs none: that activity is its row. */
export function attemptRows({ steps }: Kind, object: Managed): Row[] {
  const { work, lastAttempt } = object.status ?? {};
  const [ended, current] = [lastAttempt, work].map((one) => one && steps[one.step]);
  const rows: Row[] = [];
  if (lastAttempt && ended) {
    const { id, result, message } = lastAttempt;
    rows.push({ id, step: ended.name, title: ended.title, outcome: { result, message } });
  }
  if (work && current && (work.job || current.runner === 'objects') && attemptId(work) !== lastAttempt?.id) {
    rows.push({ id: attemptId(work), step: current.name, title: attemptTitle(current, object) });
  }
  return rows;
}

/** For a row that was under way, and that status no longer mentions. */
export function outcomeOfGone({ step, ifGone }: Row, object: Managed): Outcome {
  if (ifGone) return ifGone;
  const stalled = isStalled(object) ? findCondition(object, 'Stalled') : undefined;
  const cause = isUndo(step) ? undefined : (object.status?.failure ?? stalled);
  return cause ? { result: 'failed', message: cause.message } : STOPPED;
}
