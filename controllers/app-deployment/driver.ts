import type { AppDeployment } from '../../api/app-deployment.js';
import type { Report } from '../../api/conditions.js';
import { isAbandoned, isDeleted } from '../../api/requests.js';
import type { Progress } from '../../api/progress.js';
import { STEPS } from '../../api/steps/app-deployment.js';
import { namesFor } from '../../plan/app-deployment/dependencies.js';
import { operationOf } from '../../plan/app-deployment/holds.js';
import { applicationLabel } from '../../plan/app-deployment/names.js';
import { NAMED_AT_MOST } from '../../plan/problem.js';
import { isCancellableStep } from '../../api/steps/step.js';
import type { ObjectRef } from '../../api/workflows.js';
import { type Move, nextMove } from '../../plan/app-deployment/next-move.js';
import * as reports from '../../plan/app-deployment/reports.js';
import { hasLostMarks } from '../../plan/app-deployment/takeover.js';
import { hintedUpstream, dueStateDigest } from '../../plan/app-deployment/upstream.js';
import { provisionMarks } from '../../plan/restore.js';
import { beginUndo } from '../../plan/work.js';
import { FreshLookup } from '../../platform/kube/fresh-reads.js';
import type { JobDriver } from '../driver.js';
import { due, type Moved, restWith, waiting } from '../progress.js';
import { type AppOwner, findHolders, keepClaims } from './neighbours.js';
import { followOperation } from './operation.js';
import { removeOutputsSecret } from './outputs.js';
import { exhausted, jobFellShort, jobSucceeded, retryIfSecretIsLost, secretKeys, secretValues } from './results.js';
import { beginJob, checkProvision, checkRollback, checkTeardown, type Pass, recheck } from './steps.js';
import { adopt } from './takeover.js';

async function move(owner: AppOwner): Moved {
  const lookup = new FreshLookup(owner);
  return make({ owner, driver: appDeploymentDriver, lookup }, await decide(owner, lookup));
}

async function isCancellable(owner: AppOwner): Promise<boolean> {
  const { to } = await decide(owner, new FreshLookup(owner));
  return to === 'wait' || isCancellableStep(STEPS, to);
}

async function decide(owner: AppOwner, lookup: FreshLookup<AppDeployment>): Promise<Move> {
  const holders = isDeleted(owner.object) ? await findHolders(owner) : [];
  const { object: app, hint } = owner;
  const subject = hint && (await lookup.evaluate((known) => dueStateDigest(app, known)));
  const hinted = subject ? hintedUpstream(hint, subject, Date.now()) : undefined;
  return lookup.evaluate((known) => nextMove(app, known, holders, hinted && (() => hinted)));
}

async function make(pass: Pass, move: Move): Moved {
  const { owner } = pass;
  switch (move.to) {
    case 'rest':
      return standBy(owner, move.report, () => restWith(owner, move.report));
    case 'wait':
      if (move.betweenAttempts) return waiting(owner, move.report);
      return standBy(owner, move.report, () => waiting(owner, move.report));
    case 'giveUp':
      return void beginUndo(owner.object, move.undo);
    case 'recheck':
      return recheck(pass);
    case 'provision':
      return checkProvision(pass);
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
  await owner.guard();
  return keepClaims(owner, status.owesTeardown ? (status.dependencies ?? []) : [], report);
}

async function release(owner: AppOwner): Promise<Report> {
  const { object, status } = owner;
  const report = reports.deleted(object);
  delete status.work;
  await keepClaims(owner, [], () => owner.report(report));
  // What is abandoned lives on, and this may be the only copy of its password.
  if (!isAbandoned(object)) await removeOutputsSecret(owner);
  return report;
}

function related(app: AppDeployment): ObjectRef[] {
  const { kind, metadata, spec, status } = app;
  const { namespace } = metadata;
  const operation = operationOf(app);
  const needed = (spec.dependencies ?? []).slice(0, NAMED_AT_MOST).map((application): ObjectRef => {
    const names = namesFor(application, spec.opId);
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
  },
  move,
  isCancellable,
  beginJob,
  related,
  jobSucceeded,
  jobFellShort,
  exhausted,
  working: reports.working,
  secretKeys,
  secretValues,
  release,
};
