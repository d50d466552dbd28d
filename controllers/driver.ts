import type { Reason, Report } from '../api/conditions.js';
import type { Managed, StepOf } from '../api/kind.js';
import type { Pod } from '../api/objects.js';
import type { FailurePolicy, Work } from '../api/schema.js';
import type { Progress, Row, Ticket } from '../api/progress.js';
import type { ObjectRef } from '../api/workflows.js';
import type { Outputs } from '../plan/app-deployment/outputs.js';
import type { Order } from '../plan/step-types/order.js';
import type { Owner, ControllerContext } from './owner.js';

/** What a kind adds to the shared activities. Hooks change the draft status; `move` and `release` also save it. */
export interface Driver<T extends Managed = Managed> {
  /** Takes on what something else provisioned. Called first, whenever the object is read. */
  adopt?(owner: Owner<T>): Promise<void>;
  /**
   * With no Job running: settles the object, says what it waits for, or checks the step that is due. Undefined means that
   * it changed the draft in a way that makes something else due.
   */
  move(owner: Owner<T>): Promise<Progress | undefined>;
  /** With no Job running: whether something is due that a person may call off. An undo is not. */
  isCancellable(owner: Owner<T>): Promise<boolean>;
  /** Makes a step that runs no Job the work under way. Unless this resolves to its result, `move` then carries it out. */
  beginStep?(owner: Owner<T>, step: string): Promise<Progress | void>;
  /** The rows in Temporal's timeline of the parts of a step, such as an Operation's applications. */
  rows?(object: T): Row[];
  /** The objects whose runs this one's details link to, besides those of its rows. */
  related?(object: T): ObjectRef[];
  /** The report for a step under way. Without a reason, it is going well. */
  working(object: T, message: string, reason?: Reason): Report;
  /** Records that a deleted object needs nothing more, and removes what only this kind makes. */
  release(owner: Owner<T>): Promise<Report>;
  /** Attends to the objects that belong to one which is not there. */
  absent?(context: ControllerContext, ref: ObjectRef): Promise<void>;
}

export type WithJobs = Managed<FailurePolicy>;

/** The end of an attempt that ran no Job. */
export interface OtherResult {
  title: string;
  /** Throws a Problem if they cannot be used. */
  outputs: () => Outputs | undefined;
}

/** The driver of a kind whose steps run Jobs. */
export interface JobDriver<T extends WithJobs = WithJobs> extends Driver<T> {
  /** Makes `step` the work under way, if it is not, and says what it runs. Undefined if it is no longer due. */
  beginJob(owner: Owner<T>, step: StepOf<T>, ticket: Ticket): Promise<Order | undefined>;
  /** What the attempt under way carries out. Only a kind that has other step types than the Job needs it. */
  orderUnderWay?(owner: Owner<T>, work: Work): Promise<Order>;
  /** What has to go on while a Job runs. */
  duringJob?(owner: Owner<T>): Promise<void>;
  jobSucceeded(owner: Owner<T>, work: Work, pods: Pod[], other?: OtherResult): Promise<void>;
  /** These pods, or else a step of another type, may have done part of the work. It can be called more than once. */
  jobFellShort(owner: Owner<T>, work: Work, pods: Pod[], other?: OtherResult): Promise<void>;
  /** The last attempt has failed. */
  exhausted(owner: Owner<T>, work: Work, message: string): void;
  /** Names under which a Job's termination message may hold secrets. */
  secretKeys(object: T): string[];
  /** Secrets that these pods, or earlier ones, have reported. */
  secretValues(owner: Owner<T>, pods: Pod[]): Promise<string[]>;
}

export function runsJobs(driver: Driver): driver is JobDriver {
  return 'beginJob' in driver;
}
