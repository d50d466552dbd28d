// Preconditions with which the API server refuses a write that arrives late.
import type { KubeObject, Resource } from '../api/objects.js';
import { fingerprint } from '../plan/inventory.js';
import type { Kube } from '../platform/kube/client.js';
import { isConflict } from '../platform/kube/errors.js';

export interface Preconditions {
  uid?: string;
  resourceVersion: string;
}

/** Makes an apply create-only. No object has this version, and the server checks it only if the object exists. */
const ONLY_IF_ABSENT: Preconditions = { resourceVersion: '1' };

const STATUS_CONFLICTS = 5;

/**
 * Writes only if the object is as it was `seen`, or is still absent, and otherwise fails with a conflict. Its controller
 * may be busy with its status, so a change to that alone is passed over.
 */
export async function ifUnchanged<R>(
  kube: Kube,
  resource: Resource<KubeObject>,
  seen: KubeObject | undefined,
  write: (preconditions: Preconditions) => Promise<R>,
): Promise<R> {
  if (!seen) return write(ONLY_IF_ABSENT);
  for (let conflicts = 0, { uid, resourceVersion } = seen.metadata; ; conflicts++) {
    try {
      return await write({ uid, resourceVersion });
    } catch (error) {
      const live = isConflict(error) && conflicts < STATUS_CONFLICTS && (await kube.get(resource, seen.metadata));
      if (!live || fingerprint(live) !== fingerprint(seen)) throw error;
      ({ uid, resourceVersion } = live.metadata);
    }
  }
}

export function removeIfUnchanged(kube: Kube, resource: Resource<KubeObject>, seen: KubeObject): Promise<void> {
  return ifUnchanged(kube, resource, seen, (preconditions) => kube.delete(resource, seen.metadata, { preconditions }));
}

/** Deletes exactly this object. A namesake that has taken its place stays. */
export async function remove(kube: Kube, resource: Resource<unknown>, { metadata }: KubeObject): Promise<void> {
  await kube.delete(resource, metadata).catch((error: unknown) => {
    if (!isConflict(error)) throw error;
  });
}
