import type { Reason } from '../../api/conditions.js';
import type { Attempt, Work } from '../../api/schema.js';
import type { Outputs } from '../../plan/app-deployment/outputs.js';
import type { Refusal } from '../../plan/jobs/refusal.js';
import type { Order } from '../../plan/step-types/order.js';
import type { AppOwner } from '../app-deployment/neighbours.js';
import type { Owner } from '../owner.js';

/** What a dry run has found. */
export interface Checked {
  refusal?: Refusal;
  /** What it would change, in one phrase for each thing, where that can be known. */
  changes?: string[];
}

export interface CheckOptions {
  /** Its dependencies may not have run yet, so an output that they lack is no fault. */
  isEarly?: boolean;
  /** A person asks, who may not be allowed to act as the step's account. */
  isPreview?: boolean;
}

export interface Underway<O extends Order> {
  work: Work;
  attempt: Attempt;
  /** Reads what the attempt carries out. */
  order(): Promise<O>;
}

export type Observed =
  /** `isIdle` means that stopping it would interrupt no work, so an edit may. */
  | { is: 'running'; message: string; reason?: Reason; isIdle: boolean }
  /** `outputs` throws a Problem if they cannot be used. */
  | { is: 'succeeded'; outputs: () => Outputs | undefined }
  /** `outputs` are what it has reported all the same, which its teardown may need. */
  | { is: 'failed'; cause?: string; mayHaveRun: boolean; outputs?: () => Outputs | undefined };

/**
 * What carries out an attempt that runs no Job. Attempts, backoff, timeout, cancellation and undo are not its concern.
 * Each function can be called any number of times, also after a crash.
 */
export interface StepType<O extends Order> {
  /** Has no effects. It may throw a Problem in place of returning a refusal. */
  check(owner: Owner, order: O, options: CheckOptions): Promise<Checked>;
  /** Notes in the draft status what `follow` will need. That is saved before the first effect. */
  begin(owner: AppOwner, order: O, work: Work): void;
  /** Takes the attempt further, or stops it if `attempt.stopped` is set. It must arrange to be woken while that runs. */
  follow(owner: AppOwner, underway: Underway<O>): Promise<Observed>;
  /** What to call the attempt in a message. */
  title(owner: AppOwner, attempt: Attempt): string;
}
