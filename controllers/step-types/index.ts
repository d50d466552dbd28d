// The attempts of every step type but the Job: their timeout, when they are stopped, and what their ends mean.
import type { Progress } from '../../api/progress.js';
import type { Attempt, Work } from '../../api/schema.js';
import { Problem } from '../../plan/problem.js';
import type { Order } from '../../plan/step-types/order.js';
import { attemptLimit, describeAttempt, finishStep, timeLeftMs } from '../../plan/work.js';
import type { AppOwner } from '../app-deployment/neighbours.js';
import { endUnfinished } from '../attempts.js';
import type { JobDriver } from '../driver.js';
import type { Owner } from '../owner.js';
import { waiting } from '../progress.js';
import { manifestsStep } from './manifests.js';
import type { Checked, CheckOptions, Observed, StepType } from './step-type.js';
import { workflowStep } from './workflow.js';

type Type = NonNullable<Attempt['type']>;
export type TypedAttempt = Attempt & { type: Type };
type Driver = JobDriver<AppOwner['object']>;

const TYPES: { [T in Type]: StepType<Extract<Order, { type: T }>> } = {
  manifests: manifestsStep,
  workflow: workflowStep,
};

export function stepType(type: Type): StepType<Order> {
  return TYPES[type];
}

export async function checkOrder(owner: Owner, order: Order & { type: Type }, options: CheckOptions): Promise<Checked> {
  try {
    return await stepType(order.type).check(owner, order, options);
  } catch (error) {
    if (error instanceof Problem) return { refusal: { verdict: 'invalid', message: error.message } };
    throw error;
  }
}

/** Resolves to undefined once the attempt has ended, and its result is in the draft status. */
export async function followAttempt(
  owner: AppOwner,
  driver: Driver,
  work: Work,
  attempt: TypedAttempt,
): Promise<Progress | undefined> {
  const { object } = owner;
  const type = stepType(attempt.type);
  const order = (): Promise<Order> =>
    driver.orderUnderWay?.(owner, work) ?? Promise.reject(new Error('it runs only Jobs'));
  const observe = (): Promise<Observed> =>
    type.follow(owner, { work, attempt, order }).catch((error: unknown) => {
      if (error instanceof Problem) return { is: 'failed', cause: error.message, mayHaveRun: true };
      throw error;
    });
  const timeLeft = (): number => timeLeftMs(attempt.since, object.spec.timeout, Date.now());

  let seen = await observe();
  const stop = seen.is === 'running' && !attempt.stopped && reasonToStop(owner, attempt, seen, timeLeft());
  if (stop) {
    // On record first, so that what was told to stop cannot pass for finished after a crash.
    attempt.stopped = stop;
    await owner.save();
    seen = await observe();
  }

  const title = type.title(owner, attempt);
  const numbered = `${title} (${describeAttempt(work.failures + 1, attemptLimit(owner.kind.steps[work.step], object.spec))})`;
  if (seen.is === 'succeeded') {
    finishStep(owner.status, `${title} succeeded`);
    return void (await driver.jobSucceeded(owner, work, [], { title, outputs: seen.outputs }));
  }
  if (seen.is === 'failed') {
    if (seen.mayHaveRun)
      await driver.jobFellShort(owner, work, [], { title, outputs: seen.outputs ?? (() => undefined) });
    const { reason = 'TimedOut', message = seen.cause } = attempt.stopped ?? {};
    const counts = reason === 'TimedOut';
    const said = counts ? `${numbered} failed: ${message}` : `${title} was stopped: ${message}`;
    return void (await endUnfinished(owner, driver, work, { message: said, counts }));
  }
  if (attempt.stopped) {
    const message = `Stopping ${title}: ${attempt.stopped.message}. ${seen.message}`;
    return waiting(owner, driver.working(object, message, seen.reason ?? 'Stopping'));
  }
  const before = work.lastFailure ? `. Before it, ${work.lastFailure}` : '';
  const report = driver.working(object, `${numbered}: ${seen.message}${before}`, seen.reason);
  return waiting(owner, report, Math.max(0, timeLeft()));
}

function reasonToStop(
  { object }: AppOwner,
  attempt: Attempt,
  { message, isIdle }: Observed & { is: 'running' },
  msLeft: number,
): Attempt['stopped'] {
  if (msLeft <= 0)
    return { reason: 'TimedOut', message: `its timeout of ${object.spec.timeout} passed while ${message}` };
  // Deletion raises the generation too.
  return isIdle && object.metadata.generation !== attempt.generation
    ? { reason: 'Superseded', message: 'it is only waiting, and the object has changed' }
    : undefined;
}
