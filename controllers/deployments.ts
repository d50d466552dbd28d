// Why a Deployment is not available, and how to stop one.
import { selectorOf } from '../api/names.js';
import { type Deployment, deployments, type Pod, pods } from '../api/objects.js';
import { describeExit } from '../plan/jobs/failure.js';
import { isLive } from '../plan/jobs/pods.js';
import { podsOf, rolloutObstacle } from '../plan/rollout.js';
import { readLastWords } from './jobs/evidence.js';
import type { Owner } from './owner.js';

/** The reason that its pods give, if any. The log changes all the time, so it is read only for a final message. */
export async function whyUnavailable(
  owner: Pick<Owner, 'kube' | 'log'> & Partial<Pick<Owner, 'waits'>>,
  deployment: Deployment,
  withLog = false,
): Promise<string | undefined> {
  owner.waits?.watch('Ready', pods, podsOf(deployment));
  const obstacle = rolloutObstacle(deployment, await owner.kube.list(pods, podsOf(deployment)));
  if (typeof obstacle !== 'object') return obstacle;
  return describeExit(obstacle, withLog ? await readLastWords(owner, obstacle) : '');
}

/** Deletes the Deployment, and resolves to whether it and all pods with these labels have stopped. */
export async function stopPods(
  owner: Owner,
  deployment: Deployment | undefined,
  labels: Record<string, string>,
): Promise<boolean> {
  if (deployment && !deployment.metadata.deletionTimestamp) {
    await owner.kube.delete(deployments, deployment.metadata, { propagationPolicy: 'Foreground' });
  }
  if (deployment) owner.waits.watch('Ended', deployments, deployment.metadata);
  return !deployment && !(await awaitsPod(owner, labels));
}

/** Whether such a pod is still live. If so, its end wakes the workflow. */
export async function awaitsPod(
  owner: Owner,
  labels: Record<string, string>,
  matters: (pod: Pod) => boolean = () => true,
): Promise<boolean> {
  const where = { namespace: owner.home, labelSelector: selectorOf(labels) };
  const pod = (await owner.kube.list(pods, where)).filter(isLive).findLast(matters);
  if (pod) owner.waits.watch('Ended', pods, { ...where, name: pod.metadata.name });
  return pod !== undefined;
}
