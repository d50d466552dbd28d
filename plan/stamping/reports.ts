// The reports of every owner. Each has exactly Cartographer's conditions, so its phase says the rest.
import type { Reason, Report } from '../../api/conditions.js';
import type { Managed } from '../../api/kind.js';
import { isSuspended } from '../../api/requests.js';
import type { ConditionState } from '../../api/stamping-status.js';
import { failureStands } from '../work.js';
import { readiness } from './outcome.js';

const STATES = {
  Ready: 'ready',
  Progressing: 'reconciling',
  Waiting: 'reconciling',
  Expired: 'idle',
  Failed: 'stalled',
} as const;

/** `trouble` is the phase if a condition is False, and `success` the message if all are True. */
export function reportOf(
  conditions: Record<string, ConditionState>,
  trouble: keyof typeof STATES = 'Failed',
  success = 'Every step is stamped and healthy',
): Report {
  const ready = readiness(Object.values(conditions));
  const message = ready.message || success;
  const phase = ready.status === 'True' ? 'Ready' : ready.status === 'Unknown' ? 'Progressing' : trouble;
  const all = Object.entries({ ...conditions, Ready: { ...ready, message } }).map(([type, one]) => ({ type, ...one }));
  return { phase, state: STATES[phase], reason: ready.reason as Reason, message, conditions: all, exclusive: true };
}

/**
 * Changes Ready, and leaves the other conditions as the last look found them. Those that were True of an earlier spec
 * become Unknown, because a gate would take them for the result of this one.
 */
export function readyReport({ metadata, status }: Managed, report: Omit<Report, 'conditions'>): Report {
  const others = (status?.conditions ?? [])
    .filter(({ type }) => type !== 'Ready')
    .map((one) =>
      one.status === 'True' && one.observedGeneration !== metadata.generation
        ? { type: one.type, status: 'Unknown', reason: report.reason }
        : one,
    );
  const ready = { type: 'Ready', status: report.state === 'stalled' ? 'False' : 'Unknown', reason: report.reason };
  return { ...report, conditions: [...others, ready], exclusive: true };
}

/** The report of an object that a person has told to rest. */
export function haltReport(object: Managed): Report | undefined {
  const failure = object.status?.failure;
  if (failure && failureStands(object, () => true)) {
    return readyReport(object, { phase: 'Failed', state: 'stalled', reason: 'Cancelled', message: failure.message });
  }
  const message = 'Nothing is stamped while windlass.dev/suspend is true';
  return isSuspended(object)
    ? readyReport(object, { phase: 'Suspended', state: 'idle', reason: 'Suspended', message })
    : undefined;
}
