import { selectorOf } from '../api/names.js';
import { type Deployment, type Pod, trueCondition } from '../api/objects.js';
import { type FailedContainer, lastFailedContainer } from './jobs/failure.js';
import { obstacleOf } from './jobs/pods.js';
import { lackOf } from './jobs/refusal.js';

/** Every pod is of the current template and available, and there are no others. */
export function isRolledOut(deployment: Deployment | undefined): boolean {
  if (!deployment || deployment.metadata.deletionTimestamp) return false;
  const { observedGeneration = 0, replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = deployment.status ?? {};
  const wanted = deployment.spec?.replicas ?? 1;
  const observed = observedGeneration >= (deployment.metadata.generation ?? 0);
  return observed && [replicas, updatedReplicas, availableReplicas].every((count) => count === wanted);
}

/** How to list the pods of a Deployment, a StatefulSet or a Job. */
export function podsOf({ metadata, spec }: Deployment): { namespace?: string; labelSelector: string; cached: true } {
  return { namespace: metadata.namespace, labelSelector: selectorOf(spec?.selector.matchLabels ?? {}), cached: true };
}

/** Why it is not available, as far as it or its pods say: in words, or as the container that has crashed. */
export function rolloutObstacle(deployment: Deployment, pods: Pod[]): string | FailedContainer | undefined {
  const refused = replicaFailure(deployment);
  return refused ? `its pods cannot be created: ${refused}` : podObstacle(pods);
}

/** Why the API server refuses the Deployment's pods, if it does. */
export function replicaFailure(deployment: Deployment | undefined): string | undefined {
  return trueCondition(deployment, 'ReplicaFailure')?.message;
}

/** Its pods wait for a quota or the like, so its deadline does not run. */
export function isQueued(deployment: Deployment | undefined): boolean {
  return lackOf(replicaFailure(deployment)) !== undefined;
}

export function podObstacle(pods: Pod[]): string | FailedContainer | undefined {
  const unready = pods.filter((pod) => !pod.metadata.deletionTimestamp && !trueCondition(pod, 'Ready'));
  const obstacle = unready.map(obstacleOf).find(Boolean);
  return obstacle ? `a pod ${obstacle}` : lastFailedContainer(unready);
}
