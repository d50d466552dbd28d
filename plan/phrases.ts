// What several kinds say in their status, in the same words.
import type { CommonStatus } from '../api/schema.js';

export const IS_SUSPENDED = 'Suspended. Remove the annotation windlass.dev/suspend to go on';

export function undoing(message: string, failure: CommonStatus['failure']): string {
  return `Undoing a failure. ${message}. The failure: ${failure?.message}`;
}
