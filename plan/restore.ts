// How an object that was restored from a backup is told from a new one.
import type { Managed } from '../api/kind.js';
import { ANNOTATION } from '../api/labels.js';

/** It carries the annotations of an object with another name. */
export function isCopy({ metadata: { annotations, name } }: Managed): boolean {
  return (annotations?.[ANNOTATION.provisionedAs] ?? name) !== name;
}

/** The UID of the first object of this name that ran a Job. */
function provisionerOf(object: Managed): string | undefined {
  return isCopy(object) ? undefined : object.metadata.annotations?.[ANNOTATION.provisionedBy] || undefined;
}

export function isRestored(object: Managed): boolean {
  return (provisionerOf(object) ?? object.metadata.uid) !== object.metadata.uid;
}

/** The annotations to have before the first effect. */
export function provisionMarks(object: Managed): Record<string, string> {
  const { uid, name } = object.metadata;
  return { [ANNOTATION.provisionedBy]: provisionerOf(object) ?? uid, [ANNOTATION.provisionedAs]: name };
}
