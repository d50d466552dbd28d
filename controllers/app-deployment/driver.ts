import type { AppDeployment } from '../../api/app-deployment.js';
import type { Report } from '../../api/conditions.js';
import { isDeleted } from '../../api/requests.js';
import type { Progress } from '../../api/progress.js';
import { STEPS } from '../../api/steps/app-deployment.js';
import { dropPlanOnRetry } from '../../plan/app-deployment/approval.js';
import { namesFor } from '../../plan/app-deployment/dependencies.js';
import { nextCheckAt } from '../../plan/app-deployment/drift.js';
import { operationOf } from '../../plan/app-deployment/holds.js';
import { applicationLabel } from '../../plan/app-deployment/names.js';
import { NAMED_AT_MOST } from '../../plan/problem.js';
import { isCancellableStep } from '../../api/steps/step.js';
import type { ObjectRef } from '../../api/workflows.js';
import { type Move, nextMove } from '../../plan/app-deployment/next-move.js';
import * as reports from '../../plan/app-deployment/reports.js';
import { acceptRerun } from '../../plan/app-deployment/reruns.js';
import { waitRows } from '../../plan/app-deployment/rows.js';
import { nextSlot, type Queue } from '../../plan/app-deployment/slots.js';
import { hasLostMarks } from '../../plan/app-deployment/takeover.js';
import { hintedUpstream, hintedWait, dueStateDigest } from '../../plan/app-deployment/upstream.js';
import { provisionMarks } from '../../plan/restore.js';
import { beginUndo } from '../../plan/work.js';
import { FreshLookup } from '../../platform/kube/fresh-reads.js';
import type { JobDriver } from '../driver.js';
import { due, type Moved, restWith, waiting } from '../progress.js';
import { type AppOwner, findHolders, keepClaims } from './neighbours.js';
import { followOperation } from './operation.js';
import { removeOutputsSecret } from '../outputs.js';
import { repairObjects } from './repair.js';
import { noticeChangedSources, removeRerunKey } from './reruns.js';
import { exhausted, jobFellShort, jobSucceeded, retryIfSecretIsLost } from './results.js';
import { secretKeys, secretValues } from './secrets.js';
import { removeIdleRoster } from './slots.js';
import {
  beginJob,
  checkDrift,
  checkProvision,
  checkRollback,
  checkTeardown,
  orderUnderWay,
  type Pass,
  proposePlan,
  recheck,
} from './steps.js';
import { adopt } from './takeover.js';

async function move(owner: AppOwner): Moved {
  const { object: app, status } = owner;
  if (!isDeleted(app)) await noticeChangedSources(owner);
  status.slot = nextSlot(app);
  const lookup = new FreshLookup(owner);
  const { next, queue } = await decide(owner, lookup);
  const pass: Pass = { owner, driver: appDeploymentDriver, lookup, queue };
  const progress = await make(pass, next);
  if (progress && status.slot && !pass.wantsSlot) {
    delete status.slot;
    await owner.save();
  }
  return progress;
}

async function isCancellable(owner: AppOwner): Promise<boolean> {
  const { to } = (await decide(owner, new FreshLookup(owner))).next;
  return to === 'wait' || isCancellableStep(STEPS, to);
}

async function decide(owner: AppOwner, lookup: FreshLookup<AppDeployment>): Promise<{ next: Move; queue?: Queue }> {
  const holders = isDeleted(owner.object) ? await findHolders(owner) : [];
  const { object: app, hint } = owner;
  const subject = hint && (await lookup.evaluate((known) => dueStateDigest(app, known)));
  const hinted = subject ? hintedUpstream(hint, subject, Date.now()) : undefined;
  const next = await lookup.evaluate((known) => nextMove(app, known, holders, hinted && (() => hinted)));
  return { next, queue: hinted?.queue ?? hintedWait(app, hint, subject) };
}

async function isCheckDue({ owner, lookup }: Pass, { state }: Report): Promise<boolean> {
  const time = state === 'ready' ? await lookup.evaluate((known) => nextCheckAt(owner.object, known)) : undefined;
  return time !== undefined && time <= Date.now();
}

