// The whole decision of what a provider needs next, while its init Job is not running.
import type { Report } from '../../api/conditions.js';
import { OPERATION_ANNOTATION, type Provider } from '../../api/provider.js';
import { isAbandoned, isDeleted, isSuspended } from '../../api/requests.js';
import { type StepName, STEPS } from '../../api/steps/provider.js';
import { chooseUndo, type Undo } from '../undo.js';
import { failureStands } from '../work.js';
import * as reports from './reports.js';
import { digestsOf } from './workloads.js';

export type Move =
  /** Nothing is done, not even a repair, until someone changes something. */
  | { to: 'rest'; report: Report }
  /** Its objects are kept as they are, unless it is suspended. It is Ready for as long as its pods are, unless it has failed. */
  | { to: 'serve' }
  /** The step under way has failed for good, or its undo is no longer wanted. */
  | { to: 'giveUp'; undo: Undo }
  | { to: Exclude<StepName, 'upkeep'> };

export function isIgnored(provider: Provider): boolean {
  return provider.metadata.annotations?.[OPERATION_ANNOTATION] === 'ignore' && !isAbandoned(provider);
}

export function isMisplaced({ status }: Provider): boolean {
  return status?.namespace !== status?.settings?.namespace;
}

/** What a failure is a failure of. A failed rollout is tried again after a change to init, the Deployment or its deadline. */
export function failedInput(provider: Provider, step: string): string {
  const { initAttempt, run } = digestsOf(provider);
  return step === 'init' ? initAttempt : `${initAttempt}-${run}-${provider.spec.timeout}`;
}

export function hasFailed(provider: Provider): boolean {
  const step = provider.status?.failure?.step ?? '';
  return failureStands(provider, (input) => input === failedInput(provider, step));
}

export function nextMove(provider: Provider): Move {
  if (isAbandoned(provider)) return { to: 'release' };
  const move = dueMove(provider);
  return isSuspended(provider) && move.to !== 'serve' ? { to: 'rest', report: reports.suspended(provider) } : move;
}

function dueMove(provider: Provider): Move {
  const { work, failure, initInput, appliedInput, revision, lastGoodRevision } = provider.status ?? {};
  if (isDeleted(provider)) {
    const cancelled = failure?.step === 'removeProvider' && hasFailed(provider);
    return cancelled ? { to: 'rest', report: reports.failed(provider, failure) } : { to: 'stop' };
  }
  if (isMisplaced(provider)) return { to: 'relocate' };
  if (hasFailed(provider)) {
    if (!work) return { to: 'serve' };
    const undo = undoFor(provider);
    return undo.step === work.step ? { to: undo.step } : { to: 'giveUp', undo };
  }
  const digests = digestsOf(provider);
  if (initInput !== digests.init) return { to: 'init' };
  return { to: appliedInput === digests.run && revision === lastGoodRevision ? 'serve' : 'rollout' };
}

/** Init is never undone. A Deployment is, when a version has been applied that never became available. */
function undoFor(provider: Provider): Undo {
  const { work, revision, lastGoodRevision } = provider.status ?? {};
  const undo = chooseUndo(provider, STEPS.rollout, Boolean(lastGoodRevision));
  // A rollback has made the last good version the one to run, and goes on until that is available.
  return revision !== lastGoodRevision || (work?.step === 'rollback' && undo.step === 'rollback') ? undo : {};
}
