// Which of an AppDeployment's outputs are secret, and their values, so that logs and messages can be redacted.
import type { AppDeployment } from '../../api/app-deployment.js';
import type { Pod } from '../../api/objects.js';
import type { Revision } from '../../plan/app-deployment/orders.js';
import { reportedValues, salvage } from '../../plan/app-deployment/outputs.js';
import { loadRevision } from '../revisions.js';
import type { AppOwner } from './neighbours.js';
import { readPublished } from '../outputs.js';

export function secretKeys({ spec, status }: AppDeployment): string[] {
  return [...(spec.secretOutputs ?? []), ...(status?.secretOutputs?.keys ?? [])];
}

export async function secretValues(owner: AppOwner, pods: Pod[]): Promise<string[]> {
  const keys = [...secretKeys(owner.object), ...(await declaredSecrets(owner, owner.status.revision))];
  const parts = [await readPublished(owner), ...salvage(pods, keys)];
  return [...parts.flatMap(({ secret }) => [...secret.values()]), ...reportedValues(pods, keys)];
}

/** The secret keys as they were when the Job started. The spec may have dropped some since. */
export async function declaredSecrets(owner: AppOwner, revision: string | undefined): Promise<string[]> {
  const { object, status } = owner;
  const unedited = revision === status.revision && status.checkedGeneration === object.metadata.generation;
  const past = unedited ? undefined : await loadRevision<Revision>(owner, revision);
  return (past ?? object.spec).secretOutputs ?? [];
}
