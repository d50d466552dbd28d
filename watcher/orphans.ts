import type { Kind, Managed } from '../api/kind.js';
import type { KubeObject, Pod } from '../api/objects.js';
import { type ObjectRef, workflowId } from '../api/workflows.js';
import { isOrphan, sweptResources, wasCreatedByWindlass, wasRemovedByWindlass } from '../plan/orphans.js';
import { MultiMap } from './multi-map.js';
import { ownerOf } from './owners.js';

const REMEMBERED_MS = 60 * 60_000;

/** Notices objects that a request has created too late. That an owner is absent is not enough: it may be restored next. */
export class Orphans {
  /** When each owner was seen to be removed by Windlass, oldest first. */
  readonly #removed = new Map<string, number>();
  readonly #created = new MultiMap<KubeObject>();

  sawOwner(last: Managed): void {
    const id = workflowId({ ...last.metadata, kind: last.kind });
    this.#removed.delete(id);
    if (wasRemovedByWindlass(last)) this.#removed.set(id, Date.now());
    for (const [other, time] of this.#removed) {
      if (time > Date.now() - REMEMBERED_MS) break;
      this.#removed.delete(other);
    }
  }

  sawChild(before: KubeObject | undefined, after: KubeObject | undefined): void {
    const [past, present] = [ownerOf(before), ownerOf(after)];
    if (before && past) this.#created.delete(workflowId(past), before);
    if (after && present && wasCreatedByWindlass(after)) this.#created.add(workflowId(present), after);
  }

  /** For an owner that is settled or absent. */
  exist(kind: Kind, ref: ObjectRef, owner: Managed | undefined, pods: Pod[]): boolean {
    const id = workflowId(ref);
    if (!owner && !this.#removed.has(id)) return false;
    const swept = sweptResources(kind).map((resource) => resource.kind);
    return this.#created.get(id).some((child) => swept.includes(child.kind ?? '') && isOrphan(child, owner, pods));
  }
}

/** Without the lists of fields, which are large. Who wrote, and when, is kept. */
export function trimManagedFields({ metadata }: KubeObject): KubeObject['metadata'] {
  return { ...metadata, managedFields: metadata.managedFields?.map(({ manager, time }) => ({ manager, time })) };
}
