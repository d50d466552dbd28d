import type { Definition, Managed } from '../api/kind.js';
import type { Resource } from '../api/objects.js';
import type { Kube } from '../platform/kube/client.js';
import { hasCode } from '../platform/kube/errors.js';
import { type Target, found, type Found } from './target.js';

export interface ObjectList {
  objects: Found[];
  /** The kinds that the user may not list. One that is not installed just has no objects. */
  forbidden: Definition[];
}

/** The objects of these kinds in a namespace, or in all. */
export async function listObjects(kube: Kube, kinds: Definition[], namespace?: string): Promise<ObjectList> {
  const forbidden: Definition[] = [];
  const lists = kinds.map(async (kind) => {
    try {
      const scope = { namespace: kind.scope === 'Namespaced' ? namespace : undefined };
      return (await kube.list(kind as Resource<Managed>, scope)).map((object) => found(kind, object));
    } catch (error) {
      if (!hasCode(error, 403, 404)) throw error;
      if (hasCode(error, 403)) forbidden.push(kind);
      return [];
    }
  });
  return { objects: (await Promise.all(lists)).flat(), forbidden };
}

export function isOwnedBy({ object }: Found, owners: Target[]): boolean {
  return object.metadata.ownerReferences?.some(({ uid }) => owners.some((owner) => owner.uid === uid)) ?? false;
}
