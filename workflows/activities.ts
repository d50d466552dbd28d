// How workflows call activities. A look is local, which is cheap. A step is not, so that the timeline shows it.
import {
  ActivityCancellationType,
  ActivityFailure,
  ApplicationFailure,
  isCancellation,
  proxyActivities,
  proxyLocalActivities,
  sleep,
} from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';
import type { DueStep, Row } from '../api/progress.js';
import { excerpt } from '../api/text.js';

const SUMMARY_LENGTH = 120;
const LONGEST_RETRY_MS = 8000;

/** Temporal refuses a summary of more than 400 bytes. */
export function summarize(text: string): string {
  return excerpt(text, /^[ -~]*$/.test(text) ? SUMMARY_LENGTH : SUMMARY_LENGTH / 2);
}

/** One try each. The SDK's own retries would keep the workflow task open, and history growing, for a whole outage. */
export function activities(summary: string): Activities {
  return proxyLocalActivities<Activities>({
    summary: summarize(summary),
    startToCloseTimeout: '1 minute',
    retry: { maximumAttempts: 1 },
  });
}

/**
 * For an attempt that is one activity. Heartbeats show that its worker lives, and it has stopped by the time that it
 * answers. Provisioners limit their own time.
 */
export function stepActivities({ title, runner }: DueStep): Activities {
  return proxyActivities<Activities>({
    summary: summarize(title),
    startToCloseTimeout: runner === 'provisioners' ? '30 days' : '1 minute',
    heartbeatTimeout: '8s',
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    retry: { maximumAttempts: 1 },
  });
}

/** For a row that only stands for an attempt. One that has its outcome ends at once, unless its worker dies. */
export function rowActivities({ title, activityId, outcome }: Row): Activities {
  return proxyActivities<Activities>({
    activityId,
    summary: summarize(title),
    startToCloseTimeout: outcome ? '10s' : '3650 days',
    cancellationType: ActivityCancellationType.TRY_CANCEL,
  });
}

/** Sleeps off a transient failure, the nth in a row, for at least as long as the API server asked. Throws any other. */
export async function backOff(error: unknown, failures: number): Promise<void> {
  if (isCancellation(error)) throw error;
  const cause = error instanceof ActivityFailure ? error.cause : error;
  if (cause instanceof ApplicationFailure && cause.nonRetryable) throw cause;
  const retryAfterMs = cause instanceof ApplicationFailure ? Number(cause.details?.[0] ?? 0) : 0;
  const delay = Math.min(125 * 2 ** failures, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);
  const summary = summarize(`Try again after: ${cause instanceof Error ? cause.message : String(cause)}`);
  await sleep(Math.ceil(Math.max(delay, retryAfterMs)), { summary });
}
