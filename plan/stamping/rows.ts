// An owner's timeline has a row for each of its steps, from when its inputs are there until it is healthy.
import type { Outcome, Row } from '../../api/progress.js';
import type { StepStatus } from '../../api/stamping-status.js';
import { STEPS } from '../../api/steps/supply-chain.js';
import { STOPPED } from '../rows.js';
import type { StampOwner } from './input.js';
import { EXPIRED } from './outcome.js';

export function stepRows({ status }: StampOwner): Row[] {
  const steps = status?.resources ?? [];
  const hasOutputs = (input: { name: string }): boolean =>
    steps.some(({ name, outputs }) => name === input.name && outputs);
  return steps.flatMap((step): Row[] => {
    // In the phase Waiting, what has gone wrong can pass by itself.
    const outcome = outcomeOf(step, status?.phase === 'Waiting');
    if (!outcome && !(status?.following && (step.inputs ?? []).every(hasOutputs))) return [];
    const mark = [step.uid, step.applied?.digest, step.run?.name].join('/');
    const { name, title } = STEPS.stamp;
    return [{ id: step.name, step: name, title: `${title} ${step.name}`, outcome, ifGone: STOPPED, mark }];
  });
}

function outcomeOf({ conditions, stampedRef, reconciling }: StepStatus, mayPass: boolean): Outcome | undefined {
  const { status, reason, message = '' } = conditions?.find(({ type }) => type === 'Ready') ?? {};
  if (reason === EXPIRED) return { result: 'stopped', message };
  if (status === 'False' && !mayPass && !reconciling) return { result: 'failed', message };
  if (status !== 'True') return undefined;
  return {
    result: 'succeeded',
    message: stampedRef ? `${stampedRef.kind} ${stampedRef.name} is healthy` : 'Passed on',
  };
}
