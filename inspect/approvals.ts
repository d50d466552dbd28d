// Finding the plans that wait for a person, and approving one in the caller's own name.
import { type AppDeployment, appDeployments } from '../api/app-deployment.js';
import { ANNOTATION } from '../api/labels.js';
import { ownerSelector } from '../api/names.js';
import { operations } from '../api/operation.js';
import type { Plan } from '../api/safe-changes.js';
import { approverOf, awaitsApproval } from '../plan/app-deployment/approval.js';
import { summaryOf } from '../plan/kinds.js';
import { UserError } from '../platform/errors.js';
import type { Kube } from '../platform/kube/client.js';
import { type Found, found, label } from './target.js';

export interface PendingPlan {
  target: Found;
  plan: Plan;
}

/** Those of an Operation are on its AppDeployments. */
export async function pendingPlans(kube: Kube, { kind, namespace, name, object }: Found): Promise<PendingPlan[]> {
  const labelSelector = ownerSelector({ kind: kind.kind, name });
  const own = kind.kind === appDeployments.kind ? [object as AppDeployment] : [];
  const apps = kind.kind === operations.kind ? await kube.list(appDeployments, { namespace, labelSelector }) : own;
  return apps.flatMap((app) => {
    const plan = app.status?.plan;
    return plan && awaitsApproval(app) && !approverOf(app, plan) ? [{ target: found(appDeployments, app), plan }] : [];
  });
}

/** Throws unless exactly one plan is meant. */
export async function choosePlan(kube: Kube, target: Found, id?: string): Promise<PendingPlan> {
  const pending = await pendingPlans(kube, target);
  const [chosen, another] = pending.filter(({ plan }) => id === undefined || plan.id === id);
  if (chosen && !another) return chosen;
  if (pending.length === 0)
    throw new UserError(`Nothing in ${label(target)} awaits approval. It is ${summaryOf(target.object).phase}.`);
  const list = pending.map(
    (one) => `\n  ${label(one.target)}, plan ${one.plan.id}: ${one.plan.summary ?? 'no summary'}`,
  );
  const problem = another
    ? 'Several plans await approval. Name one'
    : `The plan ${id} does not await approval. These do`;
  throw new UserError(`${problem}:${list.join('')}`);
}

/** The name by which the API server knows the caller. */
export async function whoAmI(kube: Kube): Promise<string> {
  const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
  const review = await kube.transport.json<{ status: { userInfo: { username: string } } }>({
    method: 'POST',
    path,
    body: {},
  });
  return review.status.userInfo.username;
}

/** Resolves to the approver's name. Admission refuses any other than the caller's own. */
export async function approve(kube: Kube, { target, plan }: PendingPlan): Promise<string> {
  const username = await whoAmI(kube);
  const annotations = { [ANNOTATION.approve]: plan.id, [ANNOTATION.approvedBy]: username };
  await kube.merge(appDeployments, target, { metadata: { uid: target.uid, annotations } });
  return username;
}
