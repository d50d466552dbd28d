// Why a Deployment is not available, and how to stop one.
import { selectorOf } from '../api/names.js';
import { type Deployment, deployments, type Pod, pods, trueCondition } from '../api/objects.js';
import type { KeptLog } from '../api/schema.js';
import { describeExit, logSourceOf } from '../plan/jobs/failure.js';
import { isLive } from '../plan/jobs/pods.js';
import { podsOf, rolloutObstacle } from '../plan/rollout.js';
import { keepLog, type LogOwner } from './kept-logs.js';
import type { Owner } from './owner.js';
import { readOutput, redactObstacle } from './pod-logs.js';

export interface Unavailability {
  /** The reason that its pods give, if any. */
  why?: string;
  logs?: KeptLog[];
}

/** The log changes all the time, so it is read only for a final message. `failed` then says under what to keep it. */
export async function whyUnavailable(
  owner: LogOwner & Pick<Owner, 'waits'>,
  deployment: Deployment,
  failed?: Pick<KeptLog, 'step' | 'part'>,
): Promise<Unavailability> {
  owner.waits.watch('Ready', pods, podsOf(deployment));
  const list = await owner.kube.list(pods, podsOf(deployment));
  const obstacle = rolloutObstacle(deployment, list);
  if (typeof obstacle === 'string') return { why: await redactObstacle(owner, obstacle, list) };
  const source = obstacle ?? logSourceOf(list.filter((pod) => !trueCondition(pod, 'Ready')));
  const output = failed && source && (await readOutput(owner, source));
  return {
    why: obstacle && describeExit(obstacle, output?.errorLine),
    logs: failed && (await keepLog(owner, failed, output?.log)),
  };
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
