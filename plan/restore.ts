// The marks on an object itself: how a restored one is told from a new one, and whether they have been lost.
import { hasFinalizer } from '../api/finalizers.js';
import type { Managed } from '../api/kind.js';
import { ANNOTATION } from '../api/labels.js';
import { isDeleted } from '../api/requests.js';

/** It carries the annotations of an object with another name. */
export function isCopy({ metadata: { annotations, name } }: Managed): boolean {
  return (annotations?.[ANNOTATION.provisionedAs] ?? name) !== name;
}

/** The UID of the first object of this name that ran a Job. An Operation keeps a copy in its status. */
export function provisionerOf(object: Managed): string | undefined {
  const { provisionedBy } = (object.status ?? {}) as { provisionedBy?: string };
  return isCopy(object) ? undefined : object.metadata.annotations?.[ANNOTATION.provisionedBy] || provisionedBy;
}

export function isRestored(object: Managed): boolean {
  return (provisionerOf(object) ?? object.metadata.uid) !== object.metadata.uid;
}

/** The annotations to have before the first effect. */
export function provisionMarks(object: Managed): Record<string, string> {
  const { uid, name } = object.metadata;
  return { [ANNOTATION.provisionedBy]: provisionerOf(object) ?? uid, [ANNOTATION.provisionedAs]: name };
}

/** Whether it has the finalizer and these annotations, or is past getting them. */
export function isGuarded(object: Managed, marks: Record<string, string> = {}): boolean {
  const isMarked = Object.entries(marks).every(([key, value]) => object.metadata.annotations?.[key] === value);
  return isDeleted(object) || (isMarked && hasFinalizer(object));
}

/**
 * For a schedule's `outdatedWait`, which wakes a running workflow when it appears and not when it goes. `kubectl replace`
 * removes the finalizer and the annotations, and changes nothing else that the workflow waits for.
 */
export function lossOfMarks(object: Managed, marks?: Record<string, string>): string | undefined {
  return object.status?.workflow && !isGuarded(object, marks) ? object.metadata.resourceVersion : undefined;
}
