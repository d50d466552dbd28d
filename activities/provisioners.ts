import { cancellationSignal, heartbeat } from '@temporalio/activity';
import type { ObjectRef, Progress } from '../api/workflows.js';
import type { ControllerContext } from '../controllers/owner.js';

const HEARTBEAT_MS = 1000;

/** Makes one attempt at a step. Being stopped, by a cancellation or the worker's shutdown, only leaves it unfinished. */
export async function runProvisioners(context: ControllerContext, ref: ObjectRef, step: string): Promise<Progress> {
  const signal = cancellationSignal();
  const pulse = setInterval(() => heartbeat(), HEARTBEAT_MS);
  try {
    const { attemptStep } = await import('../controllers/app/attempt.js');
    return await attemptStep(context, ref, step, { signal });
  } finally {
    clearInterval(pulse);
  }
}
