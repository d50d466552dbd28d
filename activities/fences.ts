// What keeps an activity that has timed out, or has been overtaken by another worker, from writing.
import { Context } from '@temporalio/activity';
import { WorkflowNotFoundError } from '@temporalio/client';
import type { KubeObject, Resource } from '../api/objects.js';
import { describeRef, type ObjectRef } from '../api/workflows.js';
import type { Kube } from '../platform/kube/client.js';
import { type Fence, PremiseFence, StaleWriteError } from '../platform/kube/fence.js';
import { withDeadline } from '../platform/temporal.js';
import { stopwatch } from '../platform/time.js';
import type { Surroundings } from './owner.js';

/** Closes for good once Temporal has stopped waiting for the current activity. */
export function timeoutFence(): Fence {
  const { info, cancellationSignal } = Context.current();
  const age = stopwatch();
  return {
    // A cancelled activity that is not local is waited for, and has to record that it has stopped.
    isOpen: () => age() < info.startToCloseTimeoutMs && !(info.isLocal && cancellationSignal.aborted),
    reopen: () => Promise.reject(new StaleWriteError('this activity has timed out or was called off')),
  };
}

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

/**
 * For a write that follows from an activity's arguments, which no read of the cluster can show to be out of date. A
 * worker can be handed an activity while it is paused, and so start it long after its run has ended.
 */
export function runFence({ temporal, run }: Surroundings): Fence {
  return new PremiseFence(async () => {
    const found = await withDeadline(temporal, () => temporal.workflow.getHandle(run.id, run.runId).describe()).catch(
      (error: unknown) => {
        if (!(error instanceof WorkflowNotFoundError)) throw error;
      },
    );
    if (found?.status.name !== 'RUNNING') throw new StaleWriteError('the run of this activity has ended');
  });
}
