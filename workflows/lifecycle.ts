import { ApplicationFailure, CancellationScope, CancelledFailure, workflowInfo } from '@temporalio/workflow';
import { type ObjectRef, unshortenedId, workflowId } from '../api/workflows.js';
import { Run } from './run.js';

/**
 * Runs `sequence` until the object is settled, from the top again whenever it changes on the way. Cancellation
 * interrupts nothing here: it is written to status, from where it stops the Job and leads to the undo.
 */
export async function lifecycle(ref: ObjectRef, sequence: (run: Run) => Promise<void>): Promise<string> {
  requireOwnId(ref);
  const run = new Run(ref);
  return CancellationScope.nonCancellable(async () => {
    for (;;) {
      await sequence(run);
      const { progress } = run;
      if (progress.state !== 'ended' || run.hasNews) continue;
      if (!progress.failed) return progress.message;
      if (run.wasCancelled) throw new CancelledFailure(progress.message);
      throw ApplicationFailure.nonRetryable(progress.message, progress.reason);
    }
  });
}

/**
 * The ID is the object's lock. Under any other, two runs could drive one object. A run under the unshortened ID has a
 * history to replay, so it is let through here, and its next activity ends it.
 */
function requireOwnId(ref: ObjectRef | undefined): void {
  const { workflowId: actual, workflowType } = workflowInfo();
  const isRef = typeof ref?.kind === 'string' && typeof ref.name === 'string';
  if (isRef && [workflowId(ref), unshortenedId(ref)].includes(actual)) return;
  throw ApplicationFailure.nonRetryable(
    `${workflowType} is started by the Windlass watcher, under its object's own workflow ID. ` +
      'From your own code, start applyResource or deleteResource.',
    'PrivateWorkflow',
  );
}

/** Runs a step's Job, attempt after attempt, for as long as status says that this step is due. */
export function runJob(run: Run, step: string): Promise<void> {
  return drive(run, step, `Start the Job to ${step}`, 'startJob');
}

/** Starts a step that runs no Job, if it is due, and follows it to its end. */
export function runStep(run: Run, step: string, summary: string): Promise<void> {
  return drive(run, step, summary, 'startStep');
}

async function drive(run: Run, step: string, summary: string, start: 'startJob' | 'startStep'): Promise<void> {
  while (run.progress.step === step) {
    const { progress, ref } = run;
    if (progress.state === 'due') await run.act(summary, (act) => act[start](ref, step, progress.ticket));
    else await run.waitAndLook();
  }
}

/** Lets a deleted object go, once nothing more is owed. */
export async function release(run: Run): Promise<void> {
  const { progress, ref } = run;
  if (progress.state !== 'due' || progress.step !== 'release') return;
  await run.act('Remove what was made for it, and its finalizer', (act) => act.release(ref, progress.ticket));
}
