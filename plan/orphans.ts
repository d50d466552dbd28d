// Recognises what a request has created too late, after its owner was removed or had stopped wanting it.
import { leadingCondition } from '../api/conditions.js';
import type { Kind, Managed } from '../api/kind.js';
import { jobs, type KubeObject, type Pod, type Resource } from '../api/objects.js';
import { isDeleted, isSuspended } from '../api/requests.js';
import { entryKey } from './inventory.js';
import { hasEnded } from './jobs/observe.js';

/** The reasons with which a workflow reports that it is removing everything, just before it lets the finalizer go. */
const REMOVED = ['TornDown', 'Uninstalled', 'SystemRemoved', 'Abandoned', 'Retained'];

/** The API server notes the manager a moment before the creation, and both in whole seconds. */
const ROUNDING_MS = 1000;

export function sweptResources({ jobName, keeps, leavesObjects }: Kind): Resource<KubeObject>[] {
  return [...(jobName ? [jobs] : []), ...(leavesObjects ? [] : keeps)];
}

/** Judged by an object's last state. False if someone removed its finalizer by hand, so that what it had made stays. */
export function wasRemovedByWindlass(object: Managed): boolean {
  return isDeleted(object) && REMOVED.includes(leadingCondition(object)?.reason ?? '');
}

/** A copy from a backup has the same marks, but another field manager, or ours from before it was created. */
export function wasCreatedByWindlass({ metadata }: KubeObject): boolean {
  const created = Date.parse(metadata.creationTimestamp ?? '');
  return (metadata.managedFields ?? []).some(
    ({ manager, time = '' }) => manager === 'windlass' && Date.parse(time) >= created - ROUNDING_MS,
  );
}

/**
 * For an object of a swept resource that Windlass has created. Without `owner`, Windlass has removed that. Status names
 * every object before it is created, so one that an owner at rest does not name is not wanted.
 */
export function isOrphan(child: KubeObject, owner: Managed | undefined, pods: Pod[] = []): boolean {
  const { name, deletionTimestamp, creationTimestamp = '' } = child.metadata;
  if (deletionTimestamp) return false;
  if (!owner) return true;
  const { status, metadata } = owner;
  // What is older belongs to an earlier object of the name, and this one may yet adopt it.
  const isOlder = creationTimestamp <= (metadata.creationTimestamp ?? '');
  if (isOlder || !status || status.work || isSuspended(owner) || isDeleted(owner)) return false;
  if (child.kind === jobs.kind) return !hasEnded(child, pods);
  return !status.inventory?.some((entry) => entryKey(entry) === entryKey({ kind: child.kind ?? '', name }));
}
