// The activities of rerunResource, rollBackResource and resourceHistory.
import { z } from 'zod';
import { ANNOTATION } from '../api/labels.js';
import { describeRef, type HistoryEntry, type ObjectRef, type RollbackRequest } from '../api/workflows.js';
import type { ControllerContext } from '../controllers/owner.js';
import { planRollback, readHistory, rollBack } from '../inspect/history.js';
import { requireRerunnable } from '../inspect/requests.js';
import { type Found, found } from '../inspect/target.js';
import { requireNoApproval } from './approval-guard.js';
import { addressSchema, parse, refTo, refuse, refuseIfFinal, servedKind } from './arguments.js';
import { runFence } from './fences.js';

const rollbackSchema = addressSchema.extend({ to: z.int().min(1).nullish() });

/** Calls `act` with the resource at this address, and makes a refusal final. */
async function withResource<R>(
  { kube, settings }: ControllerContext,
  input: unknown,
  act: (target: Found, ref: ObjectRef) => Promise<R>,
): Promise<R> {
  const address = parse(addressSchema, input, '{apiVersion, kind, namespace, name}');
  const kind = servedKind(address, settings);
  const ref = refTo(kind, address, settings);
  const object = await kube.get(kind, ref);
  if (!object) throw refuse('NotFound', `There is no ${describeRef(ref)}`);
  return act(found(kind, object), { ...ref, uid: object.metadata.uid }).catch(refuseIfFinal);
}

export function requestRerun(context: ControllerContext, input: unknown, value: string): Promise<ObjectRef> {
  return withResource(context, input, async (target, ref) => {
    requireRerunnable(target);
    const metadata = { uid: ref.uid, annotations: { [ANNOTATION.rerun]: value } };
    await context.kube.behind(runFence(context)).merge(target.kind, ref, { metadata });
    return ref;
  });
}

export function readResourceHistory(context: ControllerContext, input: unknown): Promise<HistoryEntry[]> {
  return withResource(context, input, (target) => readHistory(context.kube, target));
}

export function chooseRollback(context: ControllerContext, input: RollbackRequest): Promise<RollbackRequest> {
  const { to, ...address } = parse(rollbackSchema, input, '{apiVersion, kind, namespace, name, to}');
  return withResource(context, address, async (target) => ({
    ...input,
    to: (await planRollback(context.kube, target, to ?? undefined)).to,
  }));
}

export function writeRollback(context: ControllerContext, { to, ...address }: RollbackRequest): Promise<ObjectRef> {
  return withResource(context, address, async (target, ref) => {
    const planned = await planRollback(context.kube, target, to);
    await requireNoApproval(target.object, {}, () => Promise.resolve(planned.spec));
    await rollBack(context.kube.behind(runFence(context)), target, planned);
    for (const warning of planned.warnings) context.log.warn(`Rolled back ${describeRef(ref)}. ${warning}`);
    return ref;
  });
}
