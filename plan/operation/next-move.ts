// The whole decision of what an Operation needs next.
import type { AppDeployment } from '../../api/app-deployment.js';
import { findCondition, type Report } from '../../api/conditions.js';
import { ANNOTATION } from '../../api/labels.js';
import type { Application, Operation } from '../../api/operation.js';
import { isAbandoned, isDeleted, isSuspended } from '../../api/requests.js';
import type { Failure } from '../../api/schema.js';
import type { StepName } from '../../api/steps/operation.js';
import type { Undo } from '../undo.js';
import { isRestored } from '../restore.js';
import { isUndo } from '../../api/steps/step.js';
import { failureStands } from '../work.js';
import { findFault, inputOf } from './applications.js';
import { type Children, childrenOf, predecessorsOf } from './children.js';
import { refusalToRemove, retentions } from './deletion-policy.js';
import { renames } from './renames.js';
import * as reports from './reports.js';
import { survey } from './survey.js';
import { undoFor, withoutSpared } from './undo.js';
import { planWaves, removalWaves } from './waves.js';
import { changesAnything, isRemovalCancelled, isUndone, lastWrite, undoMarks, upkeep, type Write } from './writes.js';

export type Move =
  /** Nothing is due until someone changes something. */
  | { to: 'rest'; report: Report }
  /** Nothing is due until an AppDeployment changes. */
  | { to: 'wait'; report: Report }
  | { to: 'begin'; step: StepName }
  | { to: 'write'; writes: Write[] }
  /** They are deleted together. Each waits for its own dependants, which makes the order. */
  | { to: 'delete'; children: AppDeployment[] }
  /** All applications are Ready, and become the last good set. */
  | { to: 'commit' }
  | { to: 'giveUp'; failure: Failure; undo: Undo }
  /** The Operation's run was cancelled, and so are theirs. */
  | { to: 'cancel'; children: AppDeployment[]; report: Report }
  /** They have failed to go back to the last good set. */
  | { to: 'retry'; names: string[] }
  | { to: 'endUndo'; outcome: string }
  /** Expiry has removed everything, so the next provision is a first one. */
  | { to: 'forget' }
  | { to: 'release' };

export interface Facts {
  /** At least those that carry the Operation's marks. */
  appDeployments: AppDeployment[];
  expired: boolean;
  /** Needed only during a rollback. */
  lastGood?: Application[];
}

interface Scene extends Facts {
  operation: Operation;
  children: Children;
}

export function nextMove(operation: Operation, facts: Facts): Move {
  const children = childrenOf(operation, facts.appDeployments);
  const scene = { ...facts, operation, children };
  if (isAbandoned(operation)) return abandon(scene);
  const writes = upkeep(operation, children);
  if (writes.length > 0) return { to: 'write', writes };
  const move = isDeleted(operation) ? teardown(scene) : (expire(scene) ?? undo(scene) ?? provision(scene));
  return isSuspended(operation) && move.to !== 'rest' ? { to: 'rest', report: reports.suspended(operation) } : move;
}

function abandon(scene: Scene): Move {
  const annotations = { [ANNOTATION.abandon]: 'true' };
  const writes = [...scene.children]
    .map(([name, present]) => ({ name, present, annotations }))
    .filter((write) => changesAnything(scene.operation, write));
  return writes.length > 0 ? { to: 'write', writes } : (remove(scene, 'teardown', scene.children) ?? { to: 'release' });
}

function teardown(scene: Scene): Move {
  const { operation, children } = scene;
  const failure = operation.status?.failure;
  if (failure && isRemovalCancelled(operation)) return { to: 'rest', report: reports.failed(operation, failure) };
  return refuse(scene, children, 'It has been deleted') ?? remove(scene, 'teardown', children) ?? { to: 'release' };
}

function refuse({ operation }: Scene, leaving: Children, cause: string, advice?: string): Move | undefined {
  const report = refusalToRemove(operation, leaving, cause, advice);
  return report && { to: 'rest', report };
}

/** Undefined once they are gone. */
function remove({ operation, children }: Scene, step: StepName, leaving: Children): Move | undefined {
  if (leaving.size === 0) return undefined;
  if (operation.status?.work?.step !== step) return { to: 'begin', step };
  const retained = retentions(leaving);
  if (retained.length > 0) return { to: 'write', writes: retained };
  const live = removalWaves(leaving)
    .flat()
    .flatMap(({ name, present }) => (present && !isDeleted(present) ? [{ name, present }] : []));
  const writes = live.map(({ name, present }) => lastWrite(operation, name, present)).filter(({ spec }) => spec);
  if (writes.length > 0) return { to: 'write', writes };
  if (live.length > 0) return { to: 'delete', children: live.map(({ present }) => present) };
  return { to: 'wait', report: reports.removing(operation, children, leaving) };
}

/** Once it has begun it goes to its end, also if the Operation is extended meanwhile. */
function expire(scene: Scene): Move | undefined {
  const { operation, children, expired } = scene;
  const { work, failure, appliedInput, inherited } = operation.status ?? {};
  if (!expired && work?.step !== 'expire') return undefined;
  const refusal = refuse(scene, children, 'It has expired');
  if (refusal) return refusal;
  if (expired && operation.spec.onExpiry === 'Delete') return { to: 'begin', step: 'delete' };
  const remembers = [work, failure, appliedInput, inherited].some(Boolean);
  return (
    remove(scene, 'expire', children) ??
    (remembers ? { to: 'forget' } : { to: 'rest', report: reports.expired(operation) })
  );
}

