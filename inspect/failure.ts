import type { Managed } from '../api/kind.js';
import { isUndo } from '../api/steps/step.js';
import { summaryOf } from '../plan/kinds.js';
import { withoutCause } from '../plan/phrases.js';

export interface ReportedFailure {
  message: string;
  /** What was done about it, or is being done. */
  undo?: string;
  /** The undo has failed too, and `undo` says why. */
  undoIsFailing?: boolean;
}

/** The failure that an object's status reports, apart from what has become of its undo. */
export function failureOf(object: Managed): ReportedFailure | undefined {
  const { state, reason, message = '' } = summaryOf(object);
  const { failure, work } = object.status ?? {};
  if (!failure) {
    const cause = work?.lastFailure ?? (state === 'failed' ? message : undefined);
    return cause ? { message: cause } : undefined;
  }
  // Deleting a failed object replaces its undo by a teardown.
  const isUndoing = isUndo(work?.step) || (work?.step === 'teardown' && failure.step !== 'teardown');
  if (!isUndoing || reason === 'Unobserved') return { message: failure.message, undo: failure.undo };
  const undoIsFailing = reason === 'UndoFailed' || Boolean(work?.failures);
  const undo = `${undoIsFailing ? '' : 'It is being undone. '}${withoutCause(message, failure)}`;
  return { message: failure.message, undo, undoIsFailing };
}
