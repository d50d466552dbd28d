// The moves of an Operation that take more than a line.
import { WorkflowNotFoundError } from '@temporalio/common';
import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { ANNOTATION } from '../../api/labels.js';
import { type StepName, STEPS } from '../../api/steps/operation.js';
import { workflowId } from '../../api/workflows.js';
import { lastChange, recordChange, seedHistory } from '../../plan/history.js';
import { allOrders } from '../../plan/app-deployment/orders.js';
import type { Refusal } from '../../plan/jobs/refusal.js';
import { inputOf } from '../../plan/operation/applications.js';
import { type Children, childrenOf } from '../../plan/operation/children.js';
import { underWay, working } from '../../plan/operation/reports.js';
import { type Planned, planWaves } from '../../plan/operation/waves.js';
import { teardownDigests, type Write } from '../../plan/operation/writes.js';
import { hasTeardown, type Order, typeChange } from '../../plan/step-types/order.js';
import { dropStep, failAttempt, finishStep, newWork } from '../../plan/work.js';
import { isAlreadyExists, isApiRefusal, isDenied, isInvalid } from '../../platform/kube/errors.js';
import { removeRevisionsExcept } from '../children.js';
import { dryRun } from '../jobs/preflight.js';
import { backingOff, due, type Moved, waiting } from '../progress.js';
import { listMarked, type OperationOwner, retryChildren, writeChild } from './children.js';
import { keepAsGood, saveApplications } from './takeover.js';

/** A fault in the last application must not come to light only after the others have been provisioned. */
export async function checkProvision(owner: OperationOwner, present: AppDeployment[]): Moved {
  const { object: operation, status } = owner;
  for (const change of planWaves(operation, present).flat()) {
    if (change.action !== 'add' && change.action !== 'change') continue;
    const refusal = await checkApplication(owner, change);
    if (refusal?.verdict !== 'invalid') continue;
    delete status.work;
    const { generation } = operation.metadata;
    status.failure = { step: 'provision', reason: 'InvalidSpec', message: refusal.message, generation };
    return undefined;
  }
  return due(owner, STEPS.provision);
}

/** What is only lacking, such as a service account or an output, may come from an earlier application. */
async function checkApplication(owner: OperationOwner, change: Planned): Promise<Refusal | undefined> {
  const { name, action, present, spec } = change;
  const place = `spec.applications[${owner.object.spec.applications.findIndex((one) => one.name === name)}]`;
  const changed = action === 'change' && typeChange(present?.spec, spec);
  if (changed) return { verdict: 'invalid', message: `${place}: ${changed}` };
  const app = { metadata: owner.beside(change.appDeployment), spec, status: { inventory: present?.status?.inventory } };
  const orders = (): Order[] =>
    allOrders(app as AppDeployment, {}).map((order) => ({ ...order, field: order.field.replace('spec', place) }));
  return dryRun(owner, orders, { isEarly: true });
}

export async function writeAll(owner: OperationOwner, writes: Write[]): Moved {
  // The namespace guard reads this, so it is on record before anything can run.
  if (writes.some(({ spec }) => hasTeardown(spec))) owner.status.owesTeardown = true;
  await owner.save();
  for (const write of writes) {
    try {
      await writeChild(owner, write);
    } catch (error) {
      return refused(owner, write, error);
    }
  }
  return undefined;
}

async function refused(owner: OperationOwner, { name, spec, appDeployment = name }: Write, error: unknown): Moved {
  const { object, status } = owner;
  if (isAlreadyExists(error)) {
    // An activity that was overtaken may have got there first.
    if (childrenOf(object, await listMarked(owner)).has(name)) return undefined;
    const message = `Application ${name} needs the name ${appDeployment}, which another AppDeployment has. Delete that one`;
    owner.waits.watch('Changed', appDeployments, owner.beside(appDeployment));
    return waiting(owner, { ...working(object, message, 'ObjectConflict'), state: 'stalled' });
  }
  if (!isApiRefusal(error)) throw error;
  const message = `The AppDeployment of application ${name} was refused: ${error.message}`;
  const isFinal = isInvalid(error) || isDenied(error);
  if (!isFinal || !spec || status.work?.step !== 'provision') {
    owner.waits.refused(error);
    return waiting(owner, working(object, message, 'WaitingForCluster'));
  }
  status.failure = { step: 'provision', reason: 'InvalidSpec', message, input: inputOf(object) };
  return undefined;
}

