// What several kinds say in their status, in the same words.
import type { CommonStatus } from '../api/schema.js';

export const IS_SUSPENDED = 'Suspended. Remove the annotation windlass.dev/suspend to go on';

export function undoing(message: string, failure: CommonStatus['failure']): string {
  return `Undoing a failure. ${message}. The failure: ${failure?.message}`;
}

/** What a message says of an undo, for where the failure is told by itself. The second wording is an App's. */
export function withoutCause(message: string, failure: CommonStatus['failure']): string {
  return ['The failure', 'This undoes a failure'].reduce(
    (rest, lead) => rest.replace(`. ${lead}: ${failure?.message}`, ''),
    message.replace(/^Undoing a failure\. /, ''),
  );
}
