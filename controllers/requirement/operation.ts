// Finds, claims, creates and updates a Requirement's Operation.
import { randomInt } from 'node:crypto';
import { WorkflowNotFoundError } from '@temporalio/common';
import { canonicalJson } from '../../api/digest.js';
import { ANNOTATION, LABEL } from '../../api/labels.js';
import { type Operation, operations } from '../../api/operation.js';
import { isAbandoned, isSuspended } from '../../api/requests.js';
import { timestamp } from '../../api/text.js';
import { workflowId } from '../../api/workflows.js';
import { poolName } from '../../plan/blueprint/predicate.js';
import { isClaimable, poolOf } from '../../plan/cache/members.js';
import { asOwn, coldName, operationNamespace, orderId } from '../../plan/requirement/identity.js';
import { ownAmong } from '../../plan/requirement/predicate.js';
import { lost } from '../../plan/requirement/reports.js';
import { ifFound, isAlreadyExists } from '../../platform/kube/errors.js';
import { readMembers } from '../cache/members.js';
import { type Order, type RequirementOwner, templateOrder } from './order.js';
import { keepPool } from './pool.js';

/** Not from a cache: one that was missed would be made twice. */
export async function findOperation({ kube, object }: RequirementOwner): Promise<Operation | undefined> {
  const labelSelector = `${LABEL.requirement}=${orderId(object)}`;
  return ownAmong(object, await kube.list(operations, { namespace: operationNamespace(object), labelSelector }));
}

/** What the original operator has made or claimed is taken as it is. Only its lifetime goes, which may be another's. */
export async function adoptOperation(owner: RequirementOwner): Promise<void> {
  const { records, object, status } = owner;
  if (!object.spec.template || status.basis || status.operationUid) return;
  const found = await records.get(operations, owner.beside(status.operationName || object.metadata.name));
  const isOwn = found?.metadata.ownerReferences?.some(
    ({ kind, name }) => kind === object.kind && name === object.metadata.name,
  );
  if (found && isOwn) {
    if (found.metadata.labels?.[LABEL.requirement]) return;
    const order = templateOrder(object.spec);
    const metadata = asOwn(object, found.metadata);
    if ('digest' in order) metadata.annotations = { ...metadata.annotations, [ANNOTATION.written]: order.digest };
    await records.replace(operations, { ...found, metadata, spec: { ...found.spec, expireAt: undefined } });
    return;
  }
  // The original could call a Requirement Ready on an Operation that another had claimed.
  if (status.phase === 'Ready') status.failure ??= lost(status.operationName ?? object.metadata.name);
  delete status.operationName;
}

function withOrder(owner: RequirementOwner, order: Order, present: Partial<Operation['metadata']>): Operation {
  const metadata = asOwn(owner.object, present);
  const revision = order.revision && { [ANNOTATION.revision]: String(order.revision) };
  metadata.annotations = { ...metadata.annotations, ...revision, [ANNOTATION.written]: order.digest };
  return { apiVersion: operations.apiVersion, kind: operations.kind, metadata, spec: order.spec };
}

export function update(owner: RequirementOwner, order: Order, present: Operation): Promise<Operation> {
  return owner.kube.replace(operations, withOrder(owner, order, present.metadata));
}

/**
 * Claims a member of a pool, or else creates an Operation. Resolves to false if another's Operation has the name.
 *
 * A claim is one write, guarded by the member's version, so it has one winner. The choice is recorded first, and changed
 * only once that member has changed. So a write that arrives late cannot give this Requirement a second Operation.
 */
export async function acquire(owner: RequirementOwner, order: Order): Promise<boolean> {
  const { kube, object, status } = owner;
  const [namespace, cold] = [operationNamespace(object), coldName(object)];
  const claimable = order.pooled && status.operationName !== cold ? await listClaimable(owner, order.pooled) : [];
  const member =
    claimable.find(({ metadata }) => metadata.name === status.operationName) ??
    claimable[randomInt(claimable.length || 1)];
  if (status.operationName && status.operationName !== (member?.metadata.name ?? cold))
    await fenceOff(owner, status.operationName);
  status.operationName = member?.metadata.name ?? cold;
  await owner.save();
  if (member) {
    const annotations = { ...member.metadata.annotations, [ANNOTATION.acquired]: timestamp() };
    await kube.replace(operations, withOrder(owner, order, { ...member.metadata, annotations }));
    return true;
  }
  try {
    await kube.create(operations, withOrder(owner, order, { namespace, name: cold }));
    return true;
  } catch (error) {
    if (isAlreadyExists(error)) return (await findOperation(owner)) !== undefined;
    throw error;
  }
}

async function listClaimable(owner: RequirementOwner, wanted: Operation['spec']): Promise<Operation[]> {
  const { object } = owner;
  const pools = object.spec.blueprint ? [poolName(object.spec.blueprint.name)] : await keepPool(owner, wanted);
  const { members, madeWith } = await readMembers(owner.kube, operationNamespace(object), wanted);
  return members.filter((member) => pools.includes(poolOf(member) ?? '') && isClaimable(member, wanted, madeWith));
}

/** An edit can make a member unfit without changing it. This changes its version, unless a late claim has got there first. */
async function fenceOff({ kube, object }: RequirementOwner, name: string): Promise<void> {
  const member = await kube.get(operations, { namespace: operationNamespace(object), name });
  const claimant = member?.metadata.labels?.[LABEL.requirement];
  if (!member || (claimant && claimant !== orderId(object))) return;
  // With a version that cannot be current, the write is a conflict, after which everything is read again.
  const resourceVersion = claimant ? '1' : member.metadata.resourceVersion;
  await ifFound(
    kube.merge(operations, member.metadata, {
      metadata: { resourceVersion, annotations: { [ANNOTATION.nudged]: new Date().toISOString() } },
    }),
  );
}

/**
 * Passes on the requests that have changed, so that those made on the Operation itself stay. Resolves to whether any had.
 * Whoever orders from a Blueprint can neither abandon the platform's environment, nor keep it past its time by suspending it.
 */
export async function passRequestsOn(
  { kube, object }: RequirementOwner,
  operation: Operation,
  isOverruled: boolean,
): Promise<boolean> {
  const retry = object.metadata.annotations?.[ANNOTATION.retry];
  const wanted: Record<string, string | undefined> = {
    [ANNOTATION.retry]: retry && `requirement/${retry}`,
    [ANNOTATION.suspend]: isSuspended(object) && !isOverruled ? 'true' : undefined,
    [ANNOTATION.abandon]: isAbandoned(object) && object.spec.template ? 'true' : undefined,
  };
  const passed = JSON.parse(operation.metadata.annotations?.[ANNOTATION.passedOn] ?? '{}') as typeof wanted;
  const changes = Object.entries(wanted).filter(([key, value]) => passed[key] !== value);
  if (changes.length === 0) return false;
  const annotations = {
    ...Object.fromEntries(changes.map(([key, value]) => [key, value ?? null])),
    [ANNOTATION.passedOn]: canonicalJson(wanted),
  };
  await ifFound(kube.merge(operations, operation.metadata, { metadata: { uid: operation.metadata.uid, annotations } }));
  return true;
}

export async function cancelRun({ kube, temporal }: RequirementOwner, { metadata }: Operation): Promise<void> {
  await kube.checkFences();
  await temporal.workflow
    .getHandle(workflowId({ ...metadata, kind: operations.kind }))
    .cancel()
    .catch((error: unknown) => {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
    });
}
