// What the end of a Job means for an AppDeployment.
import type { AppDeployment } from '../../api/app-deployment.js';
import type { Pod } from '../../api/objects.js';
import type { Work } from '../../api/schema.js';
import type { Revision } from '../../plan/app-deployment/orders.js';
import { outputsOf, splitSecrets } from '../../plan/app-deployment/outputs.js';
import { hasSucceeded, inOrder, mayHaveRun } from '../../plan/jobs/pods.js';
import { Problem } from '../../plan/problem.js';
import { loadRevision } from '../revisions.js';
import type { AppOwner } from './neighbours.js';
import { publish } from './outputs.js';

export function secretKeys({ spec, status }: AppDeployment): string[] {
  return [...(spec.secretOutputs ?? []), ...(status?.secretOutputs?.keys ?? [])];
}

export async function jobSucceeded(owner: AppOwner, work: Work, pods: Pod[]): Promise<void> {
  if (work.step === 'provision') return provisioned(owner, work, pods);
  if (work.step === 'rollback') return rolledBack(owner, work, pods);
  const { status } = owner;
  status.owesTeardown = false;
  delete status.appliedInput;
  await publish(owner, {}, []);
  if (status.failure) status.failure.undo = 'It was undone by the teardown Job';
}

async function provisioned(owner: AppOwner, work: Work, pods: Pod[]): Promise<void> {
  const { status, object } = owner;
  status.owesTeardown = true;
  const problem = await problemOf(publishFrom(owner, pods, status.revision));
  if (problem) {
    // The Job has finished, so it is not run again. The step stays under way until its undo has been chosen.
    const message = `Job ${work.job?.name} succeeded, but ${problem}`;
    const { generation } = object.metadata;
    status.failure = { step: work.step, reason: 'InvalidOutputs', message, input: work.input, generation };
    status.work = { ...work, job: undefined };
    delete status.appliedInput;
    return;
  }
  status.appliedInput = work.input;
  status.lastGoodRevision = status.revision;
  delete status.failure;
}

async function rolledBack(owner: AppOwner, work: Work, pods: Pod[]): Promise<void> {
  const { status } = owner;
  const problem = await problemOf(publishFrom(owner, pods, status.lastGoodRevision));
  status.appliedInput = work.input;
  const done = 'It was undone by running the last good provision again';
  if (status.failure) status.failure.undo = problem ? `${done}. The earlier outputs stay, because ${problem}` : done;
}

async function publishFrom(owner: AppOwner, pods: Pod[], revision: string | undefined): Promise<void> {
  const last = inOrder(pods).findLast(hasSucceeded);
  const outputs = last ? outputsOf(last) : {};
  const declared = await declaredSecrets(owner, revision);
  // A misspelt key would otherwise put the password into status.
  const { secret } = splitSecrets(outputs, declared);
  const missing = declared.find((key) => !secret.has(key));
  if (missing) throw new Problem(`spec.secretOutputs names "${missing}", which is not among its outputs`);
  await publish(owner, outputs, [...(owner.object.spec.secretOutputs ?? []), ...declared]);
}

/** The secret keys as they were when the Job started. The spec may have dropped some since. */
async function declaredSecrets(owner: AppOwner, revision: string | undefined): Promise<string[]> {
  const { object, status } = owner;
  const unedited = revision === status.revision && status.checkedGeneration === object.metadata.generation;
  const past = unedited ? undefined : await loadRevision<Revision>(owner, revision);
  return (past ?? object.spec).secretOutputs ?? [];
}

export async function jobFellShort(owner: AppOwner, work: Work, pods: Pod[]): Promise<void> {
  const { status, object } = owner;
  if (work.step !== 'provision' || !pods.some(mayHaveRun)) return;
  status.owesTeardown = true;
  delete status.appliedInput;
  if (status.lastGoodRevision) return;
  // A first provision that reports what it made before it fails tells its teardown what to remove.
  const keys = [...secretKeys(object), ...(await declaredSecrets(owner, status.revision))];
  for (const pod of inOrder(pods)) await problemOf(publishPartial(owner, pod, keys));
}

async function publishPartial(owner: AppOwner, pod: Pod, keys: string[]): Promise<void> {
  const outputs = outputsOf(pod);
  if (Object.keys(outputs).length > 0) await publish(owner, outputs, keys);
}

export function exhausted({ status }: AppOwner, work: Work, message: string): void {
  status.failure ??= { step: work.step, reason: 'ProvisionFailed', message, input: work.input };
}

export async function problemOf(attempt: Promise<unknown>): Promise<string | undefined> {
  try {
    await attempt;
    return undefined;
  } catch (error) {
    if (error instanceof Problem) return error.message;
    throw error;
  }
}
