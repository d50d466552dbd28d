// What applying some objects would do. Each kind answers with the functions that decide the real thing.
import type { Managed } from '../api/kind.js';
import type { KubeObject } from '../api/objects.js';
import type { ObjectReader } from './object-reader.js';
import type { Order } from './step-types/order.js';

/** `mayRun` depends on a result that is not known yet. `stall` needs a person. */
export type Action = 'run' | 'mayRun' | 'reuse' | 'remove' | 'wait' | 'stall';

export interface Planned {
  object: Managed;
  action: Action;
  /** The step, or what is reused or removed. */
  what: string;
  why?: string;
  /** A teardown runs. */
  destructive?: boolean;
  /** Steps with the same number run side by side. What does not run has none. */
  order?: number;
  /** What the workflow would try as a dry run first. */
  jobs?: () => Order[];
  /** What would happen to each object of a manifests step. */
  changes?: string[];
}

/** Takes the applied objects of one family. `reader` is the cluster as it would be with all of them stored. */
export type Previewer<T extends KubeObject = KubeObject> = (applied: T[], reader: ObjectReader) => Planned[];

/** The object as it would be once its run has succeeded, so that those which wait for it can be judged. */
export function asReady<T extends Managed>(object: T, status: Partial<T['status']> = {}): T {
  const ready = { type: 'Ready', status: 'True', reason: 'Planned', message: '', lastTransitionTime: '' };
  const settled = { work: undefined, failure: undefined, observedGeneration: object.metadata.generation };
  return { ...object, status: { ...object.status, ...settled, conditions: [ready], ...status } };
}
