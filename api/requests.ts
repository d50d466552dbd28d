// What a user has asked of an object through its metadata.
import type { Managed } from './kind.js';
import { ANNOTATION } from './labels.js';

export function isDeleted({ metadata }: Managed): boolean {
  return metadata.deletionTimestamp !== undefined;
}

export function isSuspended({ metadata }: Managed): boolean {
  return metadata.annotations?.[ANNOTATION.suspend] === 'true';
}

export function isAbandoned(object: Managed): boolean {
  return isDeleted(object) && object.metadata.annotations?.[ANNOTATION.abandon] === 'true';
}

/** The value of the retry annotation, if it has not been acted on yet. */
export function pendingRetry({ metadata, status }: Managed): string | undefined {
  const asked = metadata.annotations?.[ANNOTATION.retry];
  return asked === status?.handledRetry ? undefined : asked;
}

export function canBeRerun({ kind }: Pick<Managed, 'kind'>): boolean {
  return kind === 'AppDeployment' || kind === 'Operation';
}

/** As `pendingRetry`, for the rerun annotation. Kinds that cannot be rerun ignore it. */
export function pendingRerun({ kind, metadata, status }: Managed): string | undefined {
  const asked = canBeRerun({ kind }) ? metadata.annotations?.[ANNOTATION.rerun] : undefined;
  return asked === (status as { handledRerun?: string } | undefined)?.handledRerun ? undefined : asked;
}
