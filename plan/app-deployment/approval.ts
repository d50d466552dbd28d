// Whether a provision needs a plan or a person's approval before it may start.
import type { AppDeployment } from '../../api/app-deployment.js';
import { isObserved, leadingCondition } from '../../api/conditions.js';
import { digest } from '../../api/digest.js';
import type { Managed } from '../../api/kind.js';
import { ANNOTATION } from '../../api/labels.js';
import type { Pod } from '../../api/objects.js';
import { pendingRetry } from '../../api/requests.js';
import type { Plan } from '../../api/safe-changes.js';
import { Problem } from '../problem.js';
import { provisionOf } from '../step-types/order.js';
import { hasBeenReady } from './deletion-policy.js';
import { isRerunOf } from './dependencies.js';
import { operationOf } from './holds.js';
import { outputsOf } from './outputs.js';

/** `input` is that of the provision in question. One that may be a dropped application under a new name is no first one. */
export function needsApproval(app: AppDeployment, input?: string): boolean {
  const { approval } = app.spec;
  const isUpdate = hasBeenReady(app) || ANNOTATION.mayReplace in (app.metadata.annotations ?? {});
  return (approval === 'Always' || (approval === 'Updates' && isUpdate)) && !isUndoneByOperation(app, input);
}

/**
 * An Operation that rolls back names the provision that it goes back to, so that no other edit can slip through. A rerun
 * of what is in effect anyway undoes nothing.
 */
function isUndoneByOperation(app: AppDeployment, input = ''): boolean {
  const { attemptedInput, appliedInput } = app.status ?? {};
  const isMarked =
    Boolean(operationOf(app)) && app.metadata.annotations?.[ANNOTATION.undo] === digest(provisionOf(app.spec));
  return isMarked && !isRerunOf(appliedInput ?? attemptedInput, input);
}

/** A retry has a plan that awaits approval made anew, since the world may have changed under it. */
export function dropPlanOnRetry(app: AppDeployment): void {
  if (pendingRetry(app) !== undefined && app.status?.plan && !app.status.plan.approvedBy && !app.status.work)
    delete app.status.plan;
}

/** The recorded plan, if it was made for this very spec and these inputs. */
export function currentPlan({ metadata, status }: AppDeployment, input: string): Plan | undefined {
  return status?.plan?.generation === metadata.generation && status.plan.input === input ? status.plan : undefined;
}

export function approverOf({ metadata: { annotations = {} } }: AppDeployment, plan: Plan): string | undefined {
  if (plan.approvedBy || annotations[ANNOTATION.approve] !== plan.id) return plan.approvedBy;
  // The name can be missing only where the admission policies are not installed.
  return annotations[ANNOTATION.approvedBy] || 'an unknown user';
}

/** The first step towards provisioning this input that has not been taken yet. */
export function stepBefore(app: AppDeployment, input: string): 'plan' | 'approval' | 'provision' {
  if (!needsApproval(app, input)) return 'provision';
  const plan = currentPlan(app, input);
  if (!plan) return app.spec.plan ? 'plan' : 'approval';
  return plan.changes && !approverOf(app, plan) ? 'approval' : 'provision';
}

/** What a plan Job has reported. One that says nothing may change anything. Throws a Problem if it cannot be read. */
export function findingsOf(pod: Pod | undefined): { changes: boolean; summary?: string } {
  const { changes = true, summary } = (pod && outputsOf(pod)) ?? {};
  if (typeof changes !== 'boolean') throw new Problem('"changes" in its termination message is not true or false');
  if (summary === undefined || typeof summary === 'string') return { changes, summary };
  throw new Problem('"summary" in its termination message is not a string');
}

export function awaitsApproval(object: Managed): boolean {
  return isObserved(object) && leadingCondition(object)?.reason === 'AwaitingApproval';
}