function undo(scene: Scene): Move | undefined {
  const { operation, children } = scene;
  const work = operation.status?.work;
  if (!work || !isUndo(work.step)) return undefined;
  if (operation.spec.onFailure === 'Keep')
    return { to: 'endUndo', outcome: 'The undo was stopped, because onFailure is Keep' };
  if (work.step === 'rollback') {
    const superseded = work.input !== inputOf(operation) && !findFault(operation);
    return superseded ? undefined : rollBack(scene);
  }
  const outcome = reports.undone('what had been provisioned was torn down', children);
  return remove(scene, 'compensate', withoutSpared(operation, children)) ?? { to: 'endUndo', outcome };
}

function rollBack(scene: Scene): Move {
  const { operation, children, appDeployments, lastGood } = scene;
  if (!lastGood) {
    return {
      to: 'endUndo',
      outcome: `It was not undone, because the revision ${operation.status?.lastGoodRevision} is gone`,
    };
  }
  const renamed = renames(children, lastGood);
  const marks = renamed.length > 0 ? renamed : undoMarks(operation, children, lastGood);
  if (marks.length > 0) return { to: 'write', writes: marks };
  const { writes, busy, failed, done, dropped } = survey(planWaves(operation, appDeployments, lastGood), children, {
    // A rerun that waits for approval, or that has failed, is no part of the change that is undone.
    isBesideThePoint: (child) => Boolean(child.status?.rerun) && !isUndone(child),
  });
  if (writes.length > 0) return { to: 'write', writes };
  if (failed.length > 0) return { to: 'retry', names: failed };
  if (!done) return { to: 'wait', report: reports.underWay(operation, children, busy) };
  const outcome = reports.undone('the last good applications are back', dropped);
  return remove(scene, 'rollback', withoutSpared(operation, dropped)) ?? { to: 'endUndo', outcome };
}

function provision(scene: Scene): Move {
  const { operation, appDeployments } = scene;
  const { work, failure } = operation.status ?? {};
  const fault = findFault(operation);
  if (fault) return { to: 'rest', report: reports.failed(operation, fault) };
  if (failure && failureStands(operation, (past) => past === inputOf(operation))) {
    return work?.step === 'provision'
      ? stop(scene, failure)
      : { to: 'rest', report: reports.failed(operation, failure) };
  }
  const predecessors = predecessorsOf(operation, appDeployments);
  if (predecessors.length > 0) return { to: 'wait', report: reports.behind(predecessors) };
  const writes = renames(scene.children, operation.spec.applications);
  return writes.length > 0 ? { to: 'write', writes } : converge(scene);
}

/** The undo waits for the cancellations, so that none can land on a teardown instead. */
function stop({ operation, children }: Scene, failure: Failure): Move {
  const provisions = (child: AppDeployment): boolean =>
    !isDeleted(child) &&
    child.status?.work?.step === 'provision' &&
    !child.status.failure &&
    Boolean(findCondition(child, 'Reconciling'));
  const running = failure.reason === 'Cancelled' ? [...children.values()].filter(provisions) : [];
  if (running.length === 0) return { to: 'giveUp', failure, undo: undoFor(operation, []) };
  return {
    to: 'cancel',
    children: running,
    report: reports.working(operation, 'Stopping its applications', 'Stopping'),
  };
}

function converge(scene: Scene): Move {
  const { operation, children, appDeployments } = scene;
  const { work, appliedInput } = operation.status ?? {};
  const input = inputOf(operation);
  // What a restored Operation once provisioned is torn down only if it has an AppDeployment again.
  const restoring = isRestored(operation) && !appliedInput;
  const { writes, busy, failed, failing, done, dropped } = survey(planWaves(operation, appDeployments), children, {
    allAtOnce: restoring,
  });
  const refusal = refuse(scene, dropped, 'The spec drops an application', '. To rename it, use previousNames');
  if (refusal) return refusal;
  if (done && appliedInput === input && work?.step !== 'provision') {
    return remove(scene, 'prune', dropped) ?? { to: 'rest', report: reports.ready(operation, children) };
  }

  const undo = undoFor(operation, failed);
  const failure = failed.length > 0 ? reports.failureOf(children, failed, input, !undo.step) : undefined;
  // A failure that is not undone is not recorded either, so the Operation goes on as soon as the application recovers.
  if (failure && !undo.step && writes.length + busy.length === 0) {
    return { to: 'rest', report: reports.failed(operation, { ...failure, undo: undo.because }) };
  }
  if (!isProvisioning(operation, input)) return { to: 'begin', step: 'provision' };
  if (failure && undo.step) return { to: 'giveUp', failure, undo };
  if (writes.length > 0 && !(failing && undo.step)) return { to: 'write', writes };
  return done ? { to: 'commit' } : { to: 'wait', report: reports.underWay(operation, children, [...failed, ...busy]) };
}

function isProvisioning({ status }: Operation, input: string): boolean {
  return status?.work?.step === 'provision' && status.work.input === input;
}
