// For a kind whose status follows from a few other objects. The watcher and the controller digest those alike, and the
// object is settled while status has the watcher's digest.
import { findCondition, isObserved } from '../api/conditions.js';
import type { Kind, Managed } from '../api/kind.js';
import { type Due, requestsOf, workflowFor } from './due.js';
import { isGuarded } from './restore.js';

export function dueByBasis(
  kind: Kind,
  object: Managed & { status?: { basis?: string } },
  basis: string,
): Due | undefined {
  const { status, metadata } = object;
  const isCurrent = isObserved(object) && status?.basis === basis && isGuarded(object);
  if (isCurrent && !findCondition(object, 'Reconciling') && status?.phase !== 'Deleted') return undefined;
  // With its version, since the workflow may have seen a state that came and went between two looks from here.
  const outdatedWait = isCurrent ? undefined : `${basis} ${metadata.resourceVersion}`;
  return { workflow: workflowFor(kind, object), awaited: requestsOf(object), outdatedWait };
}
