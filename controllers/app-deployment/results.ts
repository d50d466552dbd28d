// What the end of an attempt means for an AppDeployment.
import type { Pod } from '../../api/objects.js';
import { pendingRetry } from '../../api/requests.js';
import type { Work } from '../../api/schema.js';
import { concealSecrets } from '../../plan/app-deployment/concealment.js';
import { withoutOperationId } from '../../plan/app-deployment/names.js';
import { withSecretKeys } from '../../plan/app-deployment/next-move.js';
import {
  type Outputs,
  type Sorted,
  mergeOutputs,
  missingSecret,
  outputsOf,
  salvage,
  salvageOutputs,
  splitSecrets,
} from '../../plan/app-deployment/outputs.js';
import { redact } from '../../plan/redaction.js';
import { inOrder, mayHaveRun } from '../../plan/jobs/pods.js';
import { attempt, listSome, Problem, problemOf } from '../../plan/problem.js';
import { endAttempt } from '../../plan/work.js';
import type { OtherResult } from '../driver.js';
import { keepJobLog } from '../jobs/logs.js';
import { readSecretsOf } from '../pod-logs.js';
import type { AppOwner } from './neighbours.js';
import { publish, readPublished } from '../outputs.js';
import { checked, checkFailed, planned, restartChecks } from './plans.js';
import { declaredSecrets, secretKeys, secretValues } from './secrets.js';

type Result = OtherResult & { pods: Pod[] };

export async function jobSucceeded(owner: AppOwner, work: Work, pods: Pod[], other?: OtherResult): Promise<void> {
  const lastPod = inOrder(pods).at(-1);
  const result = { pods, title: `Job ${work.job?.name}`, outputs: () => lastPod && outputsOf(lastPod), ...other };
  if (work.step === 'provision') return provisioned(owner, work, result);
  if (work.step === 'plan') return planned(owner, work, pods);
  if (work.step === 'check') return checked(owner, work, pods);
  if (work.step === 'rollback') return rolledBack(owner, work, result);
  const { status } = owner;
  const blind = status.failure?.reason === 'InvalidOutputs' && !status.outputs && !status.secretOutputs;
  status.owesTeardown = false;
  delete status.appliedInput;
  await publish(owner, mergeOutputs([]));
  if (!status.failure) return;
  const teardown = `teardown ${work.job?.type ?? 'Job'}`;
  if (work.job?.type === 'manifests') status.failure.undo = 'It was undone by deleting the objects';
  else if (blind) status.failure.undo = `The ${teardown} ran without outputs, so check that nothing remains`;
  else status.failure.undo = `It was undone by the ${teardown}`;
}

async function provisioned(owner: AppOwner, work: Work, result: Result): Promise<void> {
  const { pods, title } = result;
  const { status, object } = owner;
  status.owesTeardown = true;
  delete status.plan;
  const problem = await tryToPublish(owner, result, status.revision);
  if (problem) {
    // The Job has finished, so it is not run again. The step stays under way until its undo has been chosen.
    const message = withoutOperationId(object, `${title} succeeded, but ${problem}`);
    await keepJobLog(owner, { secretKeys, secretValues }, work, pods);
    const input = withSecretKeys(object, work.input);
    status.failure = { step: work.step, reason: 'InvalidOutputs', message, logs: work.logs, input };
    status.work = { ...work, step: 'provision', job: undefined };
    endAttempt(status, work, 'failed', message);
    return leftHalfway(owner, pods, work.job?.type && result);
  }
  status.appliedInput = work.input;
  status.lastGoodRevision = status.revision;
  restartChecks(owner);
  delete status.failure;
}

async function rolledBack(owner: AppOwner, work: Work, result: Result): Promise<void> {
  const { status } = owner;
  const problem = await tryToPublish(owner, result, status.lastGoodRevision);
  status.appliedInput = work.input;
  const done = 'It was undone by running the last good provision again';
  if (status.failure) status.failure.undo = problem ? `${done}. The earlier outputs stay, because ${problem}` : done;
}

