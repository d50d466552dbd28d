import { appDeployments } from '../../api/app-deployment.js';
import { isDeleted } from '../../api/requests.js';
import { originalPhase } from '../../plan/app-deployment/takeover.js';
import { isRestored } from '../../plan/restore.js';
import { findFault, inputOf, specFor } from '../../plan/operation/applications.js';
import { acceptance, childrenOf, hasSpec } from '../../plan/operation/children.js';
import { identityMarks, isFromOriginal, needsAdoption, operationIdOf } from '../../plan/operation/identity.js';
import { saveRevision } from '../revisions.js';
import { listMarked, type OperationOwner, writeChild } from './children.js';

/** Settles the ID, and takes on what a backup or the original operator left, running nothing. */
export async function adopt(owner: OperationOwner): Promise<void> {
  const { object: operation, status, kube } = owner;
  if (!needsAdoption(operation)) return;
  const original = isFromOriginal(operation);
  const all = await (original ? kube.list(appDeployments, { namespace: owner.home }) : listMarked(owner));
  const id = (status.operationId = operationIdOf(operation, all) ?? '');
  const children = childrenOf(operation, all);
  await owner.guard(identityMarks(operation));
  if (!original && !isRestored(operation) && children.size === 0) return;

  status.inherited = true;
  // A status that came with a backup speaks of another cluster's AppDeployments and revisions.
  status.work = status.appliedInput = status.lastGoodRevision = undefined;
  // The original never passed an edit on, so its AppDeployments can differ from the spec. That must run nothing now.
  for (const [name, present] of original ? children : []) {
    const application = operation.spec.applications.find((one) => one.name === name);
    const spec = application && specFor(operation, id, application);
    await writeChild(owner, {
      name,
      present,
      annotations: spec && !hasSpec(present, spec) ? acceptance(present, spec) : {},
    });
  }
  if (originalPhase(operation) === 'Reconciled' && !isDeleted(operation) && !findFault(operation))
    await keepAsGood(owner);
  await owner.save();
}

export function saveApplications(owner: OperationOwner): Promise<string> {
  return saveRevision(owner, { applications: owner.object.spec.applications });
}

export async function keepAsGood(owner: OperationOwner, saved?: string): Promise<void> {
  const { object, status } = owner;
  status.lastGoodRevision = saved ?? (await saveApplications(owner));
  status.appliedInput = inputOf(object);
}
