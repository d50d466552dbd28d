import type { Deployment } from '../api/objects.js';

/** Every pod is of the current template and available, and there are no others. */
export function isRolledOut(deployment: Deployment | undefined): boolean {
  if (!deployment || deployment.metadata.deletionTimestamp) return false;
  const { observedGeneration = 0, replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = deployment.status ?? {};
  const wanted = deployment.spec?.replicas ?? 1;
  const observed = observedGeneration >= (deployment.metadata.generation ?? 0);
  return observed && [replicas, updatedReplicas, availableReplicas].every((count) => count === wanted);
}
