// The conditions of a Workload or a Deliverable, in Cartographer's order.
import type { Report } from '../../api/conditions.js';
import { conditionState } from '../stamping/health.js';
import type { Fault } from '../stamping/lookup.js';
import { gravestTrouble, type Outcome, summarize } from '../stamping/outcome.js';
import { reportOf } from '../stamping/reports.js';
import type { ChainFormat } from './format.js';

const CHAIN_READY = conditionState('True', 'Ready');

/** A failure of the chain or the account leaves out the later conditions. */
export function faultReport({ condition }: ChainFormat, { reason, message }: Fault): Report {
  const failed = conditionState('False', reason, message);
  const isAccount = reason === 'ServiceAccountError';
  return reportOf(isAccount ? { [condition]: CHAIN_READY, ResourcesSubmitted: failed } : { [condition]: failed });
}

/** `note` is something wrong that holds no step up. */
export function stepsReport({ condition }: ChainFormat, outcomes: Outcome[], note?: string): Report {
  const { submitted, healthy } = summarize(outcomes);
  const noted = { ...submitted, message: [submitted.message, note].filter(Boolean).join('. ') };
  const conditions = { [condition]: CHAIN_READY, ResourcesSubmitted: noted, ResourcesHealthy: healthy };
  return reportOf(conditions, gravestTrouble(outcomes));
}
