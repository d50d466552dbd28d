import { OPERATION_ANNOTATION, type Provider } from '../../api/provider.js';
import { isDeleted, isSuspended } from '../../api/requests.js';
import { type StepName, STEPS } from '../../api/steps/provider.js';
import { isCancellableStep } from '../../api/steps/step.js';
import { mayHaveRun } from '../../plan/jobs/pods.js';
import { failedInput, hasFailed, isIgnored, isMisplaced, type Move, nextMove } from '../../plan/provider/next-move.js';
import { working } from '../../plan/provider/reports.js';
import { servingReport } from '../../plan/provider/predicate.js';
import { digestsOf, initOrder } from '../../plan/provider/workloads.js';
import { beginUndo, resume } from '../../plan/work.js';
import type { JobDriver } from '../driver.js';
import { due, ended, type Moved, restWith } from '../progress.js';
import { recordSpec } from '../revisions.js';
import { beginRollout, checkInit, rollBack, rollOut } from './install.js';
import { compensate, checkRelocation, release, relocate, stop } from './remove.js';
import { adopt } from './takeover.js';
import { findWebhookSecret, keepUp, type ProviderOwner, readDeployment, revokeInitRights, waitFor } from './upkeep.js';

async function move(owner: ProviderOwner): Moved {
  const { object } = owner;
  // No Job runs here, and whatever follows, init's rights must not wait for it.
  await revokeInitRights(owner);
  if (isIgnored(object)) {
    await owner.save();
    return ended('Ignored', `${OPERATION_ANNOTATION} is ignore`);
  }
  await owner.guard();
  if (object.metadata.annotations?.[OPERATION_ANNOTATION] === 'reconcile')
    await owner.removeAnnotation(OPERATION_ANNOTATION);
  if (!isDeleted(object) && !isSuspended(object)) await findWebhookSecret(owner);
  if (!isMisplaced(object)) await recordSpec(owner);
  return make(owner, nextMove(object));
}

async function make(owner: ProviderOwner, next: Move): Moved {
  switch (next.to) {
    case 'rest':
      return restWith(owner, next.report);
    case 'serve':
      return serve(owner);
    case 'giveUp':
      return void beginUndo(owner.object, next.undo);
    case 'relocate':
      return checkRelocation(owner);
    case 'init':
      return checkInit(owner, providerDriver);
    case 'rollout':
      return rollOut(owner, providerDriver);
    case 'rollback':
      return rollBack(owner);
    case 'compensate':
      return compensate(owner);
    case 'stop':
      return stop(owner);
    case 'release':
      return due(owner, STEPS.release);
  }
}

async function serve(owner: ProviderOwner): Moved {
  const { object, status } = owner;
  delete status.work;
  if (!hasFailed(object)) delete status.failure;
  if (isSuspended(object)) return restWith(owner, servingReport(object, await readDeployment(owner)));
  const { deployment, obstacle } = await keepUp(owner, false);
  if (obstacle) return waitFor(owner, obstacle);
  return nextMove(object).to === 'serve' ? restWith(owner, servingReport(object, deployment)) : undefined;
}

export const providerDriver: JobDriver<Provider> = {
  adopt,
  move,
  release,
  working,
  secretKeys: () => [],
  secretValues: () => Promise.resolve([]),

  isCancellable: ({ object }) => Promise.resolve(isCancellableStep(STEPS, nextMove(object).to)),

  beginJob({ object }) {
    resume(object, 'init', digestsOf(object).init);
    return Promise.resolve(initOrder(object));
  },

  async beginStep(owner, step: StepName) {
    if (step === 'relocate') return relocate(owner);
    if (step === 'rollout' || step === 'rollback') return beginRollout(owner, step);
    resume(owner.object, step).since = new Date().toISOString();
    // From here on there is no version to put back.
    if (step === 'stop') delete owner.status.revision;
  },

  async duringJob(owner) {
    const { object } = owner;
    await owner.guard();
    if (!isIgnored(object) && !isSuspended(object) && !isMisplaced(object)) await keepUp(owner, true);
  },

  jobSucceeded({ status }, work) {
    status.initInput = work.input;
    return Promise.resolve();
  },

  jobFellShort({ status }, _work, pods) {
    // It may have changed what the last init did, so going back to that spec has to run it again.
    if (pods.some(mayHaveRun)) delete status.initInput;
    return Promise.resolve();
  },

  exhausted({ object, status }, work, message) {
    // The failure is of this spec only if the Job was made from it.
    if (work.input === digestsOf(object).init)
      status.failure ??= {
        step: 'init',
        reason: 'InitFailed',
        message,
        logs: work.logs,
        input: failedInput(object, 'init'),
      };
  },
};