/** A run that reports nothing leaves the outputs as they are: the teardown may need them. */
export async function publishOutputs(
  owner: AppOwner,
  outputs: Outputs | undefined,
  pods: Pod[],
  revision: string | undefined,
): Promise<void> {
  const declared = await declaredSecrets(owner, revision);
  // A misspelt key would otherwise put the password into status.
  const missing = missingSecret(outputs ?? Object.fromEntries((await readPublished(owner)).secret), declared);
  if (missing) throw new Problem(`spec.secretOutputs names "${missing}", which is not among its outputs`);
  const keys = [...(owner.object.spec.secretOutputs ?? []), ...declared];
  if (outputs) await publishSafely(owner, splitSecrets(outputs, keys), pods);
}

async function publishSafely(owner: AppOwner, outputs: Sorted, pods: Pod[]): Promise<void> {
  const safe = concealSecrets(outputs, pods, await readSecretsOf(owner, pods));
  await publish(owner, safe);
  const moved = Object.keys(outputs.plain).filter((key) => !Object.hasOwn(safe.plain, key));
  if (moved.length === 0) return;
  const place = `the Secret ${owner.status.secretOutputs?.secretName}`;
  owner.announce(
    'OutputsConcealed',
    `These outputs contain a secret value, so they are in ${place}: ${listSome(moved)}`,
  );
}

/** Resolves to what is wrong with the outputs, if anything. That can quote a key, which can be any text. */
async function tryToPublish(
  owner: AppOwner,
  { pods, outputs }: Result,
  revision: string | undefined,
): Promise<string | undefined> {
  const read = attempt(outputs);
  const problem = read instanceof Problem ? read.message : await problemOf(publishOutputs(owner, read, pods, revision));
  if (!problem) return undefined;
  const known = [...(await secretValues(owner, pods)), ...(await readSecretsOf(owner, pods))];
  return problem.replace(/"[^"]*"/g, (quoted) => redact(quoted, known));
}

export async function jobFellShort(owner: AppOwner, work: Work, pods: Pod[], other?: OtherResult): Promise<void> {
  if (work.step === 'provision' && (other || pods.some(mayHaveRun))) await leftHalfway(owner, pods, other);
}

async function leftHalfway(owner: AppOwner, pods: Pod[], other?: OtherResult): Promise<void> {
  const { status, object } = owner;
  status.owesTeardown = true;
  delete status.appliedInput;
  if (status.lastGoodRevision) return;
  // What the attempts of a first provision have reported tells its teardown what to remove.
  const keys = [...(object.spec.secretOutputs ?? []), ...(await declaredSecrets(owner, status.revision))];
  const given = other && attempt(other.outputs);
  const reported = given && !(given instanceof Problem) ? [salvageOutputs(given, keys)] : salvage(pods, keys);
  if (reported.length === 0) return;
  await problemOf(publishSafely(owner, mergeOutputs([await readPublished(owner), ...reported]), pods));
}

/** Only a provision can write the Secret of outputs again, so a retry runs one when that has been lost. */
export async function retryIfSecretIsLost(owner: AppOwner): Promise<void> {
  const { object, status } = owner;
  if (pendingRetry(object) === undefined || !status.secretOutputs || status.work) return;
  if ((await readPublished(owner)).secret.size === 0) delete status.appliedInput;
}

export function exhausted(owner: AppOwner, work: Work, message: string): void {
  const { step, logs, input } = work;
  if (step === 'check') return checkFailed(owner, work, message);
  delete owner.status.plan;
  // The input has no part of the plan Job, so a correction of that shows only in the generation.
  const cause =
    step === 'plan' ? { reason: 'PlanFailed', generation: work.failedGeneration } : { reason: 'ProvisionFailed' };
  owner.status.failure ??= { step, message, logs, input, ...cause };
}
