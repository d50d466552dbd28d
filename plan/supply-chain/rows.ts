// A Workload's timeline has a row for each step of its chain, from when its inputs are there until it is healthy.
import type { Outcome, Row } from '../../api/progress.js';
import type { StepStatus } from '../../api/stamping-status.js';
import { STEPS } from '../../api/steps/supply-chain.js';
import type { Workload } from '../../api/supply-chain.js';
import { STOPPED } from '../rows.js';

export function chainRows({ status }: Workload): Row[] {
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

function outcomeOf({ conditions, stampedRef }: StepStatus, mayPass: boolean): Outcome | undefined {
  const { status, message = '' } = conditions?.find(({ type }) => type === 'Ready') ?? {};
  if (status === 'False' && !mayPass) return { result: 'failed', message };
  if (status !== 'True') return undefined;
  return {
    result: 'succeeded',
    message: stampedRef ? `${stampedRef.kind} ${stampedRef.name} is healthy` : 'Passed on',
  };
}
