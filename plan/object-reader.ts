// How a predicate reads any other objects. It is asked again whenever something that it has read changes.
// The first read of a source throws, to be repeated once the source is listed: a predicate must not catch every error.
import type { KubeObject, Resource } from '../api/objects.js';

/** Objects that the watcher keeps a copy of, from when they are first read until nothing reads them any more. */
export interface Source<T extends KubeObject = KubeObject> {
  resource: Resource<T>;
  namespace?: string;
  labelSelector?: string;
  metadataOnly?: true;
  /** The user to watch as, instead of Windlass itself. */
  as?: string;
}

/** The keys under which an object is found. Pass the same function each time: it identifies the index. */
export type Index<T> = (object: T) => string[];

export interface ObjectReader {
  find<T extends KubeObject>(source: Source<T>, at: { namespace?: string; name: string }): T | undefined;
  all<T extends KubeObject>(source: Source<T>): T[];
  indexed<T extends KubeObject>(source: Source<T>, index: Index<T>, key: string): T[];
  /**
   * Why the source cannot be watched at present, so that its copy may be empty or old. It is tried again every few
   * seconds. `Failing` is any other error that has kept it from ever being listed, such as a conversion webhook's.
   */
  refusal(source: Source): 'NotServed' | 'Forbidden' | 'Failing' | undefined;
  /** Whether this time, in epoch milliseconds, has come. If not, the object is judged again when it does. */
  hasPassed(time: number): boolean;
}
