// The activities of applyResource and deleteResource, which act as kubectl would.
import { ApplicationFailure } from '@temporalio/common';
import { z } from 'zod';
import type { Definition, Managed } from '../api/kind.js';
import { DEFINITIONS, within } from '../api/kinds.js';
import { NAME_PATTERN } from '../api/names.js';
import type { Resource } from '../api/objects.js';
import { isDeleted } from '../api/requests.js';
import { describeRef, type ObjectRef, type ResourceProgress } from '../api/workflows.js';
import { goalOf, verdictOn } from '../plan/verdict.js';
import { messageOf } from '../platform/errors.js';
import { hasCode, isInvalid } from '../platform/kube/errors.js';
import { FreshLookup } from '../platform/kube/fresh-reads.js';
import { runFence } from './fences.js';
import type { ActivitySettings, ControllerContext } from '../controllers/owner.js';
import { Waits } from '../controllers/waits.js';

export interface Observation extends ResourceProgress {
  state: 'ready' | 'stalled' | 'working' | 'gone';
  deleted: boolean;
  /** Only once Ready. */
  status?: object;
}

/** Running histories hold these words, so they cannot be changed to the verdict's own. */
const STATES = { succeeded: 'ready', failed: 'stalled', pending: 'working' } as const;

type Writable = Omit<Definition, 'object'> & Resource<Managed>;

const name = z.string().max(253).regex(NAME_PATTERN, 'must be a Kubernetes name: lower-case letters, digits, - and .');
const namespace = name.nullish();
const stringMap = z.record(z.string(), z.string()).nullish();
const typeFields = { apiVersion: z.string(), kind: z.string() };
const addressSchema = z.strictObject({ ...typeFields, namespace, name });
const manifestSchema = z.object({
  ...typeFields,
  metadata: z.object({ name, namespace, labels: stringMap, annotations: stringMap }),
  spec: z.unknown().optional(),
});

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
  const { metadata } = await kube.apply(kind, placed, 'windlass-apply').catch(refuseIfFinal);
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
  if (await read(context, ref)) await context.kube.delete(servedKind(ref, context.settings), ref).catch(refuseIfFinal);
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
  return { state: STATES[result], deleted: isDeleted(object), phase, reason, message, status };
}

async function read({ kube, settings }: ControllerContext, ref: ObjectRef): Promise<Managed | undefined> {
  const object = await kube.get(servedKind(ref, settings), ref);
  return object?.metadata.uid === ref.uid ? object : undefined;
}

function refTo(
  { kind, scope }: Writable,
  at: { namespace?: string | null; name: string },
  { namespaces }: ActivitySettings,
): ObjectRef {
  const place = scope === 'Cluster' ? undefined : (at.namespace ?? 'default');
  if (place && namespaces && !namespaces.includes(place))
    throw refuse('Refused', `Windlass does not serve the namespace ${place}`);
  return { kind, namespace: place, name: at.name };
}

function servedKind({ apiVersion, kind }: { apiVersion?: string; kind: string }, settings: ActivitySettings): Writable {
  // Without a status, nothing would say when it is Ready.
  const kinds = within(settings, DEFINITIONS).filter(({ status }) => status) as Writable[];
  const served = kinds.filter(({ scope }) => scope === 'Namespaced' || settings.allowClusterScoped);
  const match = served.find((known) => known.kind === kind && known.apiVersion === (apiVersion ?? known.apiVersion));
  if (match) return match;
  if (kinds.some((known) => known.kind === kind && known.apiVersion === apiVersion)) {
    throw refuse('UnsupportedKind', `${kind} is cluster-scoped, and this worker runs without --allow-cluster-scoped`);
  }
  const list = served.map((known) => `${known.kind} (${known.apiVersion})`).join(', ');
  throw refuse('UnsupportedKind', `${kind} (${apiVersion}) cannot be written through Windlass. These can: ${list}`);
}

function parse<S extends z.ZodType>(schema: S, input: unknown, expected: string): z.output<S> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) =>
    path.length ? `${path.join('.')}: ${message}` : message,
  );
  throw refuse('InvalidArgument', `The argument must be ${expected}. ${faults.join('; ')}`);
}

function refuseIfFinal(error: unknown): never {
  throw isInvalid(error) || hasCode(error, 403, 404) ? refuse('Refused', messageOf(error)) : error;
}

function refuse(type: string, message: string): ApplicationFailure {
  return ApplicationFailure.nonRetryable(message, type);
}
