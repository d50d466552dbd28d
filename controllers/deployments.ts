// Why a Deployment is not available, and how to stop one.
import { selectorOf } from '../api/names.js';
import { type Deployment, deployments, type Pod, pods } from '../api/objects.js';
import { describeExit, lastFailedContainer } from '../plan/jobs/failure.js';
import { isLive, obstacleOf } from '../plan/jobs/pods.js';
import { readLastWords } from './jobs/evidence.js';
import type { Owner } from './owner.js';

/** The reason that its pods give, if any. The log changes all the time, so it is read only for a final message. */
export async function whyUnavailable(
  owner: Pick<Owner, 'kube' | 'log'>,
  deployment: Deployment,
  withLog = false,
): Promise<string | undefined> {
  const refused = deployment.status?.conditions?.find(
    ({ type, status }) => type === 'ReplicaFailure' && status === 'True',
  );
  if (refused) return `its pods cannot be created: ${refused.message}`;
  const labelSelector = selectorOf(deployment.spec?.selector.matchLabels ?? {});
  const all = await owner.kube.list(pods, { namespace: deployment.metadata.namespace, labelSelector, cached: true });
  const isReady = ({ status }: Pod): boolean =>
    status?.conditions?.some(({ type, status: value }) => type === 'Ready' && value === 'True') ?? false;
  const unready = all.filter((pod) => !pod.metadata.deletionTimestamp && !isReady(pod));
  const obstacle = unready.map(obstacleOf).find(Boolean);
  if (obstacle) return `a pod ${obstacle}`;
  const crashed = lastFailedContainer(unready);
  return crashed && describeExit(crashed, withLog ? await readLastWords(owner, crashed) : '');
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
  return (
    !deployment &&
    !(await owner.kube.list(pods, { namespace: owner.home, labelSelector: selectorOf(labels) })).some(isLive)
  );
}
