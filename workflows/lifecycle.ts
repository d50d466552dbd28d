import { ApplicationFailure, CancellationScope, workflowInfo } from '@temporalio/workflow';
import { type ObjectRef, workflowId } from '../api/workflows.js';
import { type Handover, Run } from './run.js';

/**
 * Takes an object's steps until it is settled. Status says which step is due, so a run that starts halfway, after any
 * crash, skips what is done. `handover` is passed only by a run that continues as new.
 */
export async function lifecycle(ref: ObjectRef, handover?: Handover): Promise<string> {
  requireOwnId(ref);
  const run = new Run(ref, handover);
  // A cancellation interrupts nothing here. It is written to status, from where it stops the step and leads to the undo.
  return CancellationScope.nonCancellable(async () => {
    await run.look();
    for (;;) {
      const { progress } = run;
      if (progress.state === 'ended' && (await run.mayEnd())) return run.result(progress);
      if (run.needsRenewal) await run.continueAsNew();

      if (run.isCancelRequested) await run.recordCancellation();
      else if (progress.state === 'due') await run.take(progress);
      else {
        if (progress.state === 'waiting') await run.wait(progress);
        if (!run.isCancelRequested) await run.look();
      }
    }
  });
}

/** The ID is the object's lock. Under any other, two runs could drive one object. */
function requireOwnId(ref: ObjectRef | undefined): void {
  const { workflowId: actual, workflowType } = workflowInfo();
  if (typeof ref?.kind === 'string' && typeof ref.name === 'string' && workflowId(ref) === actual) return;
  throw ApplicationFailure.nonRetryable(
    `${workflowType} is started by the Windlass watcher, under its object's own workflow ID. ` +
      'From your own code, start applyResource or deleteResource.',
    'PrivateWorkflow',
  );
}
