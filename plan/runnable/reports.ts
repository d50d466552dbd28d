// A Runnable's conditions, in Cartographer's order.
import type { Report } from '../../api/conditions.js';
import type { ConditionState } from '../../api/stamping-status.js';
import { conditionState } from '../stamping/health.js';
import type { Fault } from '../stamping/lookup.js';
import { gravestTrouble, type Outcome } from '../stamping/outcome.js';
import { reportOf } from '../stamping/reports.js';

const NO_RUN = conditionState('Unknown', 'Unknown', 'There is no run for this input');

/** A missing account leaves out the condition of the run. */
export function faultReport({ reason, message }: { reason: string } & Pick<Fault, 'message'>, waits = false): Report {
  const conditions = {
    RunTemplateReady: conditionState('False', reason, message),
    ...(reason !== 'ServiceAccountError' && { StampedObjectCondition: NO_RUN }),
  };
  return reportOf(conditions, waits ? 'Waiting' : 'Failed');
}

/** `note` is something wrong that holds nothing up. */
export function runReport(outcome: Outcome, note?: string): Report {
  const { state, submitted, health, waits, record } = outcome;
  if (state === 'failed') {
    const isRejected = submitted.reason === 'TemplateRejectedByAPIServer';
    return faultReport({ ...submitted, ...(isRejected && { reason: 'StampedObjectRejectedByAPIServer' }) }, waits);
  }
  const run = `${record.stampedRef?.kind} ${record.stampedRef?.name}`;
  const notes = [submitted.status === 'True' && submitted.message, note].filter(Boolean).join('. ');
  const conditions = {
    RunTemplateReady: outputFault(outcome, run) ?? conditionState('True', 'Ready', notes),
    StampedObjectCondition: { ...health, reason: health.reason === 'Unknown' ? 'Unknown' : 'SucceededCondition' },
  };
  return reportOf(conditions, gravestTrouble([outcome]), `${run} has succeeded`);
}

function outputFault({ health, missing, outputs, record }: Outcome, run: string): ConditionState | undefined {
  if (health.status !== 'True') return undefined;
  const fault = (why = ''): ConditionState => conditionState('False', 'OutputPathNotSatisfied', `${run}: ${why}`);
  if (record.passed?.name !== record.run?.name) return fault(missing);
  return outputs?.secretDigest ? fault("its outputs hold a Secret's value, which status must not show") : undefined;
}
