import type { KubeObject, Resource } from '../api/objects.js';
import { describeRef, type ObjectRef } from '../api/workflows.js';
import type { Kube } from '../platform/kube/client.js';
import { PremiseFence, StaleWriteError } from '../platform/kube/fence.js';

/**
 * Reads an object, and gives a fence that closes for good once that has changed or, if it was absent, has come to be.
 * Whoever takes its work over records that in status before doing anything else.
 */
export async function readFenced<T extends KubeObject>(
  kube: Kube,
  resource: Resource<T>,
  ref: ObjectRef,
): Promise<{ object: T | undefined; fence: PremiseFence }> {
  const fence = new PremiseFence(async () => {
    const { metadata } = (await kube.unqueued().get(resource, ref)) ?? {};
    // The activity's own writes keep the version in `object` up to date.
    if (metadata?.uid !== object?.metadata.uid || metadata?.resourceVersion !== object?.metadata.resourceVersion)
      throw new StaleWriteError(`${describeRef(ref)} has changed since it was read`);
  });
  const object = await fence.confirmBy(() => kube.get(resource, ref));
  return { object, fence };
}
