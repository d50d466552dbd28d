// What a kind tells the fault suite about itself.
import type { Kind } from '../../../api/kind.js';
import type { Resource } from '../../../api/objects.js';
import type { Trial } from '../rig/trial.js';

/** What a test wants of an object, in no kind's terms. */
export interface Wish {
  /** The ledger's name for the provisioning step, by default `up`. Another name is an edit that must run again. */
  step?: string;
  fails?: boolean;
  /** Given only to kinds that have dependencies. */
  needs?: string[];
}

/** A short piece of an object's life, which is told once for every fault. */
export interface Story {
  /** Brings about the starting point, free of faults. */
  arrange?(trial: Trial): Promise<unknown>;
  /** What the user does. It must not wait for Windlass, which may be down. */
  act(trial: Trial): Promise<unknown>;
  /** Waits for the story's end, and asserts what the user then sees. */
  outcome(trial: Trial): Promise<unknown>;
  /** The object and step during which Temporal is wiped, or the run terminated. */
  midpoint: [object: string, step: string];
  /** Asserts what must still hold at the midpoint, once the fault has struck. */
  atMidpoint?(trial: Trial): Promise<unknown>;
  /** How every pod of the story ends, those of `arrange` included, in order. */
  expected: string[];
  /** `expected` is sorted, because the story leaves the order open. */
  inAnyOrder?: boolean;
  /** Lets its objects be deleted, once the outcome has been checked. */
  unlock?(trial: Trial): Promise<unknown>;
  /** Leaves the crash at each of its writes to the long run. */
  costly?: boolean;
}

export interface Scenario {
  kind: Kind;
  hasDependencies: boolean;
  /** Without a `down` step in the ledger, only `leftovers` shows that all was torn down. */
  hasTeardownJob: boolean;
  /** How many objects are under way when a part is killed. A multiple of 5. */
  fleet: number;
  /** The reason that an object gives while the Job of an earlier one of its name still runs, if it waits for that. */
  behindEarlierJob?: string;
  /** What an object made is torn down even when its finalizer is removed by hand. */
  collected?: boolean;
  /** Other objects that the wish needs. They are applied first. One for each edit means that none is skipped. */
  companions?(trial: Trial, name: string, wish: Wish): { resource: Resource<unknown>; manifest: object }[];
  /** Which writes to crash at, if not all: those of another kind's workflows are covered by its own stories. */
  isOwnWrite?(write: string): boolean;
  labels?(trial: Trial): Record<string, string>;
  /** What its pods run comes from `trial.ledger`. */
  spec(trial: Trial, name: string, wish: Wish): object;
  stories: Record<string, Story>;
  /** The names of whatever Windlass made for this trial's objects and has not removed. */
  leftovers(trial: Trial): Promise<string[]>;
}
