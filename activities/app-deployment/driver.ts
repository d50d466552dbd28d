import type { AppDeployment } from '../../api/app-deployment.js';
import type { Report } from '../../api/conditions.js';
import { isAbandoned, isDeleted } from '../../api/requests.js';
import type { Progress } from '../../api/workflows.js';
import { isUndo, type Move, nextMove } from '../../plan/app-deployment/next-move.js';
import * as reports from '../../plan/app-deployment/reports.js';
import { workflowFor } from '../../plan/app-deployment/schedule.js';
import { newWork } from '../../plan/work.js';
import type { Driver } from '../driver.js';
import { due, endedWith, lookAgain, waiting } from '../progress.js';
import { type AppOwner, findHolders, FreshLookup, keepClaims } from './neighbours.js';
import { removeOutputsSecret } from './outputs.js';
import { exhausted, jobFellShort, jobSucceeded, secretKeys } from './results.js';
import { begin, checkProvision, checkRollback, checkTeardown, type Pass, recheck } from './steps.js';
import { adopt } from './takeover.js';

const MOVES_PER_LOOK = 5;

async function advance(owner: AppOwner): Promise<Progress> {
  const { work } = owner.status;
  if (work?.job && !isAbandoned(owner.object)) {
    await owner.guard();
    await owner.save();
    return { state: 'running', step: work.step, job: work.job.name, lookAgainMs: 0 };
  }
  const pass = { owner, driver: appDeploymentDriver, lookup: new FreshLookup(owner) };
  for (let moves = 0; moves < MOVES_PER_LOOK; moves++) {
    const progress = await make(pass, await decide(owner, pass.lookup));
    if (progress) return progress;
  }
  await owner.save();
  return lookAgain();
}

async function decide(owner: AppOwner, lookup: FreshLookup): Promise<Move> {
  const holders = isDeleted(owner.object) ? await findHolders(owner) : [];
  return lookup.evaluate((known) => nextMove(owner.object, known, holders));
}

async function make(pass: Pass, move: Move): Promise<Progress | undefined> {
  const { owner } = pass;
  switch (move.to) {
    case 'rest':
      return standBy(owner, move.report, async () => {
        await owner.report(move.report);
        return endedWith(move.report);
      });
    case 'wait':
      return standBy(owner, move.report, () => waiting(owner, move.report));
    case 'giveUp':
      owner.status.work = move.undo && newWork(owner.object, move.undo);
      if (owner.status.failure) owner.status.failure.undo = move.undo ? undefined : reports.notUndone(owner.object);
      return undefined;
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
      return due(owner, 'release');
  }
}

/** While nothing runs, no step is under way unless it is only suspended, and only what is provisioned holds a claim. */
async function standBy(owner: AppOwner, { reason }: Report, report: () => Promise<Progress>): Promise<Progress> {
  const { status } = owner;
  if (reason !== 'Suspended') delete status.work;
  await owner.guard();
  return keepClaims(owner, status.owesTeardown ? (status.dependencies ?? []) : [], report);
}

/** An undo cannot be cancelled. A provision is stopped and counts as failed; a teardown is stopped and waits. */
async function cancel(owner: AppOwner): Promise<void> {
  const { object, status } = owner;
  if (isUndo(status.work?.step) && !(isDeleted(object) && !status.work?.job)) return;
  if (status.work?.job) {
    status.work.job.stopped ??= { reason: 'Cancelled', message: 'the run was cancelled' };
  } else if (['rest', 'recheck', 'giveUp', 'release'].includes((await decide(owner, new FreshLookup(owner))).to)) {
    return;
  }
  const step = workflowFor(object);
  const message = `The ${step} was cancelled in Temporal. An edit or a new windlass.dev/retry starts it again`;
  status.failure = { step, reason: 'Cancelled', message, generation: object.metadata.generation };
}

async function release(owner: AppOwner): Promise<Report> {
  const { object, status } = owner;
  const report = isAbandoned(object)
    ? reports.deleted(
        'Abandoned',
        'Let go without teardown, as windlass.dev/abandon asks. What was provisioned remains',
      )
    : reports.deleted('TornDown', status.jobCounts?.teardown ? 'Torn down' : 'There was nothing to tear down');
  delete status.work;
  await keepClaims(owner, [], () => owner.report(report));
  await removeOutputsSecret(owner);
  return report;
}

export const appDeploymentDriver: Driver<AppDeployment> = {
  workflowFor,
  adopt,
  cancel,
  advance,
  begin,
  attempts: ({ spec }, step) => (step === 'provision' ? spec.retry.attempts : undefined),
  jobSucceeded,
  jobFellShort,
  exhausted,
  working: reports.working,
  secretKeys,
  release,
};
