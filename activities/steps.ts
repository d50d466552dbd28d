// The activities of the step loop. Each answers with where the object stands, and with the rows that began or ended.
import { ApplicationFailure, CompleteAsyncError, heartbeat } from '@temporalio/activity';
import type { Answer, DueStep, News, Progress, Row } from '../api/progress.js';
import { excerpt } from '../api/text.js';
import type { Hint, ObjectRef } from '../api/workflows.js';
import { Journal } from '../controllers/journal.js';
import * as lifecycle from '../controllers/lifecycle.js';
import type { ControllerContext } from '../controllers/owner.js';
import { asFailure } from './failures.js';
import { runFence } from './fences.js';
import { runProvisioners } from './provisioners.js';
import { endRows, failureOf } from './rows.js';

/** What the workflow knows and status does not. */
export interface RunState {
  ref: ObjectRef;
  open: Row[];
  hint?: Hint;
}

/** The worker's `maxHeartbeatThrottleInterval` would let no more through. */
const HEARTBEAT_MS = 2000;
const WAIT_LENGTH = 400;

/** Finds out what is due. It has no effects. */
export function look(context: ControllerContext, state: RunState): Promise<Answer> {
  return answer(context, state, lifecycle.look);
}

/** Starts a step that outlasts this activity, such as a Job. */
export function startStep(context: ControllerContext, state: RunState, due: DueStep): Promise<Answer> {
  return answer(context, state, (within, ref) => lifecycle.startStep(within, ref, due));
}

/** Sees how the step under way is doing, and takes it further. */
export function checkStep(context: ControllerContext, state: RunState): Promise<Answer> {
  return answer(context, state, lifecycle.carryOn);
}

/** A cancellation that comes late must not stop the run after the one that it was meant for. */
export function cancel(context: ControllerContext, state: RunState): Promise<Answer> {
  return answer({ ...context, kube: context.kube.behind(runFence(context)) }, state, lifecycle.cancel);
}

/** One whole attempt at a step, which fails with its cause. A cancellation or a shutdown only leaves it unfinished. */
export async function runStep(context: ControllerContext, state: RunState, due: DueStep): Promise<Answer> {
  const pulse = setInterval(() => heartbeat(), HEARTBEAT_MS);
  const whole = await answer(context, state, (within, ref) =>
    due.runner === 'provisioners' ? runProvisioners(within, ref, due.step) : lifecycle.startStep(within, ref, due),
  ).finally(() => clearInterval(pulse));
  const { setback } = whole.progress;
  if (setback) throw failureOf({ result: 'failed', message: setback }, whole);
  return whole;
}

/** Stands in the history for an attempt that outlasts any activity. It stays open, holding no slot, until `endRows` ends it. */
export function step(_context: ControllerContext, { outcome }: Row): Promise<string> {
  if (outcome?.result === 'succeeded') return Promise.resolve(outcome.message);
  return Promise.reject(outcome ? failureOf(outcome) : new CompleteAsyncError());
}

async function answer(
  context: ControllerContext,
  { ref, open, hint }: RunState,
  act: (context: ControllerContext, ref: ObjectRef) => Promise<Progress>,
): Promise<Answer> {
  const journal = new Journal(open);
  const tell = async (): Promise<News> => ({ ...journal.news, rows: await endRows(context, journal.news.rows) });
  const progress = await act({ ...context, journal, hint }, ref).catch(async (error: unknown) => {
    const { message, type, details, nonRetryable } = asFailure(error, context.log);
    throw ApplicationFailure.create({
      message,
      type: type ?? '',
      nonRetryable: !!nonRetryable,
      details: [details?.[0], await tell()],
    });
  });
  if (progress.state === 'ended') journal.stopAll(progress.message);
  if (progress.state === 'waiting') progress.on = excerpt(progress.on, WAIT_LENGTH);
  return { ...(await tell()), progress };
}
