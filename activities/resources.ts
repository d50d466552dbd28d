// The activities of applyResource and deleteResource, which act as kubectl would.
import { deleteOptionsFor, type Managed } from '../api/kind.js';
import { isDeleted } from '../api/requests.js';
import { describeRef, type ObjectRef, type ResourceProgress } from '../api/workflows.js';
import { pendingPlans } from '../inspect/approvals.js';
import { found } from '../inspect/target.js';
import { applicationNameOf } from '../plan/app-deployment/names.js';
import { goalOf, verdictOn } from '../plan/verdict.js';
import { FreshLookup } from '../platform/kube/fresh-reads.js';
import { addressSchema, manifestSchema, parse, refTo, refuse, refuseIfFinal, servedKind } from './arguments.js';
import { requireNoApproval } from './approval-guard.js';
import { runFence } from './fences.js';
import type { ControllerContext } from '../controllers/owner.js';
import { Waits } from '../controllers/waits.js';

export interface Observation extends ResourceProgress {
  state: 'ready' | 'stalled' | 'working' | 'gone';
  deleted: boolean;
  /** Only once Ready. */
  status?: object;
}

/** Running histories hold these words, so they cannot be changed to the verdict's own. */
const STATES = { succeeded: 'ready', failed: 'stalled', pending: 'working' } as const;

export async function writeResource(context: ControllerContext, input: unknown): Promise<ObjectRef> {
  const { settings } = context;
  const kube = context.kube.behind(runFence(context));
  const manifest = parse(manifestSchema, input, 'a manifest');
  const kind = servedKind(manifest, settings);
  const ref = refTo(kind, manifest.metadata, settings);
  const existing = await kube.get(kind, ref);
  if (existing && isDeleted(existing)) throw refuse('Deleted', `${describeRef(ref)} is being deleted`);
  // A field manager of its own, or this would remove the finalizer and annotations that Windlass has set.
  const placed = { ...manifest, metadata: { ...manifest.metadata, namespace: ref.namespace } };
  const apply = (dryRun: boolean): Promise<Managed> =>
    kube.apply(kind, placed, 'windlass-apply', { dryRun }).catch(refuseIfFinal);
  await requireNoApproval(existing, manifest.metadata.annotations ?? {}, async () => (await apply(true)).spec);
  const { metadata } = await apply(false);
  return { ...ref, uid: metadata.uid };
}

/** The result has no UID if there is no such object. */
export async function findResource({ kube, settings }: ControllerContext, input: unknown): Promise<ObjectRef> {
  const address = parse(addressSchema, input, '{apiVersion, kind, namespace, name}');
  const kind = servedKind(address, settings);
  const ref = refTo(kind, address, settings);
  return { ...ref, uid: (await kube.get(kind, ref))?.metadata.uid };
}

export async function requestDeletion(context: ControllerContext, ref: ObjectRef): Promise<void> {
  if (!(await read(context, ref))) return;
  const kind = servedKind(ref, context.settings);
  await context.kube.delete(kind, ref, deleteOptionsFor(kind)).catch(refuseIfFinal);
}

/** While the resource is under way, the worker goes on reading it, and wakes the run when it reads something else. */
export async function observeResource(context: ControllerContext, ref: ObjectRef): Promise<Observation> {
  const waits = new Waits(context.run.id, context.prober);
  waits.clear();
  const seen = await observe(context, ref);
  if (seen.state === 'working') waits.probe([ref, seen], seen, () => observe(context, ref));
  return seen;
}

async function observe(context: ControllerContext, ref: ObjectRef): Promise<Observation> {
  const object = await read(context, ref);
  if (!object) return { state: 'gone', deleted: true, phase: 'Deleted', reason: 'Deleted', message: 'It is gone' };
  const lookup = new FreshLookup({ kube: context.kube, kind: servedKind(ref, context.settings), object });
  const { result, summary } = await lookup.evaluate((known) => verdictOn(object, goalOf(object), known));
  const { phase, reason = phase, message = '' } = summary;
  const status = result === 'succeeded' ? object.status : undefined;
  const plans = reason === 'AwaitingApproval' ? await plansOf(context, ref, object) : undefined;
  return { state: STATES[result], deleted: isDeleted(object), phase, reason, message, plans, status };
}

async function plansOf(
  { kube, settings }: ControllerContext,
  ref: ObjectRef,
  object: Managed,
): Promise<Observation['plans']> {
  const pending = await pendingPlans(kube, found(servedKind(ref, settings), object));
  return pending.map(({ target, plan: { id, summary } }) => ({
    id,
    summary,
    application: applicationNameOf(target.object)?.application,
  }));
}

async function read({ kube, settings }: ControllerContext, ref: ObjectRef): Promise<Managed | undefined> {
  const object = await kube.get(servedKind(ref, settings), ref);
  return object?.metadata.uid === ref.uid ? object : undefined;
}
