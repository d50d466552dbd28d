// The step is the unit of work: of the code, of status, and of what a person sees in Temporal.

/** What carries a step out. */
export type Runner =
  /** A Job, or another of the step types. It is made in attempts, and each lasts until that has ended. */
  | 'job'
  /** Objects that Windlass writes and then waits for, such as a Deployment. */
  | 'objects'
  /** An App's provisioners, within one activity. */
  | 'provisioners'
  /** A few requests, within one activity. */
  | 'requests'
  /** Nothing runs. The step lasts until what it waits for has come. */
  | 'wait';

export interface Step<Name extends string = string, Reason extends string = string> {
  name: Name;
  /** For people. It names the step's row in Temporal's timeline. */
  title: string;
  runner: Runner;
  /** The reason of the Reconciling condition while the step goes well. */
  reason?: Reason;
  /**
   * The step that undoes it after it has failed for good: `update` if an earlier version has succeeded, and otherwise
   * `first`. A step without this field never fails for good. It is tried until it succeeds.
   */
  undo?: { first?: Name; update?: Name };
  /** Cancelling the run in Temporal stops it. */
  cancellable?: boolean;
}

/** A kind's steps, in the order in which they are taken. The kind's `nextMove` in `plan/` says which one is due. */
export type Steps<Name extends string = string, Reason extends string = string> = Record<Name, Step<Name, Reason>>;

/** Every kind has `upkeep`, which is due when a look finds something to change that belongs to no other step. */
export function defineSteps<Name extends string, Reason extends string = never>(
  steps: Record<Name | 'upkeep', Omit<Step<NoInfer<Name>, Reason>, 'name'>>,
): Steps<Name | 'upkeep', Reason> {
  const named = Object.entries<object>(steps).map(([name, step]) => [name, { name, ...step }]);
  return Object.fromEntries(named) as Steps<Name | 'upkeep', Reason>;
}

export type UndoStep = 'rollback' | 'compensate';

/** An update goes back to the last good version, and a first one is removed. */
export const USUAL_UNDO = { first: 'compensate', update: 'rollback' } as const;

/** The last step of a deleted object. It removes what Windlass made for the object, and then the finalizer. */
export const RELEASE = { title: 'Clean up and remove the finalizer', runner: 'requests' } as const;

export function isUndo(step: string | undefined): step is UndoStep {
  return step === 'rollback' || step === 'compensate';
}

/** Takes the name of any move, since not all are steps. */
export function isCancellableStep(steps: Steps, name: string | undefined): boolean {
  return steps[name ?? '']?.cancellable ?? false;
}
