// What `windlass status` and the console show of an owner and its steps.
import { isDeleted } from '../../api/requests.js';
import type { StepStatus } from '../../api/stamping-status.js';
import { type Outliner, pointerTo, type StatusSummary, type State, usualSummary } from '../outline.js';
import type { StampOwner } from './input.js';
import { EXPIRED } from './outcome.js';

/** These kinds have no Reconciling condition, so their phase says that work goes on. */
const UNDER_WAY: Record<string, State | undefined> = { Progressing: 'working', Waiting: 'waiting' };

const DELETING: StatusSummary = { state: 'working', phase: 'Deleting', message: 'Waiting for what it stamped to go' };

function summary(owner: StampOwner): StatusSummary {
  if (isDeleted(owner)) return DELETING;
  const usual = usualSummary(owner);
  return { ...usual, state: UNDER_WAY[usual.phase] ?? usual.state };
}

function summaryOfStep({ conditions = [], seen, reconciling }: StepStatus, mayPass: boolean): StatusSummary {
  const { status, reason, message } = conditions.find(({ type }) => type === 'Ready') ?? {};
  if (status === 'True') return { state: 'ready', phase: 'Ready', reason, message };
  if (reason === EXPIRED) return { state: 'idle', phase: EXPIRED, reason, message };
  if (status === 'False' && !mayPass && !reconciling) return { state: 'failed', phase: 'Failed', reason, message };
  const isAtWork = reconciling ?? (status === 'Unknown' && seen !== undefined);
  return { state: isAtWork ? 'working' : 'waiting', phase: isAtWork ? 'Progressing' : 'Waiting', reason, message };
}

export const stampingOutliner: Outliner<StampOwner> = {
  summary,
  steps: ({ status }) =>
    (status?.resources ?? []).map((step) => ({
      ...summaryOfStep(step, status?.phase === 'Waiting'),
      name: step.name,
      after: [...new Set(step.inputs?.map(({ name }) => name))],
      objects: step.stampedRef ? [pointerTo(step.stampedRef, step.stampedRef)] : [],
    })),
};
