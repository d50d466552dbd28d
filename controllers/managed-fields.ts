// Server-side apply, for the cases in which it needs to be told who owns a field.
import type { KubeObject, Metadata, Resource } from '../api/objects.js';
import { claimsOnDefaults } from '../plan/defaulted-fields.js';
import { messageOf } from '../platform/errors.js';
import type { Kube } from '../platform/kube/client.js';
import { hasCode, ignoring, isDenied } from '../platform/kube/errors.js';
import { ifUnchanged, type Preconditions } from './preconditions.js';

export function setManagedFields(
  kube: Kube,
  resource: Resource<KubeObject>,
  live: KubeObject,
  managedFields: Metadata['managedFields'],
): Promise<KubeObject> {
  return ifUnchanged(kube, resource, live, ({ resourceVersion }) =>
    kube.merge(resource, live.metadata, { metadata: { resourceVersion, managedFields } }),
  );
}

/**
 * Applies over `live`, if that is unchanged. Where a default that the API server once filled in makes the result
 * invalid, it has that default removed. If that does not help, it leaves the object as it was and throws the refusal.
 */
export async function applyOverDefaults(
  kube: Kube,
  resource: Resource<KubeObject>,
  live: KubeObject | undefined,
  apply: (preconditions: Preconditions) => Promise<KubeObject>,
): Promise<KubeObject> {
  try {
    return await ifUnchanged(kube, resource, live, apply);
  } catch (error) {
    const claims = live && hasCode(error, 422) && !isDenied(error) ? claimsOnDefaults(live, messageOf(error)) : [];
    if (!live || claims.length === 0) throw error;
    let present = live;
    for (const claim of claims) {
      present = await setManagedFields(kube, resource, present, claim);
      const applied = await ignoring(ifUnchanged(kube, resource, present, apply), 422);
      if (applied) return applied;
    }
    await setManagedFields(kube, resource, present, live.metadata.managedFields);
    throw error;
  }
}
