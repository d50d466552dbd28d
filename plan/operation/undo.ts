// What may be undone. When in doubt, destroy nothing.
import type { Operation } from '../../api/operation.js';
import { isDeleted } from '../../api/requests.js';
import { STEPS } from '../../api/steps/operation.js';
import { hasBeenReady, isProtected, whyRetained } from '../app-deployment/deletion-policy.js';
import { chooseUndo, noUndo, type Undo } from '../undo.js';
import { inputOf } from './applications.js';
import { type Children, neededBy } from './children.js';

/** For a failure of these applications. */
export function undoFor(operation: Operation, failed: string[]): Undo {
  const { spec, status = {} } = operation;
  const undo = chooseUndo(operation, STEPS.provision, Boolean(status.appliedInput));
  if (undo.step !== 'rollback') return undo;
  if (status.appliedInput === inputOf(operation)) return noUndo('these are the last good applications');
  // Going back around it would leave a mixture that never worked.
  const kept = spec.applications.find(({ name, onFailure }) => onFailure === 'Keep' && failed.includes(name));
  return kept ? noUndo(`${kept.name} has onFailure: Keep`) : undo;
}

/** Those that an undo tears down: not what is to be kept, nor what it did not make, nor what either of them needs. */
export function withoutSpared({ spec }: Operation, candidates: Children): Children {
  const spared = new Set<string>();
  for (const [name, child] of candidates) {
    const { onFailure } = spec.applications.find((application) => application.name === name) ?? child.spec;
    const isToStay = isProtected(child) || (whyRetained(child) && hasBeenReady(child));
    if (!isDeleted(child) && (onFailure === 'Keep' || child.status?.inherited || isToStay)) spared.add(name);
  }
  for (const name of spared) for (const needed of neededBy(candidates.get(name), candidates)) spared.add(needed);
  return new Map([...candidates].filter(([name]) => !spared.has(name)));
}
