// The whole decision of what an AppDeployment needs next, while none of its Jobs is running.
import type { AppDeployment } from '../../api/app-deployment.js';
import type { Report } from '../../api/conditions.js';
import { digest } from '../../api/digest.js';
import { ANNOTATION } from '../../api/labels.js';
import { isAbandoned, isDeleted, isSuspended } from '../../api/requests.js';
import { listSome } from '../problem.js';
import { type StepName, STEPS } from '../../api/steps/app-deployment.js';
import { isUndo } from '../../api/steps/step.js';
import { chooseUndo, noUndo, type Undo } from '../undo.js';
import { failureStands, isFailing } from '../work.js';
import { hasTeardown } from '../step-types/order.js';
import { needsApproval, stepBefore } from './approval.js';
import { isProtected, whyRetained } from './deletion-policy.js';
import {
  type Dependency,
  dependenciesOf,
  hasClaim,
  inputDigest,
  type Lookup,
  sameProvision,
  unreadyDependencies,
} from './dependencies.js';
import { driftConditions } from './drift.js';
import { holdsOn, operationOf } from './holds.js';
import { withApplicationNames } from './names.js';
import * as reports from './reports.js';
import { searchUpstream, type Upstream } from './upstream.js';

export type Move =
  /** Nothing is due until someone changes something. */
  | { to: 'rest'; report: Report }
  /** Nothing is due until another AppDeployment changes. `betweenAttempts` keeps the count of failed ones. */
  | { to: 'wait'; report: Report; betweenAttempts?: boolean }
  /** The provision is in effect, and an edit that runs nothing has to be checked and recorded. */
  | { to: 'recheck' }
  /** The provision under way has failed for good, or its undo is no longer wanted. */
  | { to: 'giveUp'; undo: Undo }
  | { to: Exclude<StepName, 'upkeep' | 'slot' | 'check'> };

/**
 * `holders` are the dependants that have to be torn down first. They matter only once `app` is deleted. `upstream` is
 * called only when a provision may be due.
 */
export function nextMove(
  app: AppDeployment,
  lookup: Lookup,
  holders: string[],
  upstream = (): Upstream => searchUpstream(app, lookup),
): Move {
  if (isAbandoned(app)) return { to: 'release' };
  const move = isDeleted(app) ? removalMove(app, holders) : provisionMove(app, lookup, upstream);
  const runsNothing = move.to === 'rest' || move.to === 'recheck' || move.to === 'giveUp';
  if (runsNothing) return move;
  if (move.to === 'wait') move.report.message = withApplicationNames(app, move.report.message);
  if (isSuspended(app)) return { to: 'rest', report: reports.suspended(app) };
  const provisions = !isDeleted(app) && !isUndo(move.to);
  const hold = holdsOn(app).find((one) => one === 'suspended' || provisions);
  return hold ? { to: 'rest', report: reports.held(app, hold) } : move;
}

function removalMove(app: AppDeployment, holders: string[]): Move {
  const { failure, owesTeardown } = app.status ?? {};
  if (failure?.step === 'teardown' && failure.generation === app.metadata.generation) {
    return { to: 'rest', report: reports.failed(app, failure) };
  }
  if (isProtected(app)) return { to: 'rest', report: reports.deletedWhileProtected() };
  if (holders.length > 0) return { to: 'wait', report: reports.waitingForDependants(listSome(holders)) };
  return { to: owesTeardown && hasTeardown(app.spec) && !whyRetained(app) ? 'teardown' : 'release' };
}

