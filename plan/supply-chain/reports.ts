// A Workload's conditions, in Cartographer's order.
import type { Reason, Report } from '../../api/conditions.js';
import type { Managed } from '../../api/kind.js';
import { isSuspended } from '../../api/requests.js';
import type { ConditionState } from '../../api/stamping-status.js';
import { conditionState } from '../stamping/health.js';
import { type Outcome, readiness, summarize } from '../stamping/outcome.js';
import { failureStands } from '../work.js';
import type { Fault } from './chain.js';

const CHAIN_READY = conditionState('True', 'Ready');

function reportOf(conditions: Record<string, ConditionState>, mayPass = false): Report {
  const ready = readiness(Object.values(conditions));
  const message = ready.message || 'Every step is stamped and healthy';
  const [phase, state] =
    ready.status === 'True'
      ? (['Ready', 'ready'] as const)
      : ready.status === 'Unknown'
        ? (['Progressing', 'reconciling'] as const)
        : mayPass
          ? (['Waiting', 'reconciling'] as const)
          : (['Failed', 'stalled'] as const);
  const all = Object.entries({ ...conditions, Ready: { ...ready, message } }).map(([type, one]) => ({ type, ...one }));
  return { phase, state, reason: ready.reason as Reason, message, conditions: all, exclusive: true };
}

/** A failure of the chain or the account leaves out the later conditions. */
export function faultReport({ reason, message }: Fault): Report {
  const failed = conditionState('False', reason, message);
  const isAccount = reason === 'ServiceAccountError';
  return reportOf(
    isAccount ? { SupplyChainReady: CHAIN_READY, ResourcesSubmitted: failed } : { SupplyChainReady: failed },
  );
}

/** `note` is something wrong that holds no step up. */
export function stepsReport(outcomes: Outcome[], note?: string): Report {
  const { submitted, healthy } = summarize(outcomes);
  const noted = { ...submitted, message: [submitted.message, note].filter(Boolean).join('. ') };
  const failed = outcomes.filter(({ state }) => state === 'failed');
  const mayPass = healthy.status !== 'False' && failed.every(({ waits }) => waits);
  return reportOf({ SupplyChainReady: CHAIN_READY, ResourcesSubmitted: noted, ResourcesHealthy: healthy }, mayPass);
}

/** Changes only Ready, and leaves the other conditions as the last look found them. */
export function readyReport(object: Managed, report: Omit<Report, 'conditions'>): Report {
  const others = (object.status?.conditions ?? []).filter(({ type }) => type !== 'Ready');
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
