// What the watcher, workflows, activities and clients say to each other.
import { digest } from './digest.js';
import type { Change } from './schema.js';

export const TASK_QUEUE = 'windlass';

/** Says that something has changed. The workflow then looks for itself. It may carry a Hint. */
export const WAKE_SIGNAL = 'wake';

/** An answer from the watcher's cache, which would take an activity many reads. Without one, the activity makes them. */
export interface Hint<T = unknown> {
  /** A digest of the state that it was worked out for. It says nothing about any other. */
  about: string;
  answer: T;
  /** When it was worked out, in epoch milliseconds. */
  at: number;
}

/** Asks `applyResource` or `deleteResource` for its latest ResourceProgress. */
export const PROGRESS_QUERY = 'progress';

export const SEARCH_ATTRIBUTE = { kind: 'WindlassKind', namespace: 'WindlassNamespace', name: 'WindlassName' } as const;

export interface ObjectRef {
  kind: string;
  namespace?: string;
  name: string;
  /** Absent when the object is gone and only its leftovers are to be cleared. */
  uid?: string;
  /** The watcher has seen something that was created for it too late. If it is gone, Windlass removed it. */
  sweep?: boolean;
  /** What to call it, where its name means nothing to people. */
  label?: string;
}

/** How many characters of an ID Temporal can store in PostgreSQL or MySQL. */
export const ID_LENGTH = 255;

/** Cuts an ID that is too long, and ends it with a digest of the whole. No Kubernetes name holds the underscore. */
export function fitId(id: string, limit = ID_LENGTH): string {
  const characters = id.length > limit ? [...id] : [];
  if (characters.length <= limit) return id;
  const suffix = `_${digest(id, 32)}`;
  return characters.slice(0, limit - suffix.length).join('') + suffix;
}

/** Temporal runs one workflow per ID at a time, which makes this the object's lock. */
export function workflowId(ref: ObjectRef): string {
  return fitId(unshortenedId(ref));
}

/** Release 0.1.0 gave this to Temporal, however long it was. */
export function unshortenedId({ kind, namespace, name }: ObjectRef): string {
  return ['windlass', kind.toLowerCase(), namespace, name].filter(Boolean).join('/');
}

export function describeRef({ kind, namespace, name, label }: ObjectRef): string {
  return label ?? `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

/** The argument of `applyResource`. */
export interface ResourceManifest {
  apiVersion: string;
  kind: string;
  metadata: {
    name: string;
    namespace?: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
  };
  spec: unknown;
}

/** The argument of `deleteResource`. */
export interface ResourceAddress {
  apiVersion: string;
  kind: string;
  namespace?: string;
  name: string;
}

/** The argument of `rollBackResource`. Without `to`, it is the last other spec that succeeded. */
export interface RollbackRequest extends ResourceAddress {
  to?: number;
}

/** One field that differs between two specs. */
export interface Difference {
  /** Such as `applications[db].timeout`. */
  path: string;
  before?: unknown;
  after?: unknown;
}

/** What `resourceHistory` lists. */
export interface HistoryEntry extends Change {
  /** The fields that differ from the entry before it. Absent if either spec is unknown. */
  changed?: string[];
  /** Its spec is still there, and is not the present one. */
  canRollBack: boolean;
}

export interface ResourceProgress {
  phase: string;
  reason: string;
  message: string;
  /** While the reason is AwaitingApproval. `application` is set for an Operation. */
  plans?: { id: string; summary?: string; application?: string }[];
}
