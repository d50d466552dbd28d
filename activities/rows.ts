// Ends the activities that stand for attempts in Temporal's timeline.
import { ActivityNotFoundError } from '@temporalio/client';
import { ApplicationFailure, ApplicationFailureCategory } from '@temporalio/common';
import pMap from 'p-map';
import type { Answer, Outcome, Row } from '../api/progress.js';
import type { ControllerContext } from '../controllers/owner.js';
import { withDeadline } from '../platform/temporal.js';
import { pause } from '../platform/time.js';

const TRIES = 20;
const PAUSE_MS = 100;

/** Resolves to the same rows. One whose activity could not be ended loses its `activityId`, and the workflow makes another. */
export function endRows(context: ControllerContext, rows: Row[]): Promise<Row[]> {
  return pMap(rows, async (row) => ((await endRow(context, row)) ? row : { ...row, activityId: undefined }), {
    concurrency: 10,
  });
}

async function endRow({ temporal, run, log }: ControllerContext, { activityId, outcome }: Row): Promise<boolean> {
  if (!activityId || !outcome) return false;
  const id = { workflowId: run.id, runId: run.runId, activityId };
  const end = (): Promise<void> =>
    outcome.result === 'succeeded'
      ? temporal.activity.complete(id, outcome.message)
      : temporal.activity.fail(id, failureOf(outcome));
  for (let tries = 1; ; tries++) {
    try {
      await withDeadline(temporal, end);
      return true;
    } catch (error) {
      log.debug({ err: error }, 'Row not ended');
      // Temporal lets an activity fail only once a worker has taken it.
      if (!(error instanceof ActivityNotFoundError) || outcome.result === 'succeeded' || tries === TRIES) return false;
      await pause(PAUSE_MS);
    }
  }
}

/** It is the step that has failed and not Windlass, so it has no stack trace, and the SDK logs no warning for it. */
export function failureOf({ result, message }: Outcome, answer?: Answer): ApplicationFailure {
  const failure = ApplicationFailure.create({
    message,
    type: result === 'stopped' ? 'StepStopped' : 'StepFailed',
    nonRetryable: true,
    category: ApplicationFailureCategory.BENIGN,
    details: answer && [0, answer],
  });
  return Object.assign(failure, { stack: '' });
}
