// Deletes what a request has created too late. The watcher asks for it, and it is judged again here on fresh reads.
import type { Kind, Managed } from '../api/kind.js';
import { isMarkedFor, ownerSelector } from '../api/names.js';
import { controllerRevisions, pods } from '../api/objects.js';
import type { ObjectRef } from '../api/workflows.js';
import { isOrphan, sweptResources, wasCreatedByWindlass } from '../plan/orphans.js';
import type { ControllerContext } from './owner.js';
import { removeIfUnchanged } from './preconditions.js';

/** Without `owner`, Windlass has removed it, and its revisions go too. */
export async function sweep(
  { kube, log }: Pick<ControllerContext, 'kube' | 'log'>,
  kind: Kind,
  ref: ObjectRef,
  owner?: Managed,
): Promise<void> {
  const itsPods = kind.jobName
    ? await kube.list(pods, { namespace: ref.namespace, labelSelector: ownerSelector(ref) })
    : [];
  for (const resource of [...sweptResources(kind), ...(owner ? [] : [controllerRevisions])]) {
    for (const child of await kube.list(resource, { namespace: ref.namespace, labelSelector: ownerSelector(ref) })) {
      if (!isMarkedFor(child, ref) || !wasCreatedByWindlass(child) || !isOrphan(child, owner, itsPods)) continue;
      await removeIfUnchanged(kube, resource, child);
      log.warn(`Deleted ${resource.kind} ${child.metadata.name}, which a request had created too late`);
    }
  }
}
