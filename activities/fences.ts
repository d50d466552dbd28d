// What keeps an activity that has timed out, or has been overtaken by another worker, from writing.
import { Context } from '@temporalio/activity';
import { WorkflowNotFoundError } from '@temporalio/client';
import { type Fence, PremiseFence, StaleWriteError } from '../platform/kube/fence.js';
import { withDeadline } from '../platform/temporal.js';
import { stopwatch } from '../platform/time.js';
import type { ControllerContext } from '../controllers/owner.js';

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
 * For a write that follows from an activity's arguments, which no read of the cluster can show to be out of date. A
 * worker can be handed an activity while it is paused, and so start it long after its run has ended.
 */
export function runFence({ temporal, run }: ControllerContext): Fence {
  return new PremiseFence(async () => {
    const found = await withDeadline(temporal, () => temporal.workflow.getHandle(run.id, run.runId).describe()).catch(
      (error: unknown) => {
        if (!(error instanceof WorkflowNotFoundError)) throw error;
      },
    );
    if (found?.status.name !== 'RUNNING') throw new StaleWriteError('the run of this activity has ended');
  });
}
