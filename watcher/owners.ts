import { isKindName, KINDS } from '../api/kinds.js';
import { markedOwner } from '../api/names.js';
import type { KubeObject } from '../api/objects.js';
import type { ObjectRef } from '../api/workflows.js';

/** The object that something was made for. A namespaced owner can only be in its child's own namespace. */
export function ownerOf(child: KubeObject | undefined): ObjectRef | undefined {
  const marked = child && markedOwner(child);
  if (!marked || !isKindName(marked.kind)) return undefined;
  return KINDS[marked.kind].scope === 'Cluster' ? marked : { ...marked, namespace: child.metadata.namespace };
}
