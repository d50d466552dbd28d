import type { Report } from '../../api/conditions.js';
import { ANNOTATION } from '../../api/labels.js';
import type { Operation } from '../../api/operation.js';
import { isAbandoned, isDeleted, pendingRerun, pendingRetry } from '../../api/requests.js';
import { UNOBSERVED } from '../../api/schema.js';
import type { Progress } from '../../api/progress.js';
import { type StepName, STEPS } from '../../api/steps/operation.js';
import { isCancellableStep } from '../../api/steps/step.js';
import { childrenOf } from '../../plan/operation/children.js';
import { describeExpiry, expiryOf } from '../../plan/operation/expiry.js';
import { identityMarks } from '../../plan/operation/identity.js';
import { marksToRestore } from '../../plan/operation/marks.js';
import { type Facts, type Move, nextMove } from '../../plan/operation/next-move.js';
import { overviewOf } from '../../plan/operation/overview.js';
import * as reports from '../../plan/operation/reports.js';
import { applicationRows } from '../../plan/operation/rows.js';
import { removalWaves } from '../../plan/operation/waves.js';
import type { Driver } from '../driver.js';
import { deleteExpired } from '../expiry.js';
import { due, type Moved, restWith, waiting } from '../progress.js';
import { annotateAll, listMarked, loadLastGood, type OperationOwner, retryChildren } from './children.js';
import { copyLogs } from './logs.js';
import { removeApplications } from './removal.js';
import {
  cancelRuns,
  checkProvision,
  commit,
  endStep,
  forget,
  recordApplications,
  recordApprovers,
  recordStep,
  retryRollback,
  writeAll,
} from './steps.js';
import { adopt } from './takeover.js';

async function gather(owner: OperationOwner): Promise<Facts> {
  return {
    appDeployments: await listMarked(owner),
    expired: (expiryOf(owner.object) ?? Infinity) <= Date.now(),
    lastGood: owner.status.work?.step === 'rollback' ? await loadLastGood(owner) : undefined,
  };
}

async function move(owner: OperationOwner): Moved {
  const { object, status } = owner;
  await owner.guard(identityMarks(object));
  const facts = await gather(owner);
  // Before the overview, which would overwrite the copies that the marks are restored from.
  const lost = marksToRestore(object, facts.appDeployments);
  if (lost.length > 0) return writeAll(owner, lost);
  const next = nextMove(object, facts);
  if (next.to === 'rest' && next.report.reason !== 'Suspended' && status.work)
    endStep(owner, status.work.step === 'prune' && next.report.state === 'ready' ? 'They are gone' : undefined);
  if (next.to === 'rest' && next.report.state === 'ready') delete status.failure;
  const children = childrenOf(object, facts.appDeployments);
  Object.assign(status, overviewOf(object, children));
  recordApprovers(owner, children);
  // An application that was still running when the undo began can fail too.
  if (status.work?.step === 'compensate') await copyLogs(owner, children);
  return make(owner, next, facts);
}

async function make(owner: OperationOwner, next: Move, facts: Facts): Moved {
  const { object, status } = owner;
  switch (next.to) {
    case 'rest':
      return restWith(owner, next.report);
    case 'wait':
      return waiting(owner, next.report);
    case 'begin':
      return next.step === 'provision' ? checkProvision(owner, facts.appDeployments) : due(owner, STEPS[next.step]);
    case 'write':
      return writeAll(owner, next.writes);
    case 'delete':
      return removeApplications(owner, childrenOf(object, facts.appDeployments), next.children);
    case 'commit':
      await commit(owner);
      return undefined;
    case 'giveUp':
      status.failure = { ...next.failure, undo: next.undo.because };
      await copyLogs(owner, childrenOf(object, facts.appDeployments));
      if (next.undo.step) recordStep(owner, next.undo.step);
      else endStep(owner);
      return undefined;
    case 'cancel':
      await cancelRuns(owner, next.children);
      return waiting(owner, next.report);
    case 'retry':
      return retryRollback(owner, childrenOf(object, facts.appDeployments), next.names);
    case 'endUndo':
      if (status.failure) status.failure.undo = next.outcome;
      endStep(owner, next.outcome);
      return undefined;
    case 'forget':
      await forget(owner);
      return undefined;
    case 'release':
      if (status.work?.step === 'teardown') endStep(owner, 'Its applications are gone');
      return due(owner, STEPS.release);
  }
}

async function beginStep(owner: OperationOwner, step: StepName): Promise<Progress | void> {
  if (step === 'delete') return deleteExpired(owner, describeExpiry(owner.object));
  if (step === 'provision') await recordApplications(owner);
  recordStep(owner, step);
  delete owner.status.failure;
}

async function isCancellable(owner: OperationOwner): Promise<boolean> {
  const next = nextMove(owner.object, await gather(owner));
  if (next.to === 'rest' || next.to === 'release' || isAbandoned(owner.object)) return false;
  return isDeleted(owner.object) || isCancellableStep(STEPS, next.to === 'begin' ? next.step : owner.status.work?.step);
}

/** Before the retry is recorded as handled, so that no crash can lose it. */
async function passRetryOn(owner: OperationOwner): Promise<void> {
  const asked = pendingRetry(owner.object);
  if (asked === undefined) return;
  await retryChildren(owner, childrenOf(owner.object, await listMarked(owner)), `operation/${asked}`);
}

/** In the order of the applications, so that each waits for its dependencies to have run again. */
async function passRerunOn(owner: OperationOwner): Promise<void> {
  const asked = pendingRerun(owner.object);
  if (asked === undefined) return;
  const children = removalWaves(childrenOf(owner.object, await listMarked(owner)))
    .flat()
    .reverse();
  await annotateAll(
    owner,
    children.flatMap(({ present }) => present ?? []),
    { [ANNOTATION.rerun]: `operation/${asked}` },
  );
  owner.status.handledRerun = asked;
  owner.status.observedGeneration = UNOBSERVED;
}

async function release(owner: OperationOwner): Promise<Report> {
  const report = reports.deleted(owner.object);
  delete owner.status.work;
  await owner.report(report);
  return report;
}

export const operationDriver: Driver<Operation> = {
  async adopt(owner) {
    await adopt(owner);
    await passRetryOn(owner);
    await passRerunOn(owner);
  },
  move,
  isCancellable,
  beginStep,
  rows: applicationRows,
  working: reports.working,
  release,
};
