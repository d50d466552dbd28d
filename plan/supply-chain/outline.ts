import type { StepStatus } from '../../api/stamping-status.js';
import type { SupplyChain, Workload } from '../../api/supply-chain.js';
import {
  type Outliner,
  pointerTo,
  type StatusSummary,
  type State,
  type StepSummary,
  usualSummary,
} from '../outline.js';
import { inputsOf, templatesOf } from '../stamping/steps.js';
import { stepsOf } from './chain.js';

/** These kinds have no Reconciling condition, so their phase says that work goes on. */
const UNDER_WAY: Record<string, State | undefined> = { Progressing: 'working', Waiting: 'waiting' };

function summary(workload: Workload): StatusSummary {
  const usual = usualSummary(workload);
  return { ...usual, state: UNDER_WAY[usual.phase] ?? usual.state };
}

function summaryOfStep({ conditions = [], seen }: StepStatus, mayPass: boolean): StatusSummary {
  const { status, reason, message } = conditions.find(({ type }) => type === 'Ready') ?? {};
  if (status === 'True') return { state: 'ready', phase: 'Ready', reason, message };
  if (status === 'False' && !mayPass) return { state: 'failed', phase: 'Failed', reason, message };
  const isStamped = status === 'Unknown' && seen !== undefined;
  return { state: isStamped ? 'working' : 'waiting', phase: isStamped ? 'Progressing' : 'Waiting', reason, message };
}

export const workloadOutliner: Outliner<Workload> = {
  summary,
  steps: ({ status }) =>
    (status?.resources ?? []).map((step) => ({
      ...summaryOfStep(step, status?.phase === 'Waiting'),
      name: step.name,
      after: [...new Set(step.inputs?.map(({ name }) => name))],
      objects: step.stampedRef ? [pointerTo(step.stampedRef, step.stampedRef)] : [],
    })),
};

/** A chain runs nothing itself. Its steps show the templates that they can stamp. */
export const supplyChainOutliner: Outliner<SupplyChain> = {
  steps: (chain) =>
    stepsOf(chain).map((step): StepSummary => ({
      name: step.name,
      state: 'idle',
      phase: 'Defined',
      after: [...new Set(inputsOf(step).map(({ from }) => from))],
      objects: templatesOf(step).map(({ kind, name }) => pointerTo({ apiVersion: chain.apiVersion, kind }, { name })),
    })),
};
