// The steps that bring a provider up: init, then a rollout, which is rolled back if it misses its deadline.
import { leadingCondition } from '../../api/conditions.js';
import { contentName } from '../../api/names.js';
import { deployments } from '../../api/objects.js';
import type { Provider } from '../../api/provider.js';
import type { KeptLog, Work } from '../../api/schema.js';
import { STEPS } from '../../api/steps/provider.js';
import type { Refusal } from '../../plan/jobs/refusal.js';
import { failedInput } from '../../plan/provider/next-move.js';
import { working } from '../../plan/provider/reports.js';
import { digestsOf, initOrder, inTermsOfSpec, type Version, versionOf } from '../../plan/provider/workloads.js';
import { lackOf } from '../../plan/jobs/refusal.js';
import { isQueued, isRolledOut } from '../../plan/rollout.js';
import { finishStep, finishUndo, resume, timeLeftMs } from '../../plan/work.js';
import { whyUnavailable } from '../deployments.js';
import type { JobDriver } from '../driver.js';
import { awaitBackoff, awaitEarlierJobs, dryRun, refusalOf, waitForCluster } from '../jobs/preflight.js';
import { due, type Moved, waiting } from '../progress.js';
import { loadRevision, saveRevision } from '../revisions.js';
import { keepUp, type ProviderOwner, readDeployment, waitFor } from './upkeep.js';

export async function checkInit(owner: ProviderOwner, driver: JobDriver<Provider>): Moved {
  const { object, status } = owner;
  if (status.work?.step !== 'init' || status.work.input !== digestsOf(object).init) delete status.work;
  delete status.failure;
  const { obstacle } = await keepUp(owner, false);
  if (obstacle) return waitFor(owner, obstacle);
  const backoff = await awaitBackoff(owner, driver);
  if (backoff) return backoff;

  // The Deployment too, so that nothing is initialised that could not then run.
  const refusal = (await dryRun(owner, () => [initOrder(object)])) ?? (await dryRunDeployment(owner));
  if (refusal) return refuse(owner, driver, refusal);
  const earlier = await awaitEarlierJobs(owner, driver);
  if (earlier) return earlier;
  const rights = status.settings?.clusterRole ? await keepUp(owner, true) : {};
  return rights.obstacle ? waitFor(owner, rights.obstacle) : due(owner, STEPS.init);
}

function dryRunDeployment(owner: ProviderOwner): Promise<Refusal | undefined> {
  const manifest = {
    metadata: owner.beside(contentName(owner.ref, 'dry-run')),
    spec: versionOf(owner.object).deployment,
  };
  return refusalOf(owner, deployments, manifest, 'Deployment.spec');
}

async function refuse(owner: ProviderOwner, driver: JobDriver<Provider>, refusal: Refusal): Moved {
  const { object, status } = owner;
  const message = inTermsOfSpec(refusal.message);
  if (refusal.verdict !== 'invalid') return waitForCluster(owner, driver, { ...refusal, message });
  const input = failedInput(object, 'rollout');
  status.failure = { step: 'rollout', reason: 'InvalidSpec', message, input, generation: object.metadata.generation };
  // A rollout that this edit has cut short is undone like any that failed.
  resume(object, 'rollout');
  return undefined;
}

export async function rollOut(owner: ProviderOwner, driver: JobDriver<Provider>): Moved {
  const { object, status } = owner;
  const { work } = status;
  if (work?.step !== 'rollout' || work.input !== digestsOf(object).run || !work.since) {
    delete status.failure;
    const { obstacle } = await keepUp(owner, false);
    if (obstacle && status.revision === status.lastGoodRevision) return waitFor(owner, obstacle);
    const refusal = await dryRunDeployment(owner);
    return refusal ? refuse(owner, driver, refusal) : due(owner, STEPS.rollout);
  }
  const look = await lookAtRollout(owner, work);
  if (status.work !== work) return undefined;
  if (look.available) {
    const version = await loadRevision<Version>(owner, status.revision);
    status.serving = { image: object.spec.image, generation: version?.generation };
    status.lastGoodRevision = status.revision;
    status.appliedInput = work.input;
    finishStep(status, `${object.spec.image} is available`);
    return undefined;
  }
  if (!look.late) {
    const report = working(object, `Rolling out ${object.spec.image}${look.why}`, look.reason);
    return waiting(owner, report, look.lookAgainMs);
  }
  const message = `The rollout of ${object.spec.image} was not available after ${object.spec.timeout}${look.why}`;
  status.failure = {
    step: 'rollout',
    reason: 'RolloutFailed',
    message,
    logs: look.logs,
    input: failedInput(object, 'rollout'),
  };
  return undefined;
}

export async function rollBack(owner: ProviderOwner): Moved {
  const { object, status } = owner;
  if (!status.work?.since) {
    if (await loadRevision(owner, status.lastGoodRevision)) return due(owner, STEPS.rollback);
    status.lastGoodRevision = status.serving = undefined;
    status.inherited = true;
    return undefined;
  }
  const look = await lookAtRollout(owner, status.work);
  if (!look.available && status.revision) {
    const report = working(
      object,
      `Rolling back to ${status.serving?.image}${look.why}`,
      look.late ? 'UndoFailed' : look.reason,
    );
    return waiting(owner, report, look.lookAgainMs);
  }
  finishUndo(status, 'It was rolled back');
  return undefined;
}

interface RolloutLook {
  available: boolean;
  late: boolean;
  /** Empty, or a colon and the cause. */
  why: string;
  reason?: 'WaitingForCluster' | 'PodBlocked';
  logs?: KeptLog[];
  /** Until its deadline. */
  lookAgainMs?: number;
}

async function lookAtRollout(owner: ProviderOwner, work: Work): Promise<RolloutLook> {
  const { deployment, obstacle } = await keepUp(owner, false);
  const queued = isQueued(deployment) || lackOf(obstacle?.message) !== undefined;
  // The deadline starts over when a wait for the cluster ends.
  if (!queued && leadingCondition(owner.object)?.reason === 'WaitingForCluster') work.since = new Date().toISOString();
  const left = queued ? Infinity : timeLeftMs(work.since, owner.object.spec.timeout, Date.now());
  const available = isRolledOut(deployment);
  const failed = left <= 0 && work.step === 'rollout' ? { step: work.step, part: 'run' } : undefined;
  const { why = obstacle?.message, logs } =
    deployment && !available && !obstacle ? await whyUnavailable(owner, deployment, failed) : {};
  const lookAgainMs = left > 0 && !queued ? left : undefined;
  const reason = queued ? 'WaitingForCluster' : why ? 'PodBlocked' : undefined;
  return { available, late: left <= 0, why: why ? `: ${why}` : '', reason, logs, lookAgainMs };
}

/** Records which version is to run. The next look applies it. */
export async function beginRollout(owner: ProviderOwner, step: 'rollout' | 'rollback'): Promise<void> {
  const { object, status } = owner;
  if (step === 'rollout') {
    const version = versionOf(object, (await readDeployment(owner))?.spec?.selector);
    status.revision = await saveRevision(owner, { ...version, generation: object.metadata.generation });
  } else {
    status.revision = status.lastGoodRevision;
  }
  resume(object, step, step === 'rollout' ? digestsOf(object).run : undefined).since = new Date().toISOString();
}
