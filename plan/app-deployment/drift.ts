// When a Ready object is checked for drift, and what its status says of that.
import type { AppDeployment } from '../../api/app-deployment.js';
import type { Report } from '../../api/conditions.js';
import { digest } from '../../api/digest.js';
import { durationMs } from '../../api/duration.js';
import { isSuspended } from '../../api/requests.js';
import { type Lookup, unreadyDependencies } from './dependencies.js';
import { holdsOn } from './holds.js';

/**
 * For an object with nothing else to do. In epoch milliseconds, and undefined while it is not to be checked. Each has
 * its own offset within the interval, so objects that were created together are not checked together.
 */
export function nextCheckAt(app: AppDeployment, lookup: Lookup): number | undefined {
  const { metadata, spec, status } = app;
  if (!spec.drift || !status?.drift || isSuspended(app) || holdsOn(app).length > 0) return undefined;
  // A plan that ran while a dependency is being changed would find drift that is none.
  if (unreadyDependencies(app, lookup).length > 0) return undefined;
  const [every, last] = [durationMs(spec.drift.every), Date.parse(status.drift.since)];
  const offset = parseInt(digest(metadata.uid, 12), 16) % every;
  return last + every - ((last - offset) % every);
}

/** The condition Drifted, once there has been a check. `trouble` is what holds up the one under way. */
export function driftConditions({ spec, status }: AppDeployment, trouble?: string): Report['conditions'] {
  const { found, summary, failure } = (spec.drift && status?.drift) ?? {};
  const problem = trouble ?? failure;
  const drifted = (state: string, reason: string, message: string): Report['conditions'] => [
    { type: 'Drifted', status: state, reason, message },
  ];
  if (found) return drifted('True', 'Drifted', summary ?? 'The plan finds changes');
  if (problem) return drifted('Unknown', 'CheckFailed', problem);
  return found === false ? drifted('False', 'NoDrift', 'The plan finds no changes') : [];
}
