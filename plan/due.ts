// What the watcher asks of each kind.
import { hasFinalizer, hasInheritedFinalizer } from '../api/finalizers.js';
import type { Kind, Managed } from '../api/kind.js';
import { ANNOTATION } from '../api/labels.js';
import type { KubeObject } from '../api/objects.js';
import { isAbandoned, isDeleted } from '../api/requests.js';
import type { InventoryEntry } from '../api/schema.js';
import type { Hint, ObjectRef } from '../api/workflows.js';
import type { ObjectReader } from './object-reader.js';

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
  /** Set while nothing is due, but status describes the wait in outdated words. It changes with what they describe. */
  outdatedReport?: string;
  /** Sent with the wake-up. */
  hint?: Omit<Hint, 'at'>;
}

/** The objects of one kind in one namespace, as last seen. */
export interface Neighbours<T> {
  get(name: string): T | undefined;
  /** Those whose `references` include this name. */
  referringTo(name: string): T[];
}

/** A Secret, or a ConfigMap, that the watcher asks for by name. */
export interface SecretAddress {
  kind?: 'ConfigMap' | 'Secret';
  namespace?: string;
  name: string;
}

/** All that the watcher has seen around one object. */
export interface RelatedObjects<T> extends Neighbours<T> {
  reader: ObjectReader;
  kept(entry: InventoryEntry): KubeObject | undefined;
  /** For one of the object's `secrets`. Undefined until the watcher has asked. */
  secretExists(secret: SecretAddress): boolean | undefined;
  /** The same for its resourceVersion, which is empty if it does not exist. */
  versionOf(secret: SecretAddress): string | undefined;
  /** Whether Temporal lacks a Schedule that the object's status lists. */
  hasLostSchedule: boolean;
}

export interface Predicate<T extends Managed> {
  /** Undefined when the object is settled. */
  due(object: T, related: RelatedObjects<T>): Due | undefined;
  /** For an object that is not there, although others belong to it. Its driver's `absent` then runs. */
  dueWhenAbsent?(ref: ObjectRef, reader: ObjectReader): Due | undefined;
  /** The names of the other objects whose changes can matter to this one. */
  references?(object: T): string[];
  /** The names of the other objects to which a change matters. Most changes matter to none. */
  wakes?(before: T | undefined, after: T | undefined, neighbours: Neighbours<T>): string[];
  /** The Secrets whose coming and going matters to this object. */
  secrets?(object: T): SecretAddress[];
}

/** What users can change. The workflow's own writes are not part of it, so they do not wake it. */
export function requestsOf({ metadata }: Managed): unknown[] {
  const { retry, rerun, suspend, abandon, approve, undo } = ANNOTATION;
  const asked = [retry, rerun, suspend, abandon, approve, undo].map((key) => metadata.annotations?.[key]);
  return [metadata.uid, metadata.generation, metadata.deletionTimestamp, ...asked];
}

/** Deleted, and held only by finalizers that are not ours. */
export function isReleased(kind: Kind, object: Managed): boolean {
  return isDeleted(object) && !hasFinalizer(object) && !hasInheritedFinalizer(kind, object);
}

/** A Job that is running is seen to its end by the workflow that started it, even after deletion. */
export function workflowFor({ workflows }: Kind, object: Managed): string {
  const work = object.status?.work;
  // The one Job step of a removal has that workflow's name.
  const finishing = work?.job !== undefined && work.step !== workflows.remove && !isAbandoned(object);
  return isDeleted(object) && !finishing ? workflows.remove : workflows.apply;
}
