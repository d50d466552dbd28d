import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Managed } from '../api/kind.js';
import type { KubeObject, Resource } from '../api/objects.js';
import type { DueStep } from '../api/progress.js';
import { describeRef, type ObjectRef } from '../api/workflows.js';
import type { Kube } from '../platform/kube/client.js';
import { getThroughCopy } from '../platform/kube/copies.js';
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
    const { metadata } = (await getThroughCopy(kube.unqueued(), resource, ref)) ?? {};
    // The activity's own writes keep the version in `object` up to date.
    if (metadata?.uid !== object?.metadata.uid || metadata?.resourceVersion !== object?.metadata.resourceVersion)
      throw new StaleWriteError(`${describeRef(ref)} has changed since it was read`);
  });
  const object = await fence.confirmBy(() => getThroughCopy(kube, resource, ref));
  return { object, fence };
}

interface Read {
  object: Managed;
  fence: PremiseFence;
}

const handedOn = new LRUCache<string, Read>({ ttl: 1000, ttlAutopurge: true });

/** For an activity that has found a step due. The one that starts it usually follows at once, in the same process. */
export function handOn({ uid = '' }: ObjectRef, read: Read): void {
  handedOn.set(uid, read);
}

/** The object at the version of the step's ticket. If it has changed since, the write that records the step fails. */
export function takeHandedOn({ uid = '' }: ObjectRef, due: DueStep | undefined): Read | undefined {
  const read = handedOn.get(uid);
  handedOn.delete(uid);
  return read?.object.metadata.resourceVersion === due?.ticket.resourceVersion ? read : undefined;
}

const handedOnReads = new LRUCache<string, Map<string, unknown>>({ ttl: 2000, ttlAutopurge: true });

/**
 * For a look that has found upkeep due, which would read the same again a moment later. Gives the key for its ticket.
 * If what was read changes meanwhile, the watcher sees that `status.basis` is out of date, and asks for another look.
 */
export function handOnReads(reads: Map<string, unknown>): string {
  const key = randomUUID();
  handedOnReads.set(key, reads);
  return key;
}

export function takeReads({ ticket: { reads: key = '' } }: DueStep): Map<string, unknown> | undefined {
  const reads = handedOnReads.get(key);
  handedOnReads.delete(key);
  return reads;
}
