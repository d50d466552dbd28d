// What a Job says of itself.
import type { Job } from '../../api/objects.js';

export const SUCCESS_CONDITIONS = ['Complete', 'SuccessCriteriaMet'];
export const FAILURE_CONDITIONS = ['Failed', 'FailureTarget'];

/** The earliest of these conditions that is true. */
export function jobCondition(
  job: Job | undefined,
  ...types: string[]
): { reason?: string; message?: string; lastTransitionTime?: string } | undefined {
  return job?.status?.conditions?.find(({ type, status }) => types.includes(type) && status === 'True');
}