async function awaitApproval(pass: Pass): Moved {
  const { owner } = pass;
  const plan = await proposePlan(pass);
  if (!plan || 'state' in plan) return plan;
  delete owner.status.work;
  const report = reports.awaitingApproval(owner.object, plan);
  return standBy(owner, report, async () => ({ ...(await waiting(owner, report)), isWatched: true }));
}

async function make(pass: Pass, move: Move): Moved {
  const { owner } = pass;
  const broken = ['rest', 'wait', 'approval'].includes(move.to) ? await repairObjects(owner) : undefined;
  switch (move.to) {
    case 'rest':
      if (broken) {
        const isReady = move.report.state === 'ready';
        const report = isReady ? reports.working(owner.object, broken.message, 'ObjectConflict') : move.report;
        return standBy(owner, report, () => waiting(owner, report, broken.lookAgainMs));
      }
      if (await isCheckDue(pass, move.report)) return checkDrift(pass);
      return standBy(owner, move.report, () => restWith(owner, move.report));
    case 'wait':
      if (move.betweenAttempts) return waiting(owner, move.report);
      return standBy(owner, move.report, () => waiting(owner, move.report));
    case 'giveUp':
      delete owner.status.plan;
      return void beginUndo(owner.object, move.undo);
    case 'recheck':
      return recheck(pass);
    case 'approval':
      return awaitApproval(pass);
    case 'plan':
    case 'provision':
      return checkProvision(pass, move.to);
    case 'rollback':
      return checkRollback(pass);
    case 'compensate':
    case 'teardown':
      return checkTeardown(pass, move.to);
    case 'release':
      return due(owner, STEPS.release);
  }
}

/** While nothing runs, no step is under way unless it is only suspended, and only what is provisioned holds a claim. */
async function standBy(owner: AppOwner, { reason }: Report, report: () => Promise<Progress>): Promise<Progress> {
  const { status } = owner;
  if (reason !== 'Suspended') delete status.work;
  if (reason !== 'Suspended' && reason !== 'AwaitingApproval') delete status.plan;
  await owner.guard();
  return keepClaims(owner, status.owesTeardown ? (status.dependencies ?? []) : [], report);
}

async function release(owner: AppOwner): Promise<Report> {
  const { object, status } = owner;
  const report = reports.deleted(object);
  status.work = status.slot = status.plan = undefined;
  await keepClaims(owner, [], () => owner.report(report));
  // What is abandoned or retained lives on, and this may be the only copy of its password.
  if (report.reason === 'TornDown') await removeOutputsSecret(owner);
  await removeRerunKey(owner);
  await removeIdleRoster(owner);
  return report;
}

function related(app: AppDeployment): ObjectRef[] {
  const { kind, metadata, spec, status } = app;
  const { namespace } = metadata;
  const operation = operationOf(app);
  const needed = (spec.dependencies ?? []).slice(0, NAMED_AT_MOST).map((application): ObjectRef => {
    const names = namesFor(application, spec);
    const name = names.find((one) => status?.dependencies?.includes(one)) ?? names[0] ?? application;
    const label = operation && applicationLabel(namespace, { operation: operation.name, application });
    return { kind, namespace, name, label };
  });
  return [...(operation ? [{ kind: operation.kind, namespace, name: operation.name }] : []), ...needed];
}

export const appDeploymentDriver: JobDriver<AppDeployment> = {
  async adopt(owner) {
    await followOperation(owner);
    await adopt(owner);
    if (hasLostMarks(owner.object)) await owner.guard(provisionMarks(owner.object));
    await retryIfSecretIsLost(owner);
    dropPlanOnRetry(owner.object);
    acceptRerun(owner.object);
  },
  move,
  isCancellable,
  beginJob,
  orderUnderWay,
  related,
  rows: waitRows,
  jobSucceeded,
  jobFellShort,
  exhausted,
  working: reports.working,
  secretKeys,
  secretValues,
  release,
};
