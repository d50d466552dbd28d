// What the watcher asks of each kind.
import type { Kind, Managed } from '../api/kind.js';
import { ANNOTATION, FINALIZER } from '../api/labels.js';
import { isDeleted } from '../api/requests.js';

/** An object needs a workflow. */
export interface Due {
  workflow: string;
  /** Everything that the workflow may be waiting for. It is woken when this changes. */
  awaited: unknown;
  /**
   * What status says it waits for, if that no longer holds. The workflow can see a state that came and went between
   * two looks of the watcher, to which `awaited` then seems unchanged.
   */
  outdatedWait?: string;
}

/** The objects of one kind in one namespace, as last seen. */
export interface Neighbours<T> {
  get(name: string): T | undefined;
  /** Those whose `references` include this name. */
  referringTo(name: string): T[];
}

export interface Schedule<T extends Managed> {
  /** Undefined when the object is settled. */
  due(object: T, neighbours: Neighbours<T>): Due | undefined;
  /** The names of the other objects whose changes can matter to this one. */
  references(object: T): string[];
  /** The names of the other objects to which a change matters. Most changes matter to none. */
  wakes(before: T | undefined, after: T | undefined, neighbours: Neighbours<T>): string[];
}

/** What users can change. The workflow's own writes are not part of it, so they do not wake it. */
export function requestsOf({ metadata }: Managed): unknown[] {
  const asked = [ANNOTATION.retry, ANNOTATION.suspend, ANNOTATION.abandon].map((key) => metadata.annotations?.[key]);
  return [metadata.uid, metadata.generation, metadata.deletionTimestamp, ...asked];
}

/** Deleted, and held only by finalizers that are not ours. */
export function isReleased(kind: Kind, object: Managed): boolean {
  const ours = [FINALIZER.teardown, ...kind.inheritedFinalizers];
  return isDeleted(object) && !object.metadata.finalizers?.some((name) => ours.includes(name));
}
