import { cancellationSignal } from '@temporalio/activity';
import type { App } from '../api/app.js';
import type { Progress } from '../api/progress.js';
import type { StepName } from '../api/steps/app.js';
import type { ObjectRef } from '../api/workflows.js';
import { withOwner } from '../controllers/lifecycle.js';
import type { ControllerContext, Owner } from '../controllers/owner.js';
import { lookAgain } from '../controllers/progress.js';
import { FairQueue } from '../platform/concurrency.js';

/** An attempt reads its App every second, to confirm its lock. One that is queued here asks nothing of the API server. */
const attempts = new FairQueue({ total: Infinity, perNamespace: 100 });

/** Makes one attempt at a step. Being stopped, by a cancellation or the worker's shutdown, only leaves it unfinished. */
export async function runProvisioners(context: ControllerContext, ref: ObjectRef, step: string): Promise<Progress> {
  const signal = cancellationSignal();
  // This rejects only if the activity is stopped, which the attempt then finds too.
  const release = await attempts.acquire(ref.namespace ?? '', signal).catch(() => undefined);
  try {
    const { attemptStep } = await import('../controllers/app/attempt.js');
    return await withOwner(context, ref, async (owner) => ({
      ...lookAgain(),
      setback: await attemptStep(owner as Owner<App>, step as StepName, { signal }),
    }));
  } finally {
    release?.();
  }
}
