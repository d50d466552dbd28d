// The rows in Temporal's timeline of the steps that only wait.
import type { AppDeployment } from '../../api/app-deployment.js';
import type { Outcome, Row } from '../../api/progress.js';
import { STEPS } from '../../api/steps/app-deployment.js';
import type { Step } from '../../api/steps/step.js';

function row({ name, title }: Step, id: string, success: string | undefined): Row {
  const outcome: Outcome | undefined = success ? { result: 'succeeded', message: success } : undefined;
  return { id: `${name}-${id}`, step: name, title, outcome };
}

export function waitRows({ status }: AppDeployment): Row[] {
  const { plan, slot } = status ?? {};
  return [
    ...(plan?.changes ? [row(STEPS.approval, plan.id, plan.approvedBy && `Approved by ${plan.approvedBy}`)] : []),
    ...(slot ? [row(STEPS.slot, slot.id, slot.held ? `It has a slot of group ${slot.group}` : undefined)] : []),
  ];
}
