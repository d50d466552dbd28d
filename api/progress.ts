// What the activities of an object's workflow answer. Each answer is recorded in history, so it is kept small.
import type { Runner } from './steps/step.js';
import type { ObjectRef } from './workflows.js';

/** Permission to start a step, good only while the object is exactly as it was checked. */
export interface Ticket {
  /** Where the worker that looked keeps what it read, for a moment. */
  reads?: string;
  resourceVersion: string;
  /** Take the Job from this revision instead of the spec. */
  revision?: string;
  /** The digest of the input that was checked, where other objects are part of it. */
  input?: string;
}

export interface DueStep {
  state: 'due';
  step: string;
  title: string;
  runner: Runner;
  cancellable?: boolean;
  ticket: Ticket;
}

export interface Wait {
  state: 'waiting';
  on: string;
  reason?: string;
  /** Names the timer in Temporal, where `on` would be too long. */
  title?: string;
  lookAgainMs?: number;
  /** Its end shows in the object's own kind, of which the watcher misses nothing. So it needs no timer. */
  isWatched?: boolean;
}

export interface End {
  state: 'ended';
  failed: boolean;
  reason: string;
  message: string;
}

/** Where an object stands. */
export type Progress = (DueStep | Wait | End) & {
  /** Why the attempt that this activity has made has failed. */
  setback?: string;
};

export interface Outcome {
  /** `stopped` means that it was no longer wanted before it had ended. */
  result: 'succeeded' | 'failed' | 'stopped';
  message: string;
  /** Set if no further attempt follows and no undo either, so that the run ends as Failed with this reason. */
  finalReason?: string;
}

/** An attempt at a step that outlasts one activity, as a row in Temporal's timeline. It is under way until it has an outcome. */
export interface Row {
  id: string;
  step: string;
  title: string;
  outcome?: Outcome;
  /** Its outcome if status ceases to mention it. */
  ifGone?: Outcome;
  /** Tells apart two attempts with one ID, of which the second began and ended between two writes of status. */
  mark?: string;
  /** The object whose own workflow does the work. */
  delegate?: ObjectRef;
  /** The activity that stands for it in the history, once the workflow has scheduled that. */
  activityId?: string;
}

/** What an activity has seen happen, also if it then failed. */
export interface News {
  /** The rows that have begun or ended, in order. An ended one has its `activityId` if that activity has been ended too. */
  rows: Row[];
  /** The failure that is being undone. */
  failure?: { reason: string; message: string };
  /** The object is undoing something or has been cancelled, so a further cancellation would change nothing. */
  isWindingDown?: boolean;
  /** Objects whose runs a reader of this one may want to see. */
  related?: ObjectRef[];
}

export interface Answer extends News {
  progress: Progress;
}
