// Which undo follows a step that has failed for good. When in doubt, destroy nothing.
import type { Managed } from '../api/kind.js';
import type { CommonStatus, FailurePolicy } from '../api/schema.js';
import { isUndo, type Step, type UndoStep } from '../api/steps/step.js';

/** The step that undoes a failure, or else a sentence that says why none does. With neither, nothing needs undoing. */
export type Undo = { step: UndoStep; because?: undefined } | { step?: undefined; because?: string };

type Undoable = Managed<Pick<FailurePolicy, 'onFailure'>, CommonStatus & { inherited?: boolean }>;

/** For a step that has changed something. Only what this very object has made from nothing is ever removed. */
export function chooseUndo({ spec, status }: Undoable, failed: Step, hasGoodVersion: boolean): Undo {
  if (spec.onFailure === 'Keep') return noUndo('onFailure is Keep');
  if (!hasGoodVersion && status?.inherited) return noUndo('this object was restored or taken over');
  const step = failed.undo?.[hasGoodVersion ? 'update' : 'first'];
  return isUndo(step) ? { step } : noUndo(`${failed.name} has no undo`);
}

export function noUndo(because: string): Undo {
  return { because: `Nothing was undone, because ${because}` };
}