export async function commit(owner: OperationOwner): Promise<void> {
  const earlier = owner.status.lastGoodRevision;
  const { generation, revision } = lastChange(owner.object) ?? {};
  await keepAsGood(owner, generation === owner.object.metadata.generation ? revision : undefined);
  endStep(owner, 'Every application is Ready');
  // An edit can also have overtaken a failure whose logs were copied and not yet recorded.
  if (earlier || owner.object.metadata.generation > 1) await dropOldRevisions(owner);
}

export async function recordApplications(owner: OperationOwner): Promise<void> {
  seedHistory(owner.object);
  recordChange(owner.object, { revision: await saveApplications(owner) });
}

/** Each AppDeployment knows who has approved its part of the change under way. */
export function recordApprovers({ object }: OperationOwner, children: Children): void {
  const change = lastChange(object);
  if (!change || change.outcome) return;
  const parts = [...children.values()].flatMap(({ status }) => status?.history ?? []);
  const approvers = parts.flatMap(({ time = '', approvedBy = [] }) => (time >= (change.time ?? '') ? approvedBy : []));
  if (approvers.length > 0) change.approvedBy = [...new Set([...(change.approvedBy ?? []), ...approvers])];
}

export async function forget(owner: OperationOwner): Promise<void> {
  const { status, object } = owner;
  await owner.guard({ [ANNOTATION.provisionedBy]: object.metadata.uid });
  status.failure = status.appliedInput = status.lastGoodRevision = status.inherited = undefined;
  endStep(owner, status.work?.step === 'expire' ? 'Its applications are gone' : undefined);
  await dropOldRevisions(owner);
}

export function recordStep({ object, status }: OperationOwner, step: StepName): void {
  status.work = newWork(object, step, inputOf(object));
  status.teardowns = step === 'provision' ? undefined : teardownDigests(object);
}

/** Without `success`, the step is left unfinished. */
export function endStep({ status }: OperationOwner, success?: string): void {
  delete status.teardowns;
  if (success) finishStep(status, success);
  else dropStep(status);
}

async function dropOldRevisions(owner: OperationOwner): Promise<void> {
  await owner.save();
  await removeRevisionsExcept(owner, [owner.status.lastGoodRevision]);
}

/** An AppDeployment gives up after its attempts, and an undo must not. */
export async function retryRollback(owner: OperationOwner, children: Children, names: string[]): Moved {
  const { object, status } = owner;
  const failed = new Map([...children].filter(([name]) => names.includes(name)));
  const [first] = failed.values();
  const { work } = status;
  if (!work || !first) return undefined;
  const terms = { policy: first.spec, generation: object.metadata.generation, now: Date.now() };
  if (!work.backoff) failAttempt(work, `${names.join(', ')} did not go back`, terms);
  const backoff = await backingOff(owner, first.spec, () => underWay(object, children, names));
  if (backoff) return backoff;
  await retryChildren(owner, failed, `${work.id}-${work.failures}`);
  delete work.backoff;
  return undefined;
}

export async function cancelRuns(owner: OperationOwner, children: AppDeployment[]): Promise<void> {
  await owner.save();
  for (const { metadata } of children) {
    const run = owner.temporal.workflow.getHandle(workflowId({ ...metadata, kind: appDeployments.kind }));
    await owner.kube.checkFences();
    await run.cancel().catch((error: unknown) => {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
    });
  }
}