function provisionMove(app: AppDeployment, lookup: Lookup, upstream: () => Upstream): Move {
  const { work, failure } = app.status ?? {};
  const dependencies = dependenciesOf(app, lookup);
  const input = inputDigest(app, dependencies);
  const awaited = (): string[] => awaitedUpstream(app, lookup, upstream);
  // Outputs count as changed only once everything upstream has finished.
  const isCurrent = (past: string | undefined): boolean =>
    past === input || (sameProvision(past, input) && awaited().length > 0);

  // An undo is cut short only by a new provision, whatever else an edit may end.
  const undoing = work && (isCurrent(app.status?.attemptedInput) || outlastsEdit(app));
  if (failure && (undoing || failureStands(app, (past) => isCurrent(withoutSecretKeys(app, past))))) {
    if (!work) return { to: 'rest', report: { ...reports.failed(app, failure), conditions: driftConditions(app) } };
    const undo = undoFor(app);
    return undo.step === work.step ? { to: undo.step } : { to: 'giveUp', undo };
  }

  const { appliedInput } = app.status ?? {};
  const claimed = areClaimed(app, dependencies);
  if (claimed && isCurrent(appliedInput)) {
    return isRecorded(app, dependencies) ? { to: 'rest', report: reports.ready(app) } : { to: 'recheck' };
  }
  if (claimed && work?.step === 'provision' && work.input === input) return nextAttempt(upstream());

  return (
    awaitDependencies(awaited(), upstream()) ?? { to: appliedInput === input ? 'recheck' : stepBefore(app, input) }
  );
}

/** An approval may never come, so an undo that is going well is finished first. */
function outlastsEdit(app: AppDeployment): boolean {
  return isUndo(app.status?.work?.step) && needsApproval(app) && !isFailing(app);
}

function awaitedUpstream(app: AppDeployment, lookup: Lookup, upstream: () => Upstream): string[] {
  const unready = unreadyDependencies(app, lookup);
  if (unready.length > 0) return unready;
  const { busy, stuck } = upstream();
  return [...stuck, ...busy];
}

/** It does not wait for what only a person can move, which would put off the undo of the attempts that have failed. */
function nextAttempt({ busy }: Upstream): Move {
  if (busy.length === 0) return { to: 'provision' };
  return { to: 'wait', report: reports.waitingForDependencies(listSome(busy)), betweenAttempts: true };
}

/** The input of a failure that a correction of `secretOutputs` ends too. */
export function withSecretKeys({ spec }: AppDeployment, input = ''): string {
  return `${input}/${digest(spec.secretOutputs)}`;
}

function withoutSecretKeys(app: AppDeployment, past: string): string | undefined {
  const [input] = past.split('/');
  return past === input || past === withSecretKeys(app, input) ? input : undefined;
}

function areClaimed({ status }: AppDeployment, dependencies: Dependency[]): boolean {
  return dependencies.every(({ name }) => status?.dependencies?.includes(name));
}

function isRecorded({ metadata, spec, status = {} }: AppDeployment, dependencies: Dependency[]): boolean {
  return (
    status.checkedGeneration === metadata.generation &&
    (!status.work || status.work.step === 'check') &&
    Boolean(spec.drift) === Boolean(status.drift) &&
    !status.failure &&
    (status.dependencies ?? []).every((claimed) => dependencies.some(({ name }) => name === claimed)) &&
    dependencies.every(({ object }) => !object || hasClaim(object, metadata.name))
  );
}

function awaitDependencies(awaited: string[], { cycle }: Upstream): Move | undefined {
  if (cycle) return { to: 'rest', report: reports.cycle(cycle) };
  return awaited.length > 0 ? { to: 'wait', report: reports.waitingForDependencies(listSome(awaited)) } : undefined;
}

function undoFor(app: AppDeployment): Undo {
  const { spec, status = {} } = app;
  if (!status.owesTeardown || status.appliedInput || status.work?.step === 'plan')
    return { because: 'Nothing ran, so there is nothing to undo' };
  const undo = chooseUndo(app, STEPS.provision, Boolean(status.lastGoodRevision));
  if (undo.step !== 'compensate') return undo;
  if (!hasTeardown(spec)) return noUndo('there is no teardown');
  const mayBeRenamed = operationOf(app) && app.metadata.annotations?.[ANNOTATION.mayReplace];
  return mayBeRenamed ? noUndo('this object may be a dropped application under a new name') : undo;
}
