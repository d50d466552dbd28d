// Approvals, history and rollback.
import type { AppDeployment } from '../../api/app-deployment.js';
import { pendingPlans } from '../../inspect/approvals.js';
import { planRollback, readHistory, readSpec, rollBack } from '../../inspect/history.js';
import type { Found } from '../../inspect/target.js';
import { awaitsApproval } from '../../plan/app-deployment/approval.js';
import { applicationNameOf } from '../../plan/app-deployment/names.js';
import { causeOfUpdate } from '../../plan/app-deployment/reruns.js';
import { differences } from '../../plan/differences.js';
import { describeChange, hasHistory } from '../../plan/history.js';
import { mapConcurrently } from '../../platform/concurrency.js';
import type { Kube } from '../../platform/kube/client.js';
import type { Approval, Detail, RollbackPreview } from '../contract.js';
import { HttpError, orForbidden } from '../server/problems.js';
import { may } from './rights.js';

export async function approvalsOf(kube: Kube, whole: Found): Promise<Approval[]> {
  const pending = awaitsApproval(whole.object) ? await pendingPlans(kube, whole) : [];
  return mapConcurrently(pending, async ({ target, plan: { id, summary, since, logs, input } }) => {
    const { kind, namespace, name, object } = target;
    const { value: inEffect } = await orForbidden(readSpec(kube, object, object.status?.lastGoodRevision));
    return {
      id,
      ref: { kind: kind.kind, namespace, name },
      application: applicationNameOf(object)?.application,
      summary,
      since,
      hasLog: Boolean(logs?.length),
      differences: inEffect && differences(inEffect, object.spec),
      cause: causeOfUpdate(object as AppDeployment, input),
      mayApprove: await may(kube, 'approve', kind, target),
    };
  });
}

export async function historyOf(kube: Kube, target: Found): Promise<NonNullable<Detail['history']['value']>> {
  const entries = hasHistory(target.object) ? await readHistory(kube, target) : [];
  return entries.map((entry) => ({ ...entry, description: describeChange(entry) })).reverse();
}

export async function previewRollback(kube: Kube, target: Found, to: number): Promise<RollbackPreview> {
  const { differences: changes, warnings } = await planRollback(kube, target, to);
  return { generation: target.object.metadata.generation, differences: changes, warnings };
}

/** `generation` is the one whose preview the user has confirmed. */
export async function confirmRollback(kube: Kube, target: Found, to: number, generation: number): Promise<void> {
  if (generation !== target.object.metadata.generation)
    throw new HttpError(409, 'It has been edited meanwhile, so nothing was rolled back.');
  await rollBack(kube, target, await planRollback(kube, target, to));
}
