import { ApplicationFailure } from '@temporalio/common';
import { messageOf } from '../platform/errors.js';
import { KubeError } from '../platform/kube/errors.js';
import type { Logger } from '../platform/log.js';

/** What is final has been put into status or thrown as such. Anything else is transient, and the workflow backs off. */
export function asFailure(error: unknown, log: Logger): ApplicationFailure {
  if (error instanceof ApplicationFailure) return error;
  const message = messageOf(error);
  log.warn(`Will try again: ${message}`);
  log.debug({ err: error }, 'Activity failed');
  const retryAfterMs = error instanceof KubeError ? error.retryAfterMs : undefined;
  return ApplicationFailure.create({ message, type: 'Transient', details: [retryAfterMs ?? 0] });
}
