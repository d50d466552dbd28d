// What may be undone. When in doubt, destroy nothing.
import type { Operation } from '../../api/operation.js';
import { isDeleted } from '../../api/requests.js';
import { nothingUndone } from '../phrases.js';
import type { UndoStep } from '../work.js';
import { inputOf } from './applications.js';
import type { Children } from './children.js';

/** The step that undoes a failure of these applications, or else why there is none. */
export type Undo = { step: UndoStep } | { step?: undefined; because: string };

export function undoFor(operation: Operation, failed: string[]): Undo {
  const { spec, status = {} } = operation;
  const none = (why: string): Undo => ({ because: nothingUndone(why) });
  if (spec.onFailure === 'Keep') return none('onFailure is Keep');
  if (!status.appliedInput)
    return status.inherited ? none('this Operation was restored or taken over') : { step: 'compensate' };
  if (status.appliedInput === inputOf(operation)) return none('these are the last good applications');
  // Going back around it would leave a mixture that never worked.
  const kept = spec.applications.find(({ name, onFailure }) => onFailure === 'Keep' && failed.includes(name));
  return kept ? none(`${kept.name} has onFailure: Keep`) : { step: 'rollback' };
}

/** Those that an undo tears down: not what is to be kept, nor what it did not make, nor what either of them needs. */
export function withoutSpared({ spec }: Operation, candidates: Children): Children {
  const spared = new Set<string>();
  for (const [name, child] of candidates) {
    const { onFailure } = spec.applications.find((application) => application.name === name) ?? child.spec;
    if (!isDeleted(child) && (onFailure === 'Keep' || child.status?.inherited)) spared.add(name);
  }
  for (const name of spared) for (const needed of candidates.get(name)?.spec.dependencies ?? []) spared.add(needed);
  return new Map([...candidates].filter(([name]) => !spared.has(name)));
}
