// Keeps the one object of a mutable step as its template says.
import type { KubeObject, Resource } from '../../api/objects.js';
import { isAutoscaled, reclaimFields } from '../../plan/field-owners.js';
import { isFields } from '../../plan/fields.js';
import { expiredAt } from '../../plan/stamping/expiry.js';
import { hasMark, nextMark, withMark } from '../../plan/stamping/gate-mark.js';
import { isGate } from '../../plan/stamping/gate.js';
import { conditionState } from '../../plan/stamping/health.js';
import { EXPIRED } from '../../plan/stamping/outcome.js';
import { expiryOf } from '../../plan/stamping/own-kinds.js';
import { contentOf, read, observedDigest } from '../../plan/stamping/reading.js';
import { mutableStamp, otherOwner, refTo, saltedDigest, type Stamp } from '../../plan/stamping/stamp.js';
import { messageOf } from '../../platform/errors.js';
import { hasCode } from '../../platform/kube/errors.js';
import { applyOverDefaults, setManagedFields } from '../managed-fields.js';
import type { Preconditions } from '../preconditions.js';
import type { StampRequest, StampClient, Stamped } from './site.js';

/** `known` is told of the object before it is written, for the case that the write is refused. */
export async function stampMutable(
  site: StampClient,
  order: StampRequest,
  known: (record: Stamped['record']) => void,
): Promise<Stamped> {
  const { stamping, kube, owner } = site;
  const { step, template, resource, before } = order;
  const stamp = mutableStamp(stamping, order);
  const stampedRef = refTo(resource, stamp.metadata);
  site.claim(step, stampedRef);

  let live = await kube.get(resource, stampedRef);
  const holder = live && otherOwner(stamping, live);
  if (live && holder) throw site.conflict(resource, live, `belongs to ${holder}, and is not taken over`);
  const wanted = saltedDigest(stamp, order.salts);
  const isSameStamp = before?.applied?.digest === wanted;
  const mark = nextMark(order, stamp, live);
  const body = withMark(stamp, mark);
  if (!live) {
    const expired = expiredAt(stamping.owner, order, stamp, (time) => time <= Date.now());
    if (expired) return { ...expiredReading(expired), record: { stampedRef, seen: observedDigest(template, []) } };
    live = await site.create({ step: step.name, ref: stampedRef }, () => apply(site, resource, body, undefined));
    owner.announce('StampedObjectApplied', `Step ${step.name}: created ${stampedRef.kind} ${stampedRef.name}`);
  } else {
    known({ stampedRef, seen: observedDigest(template, [live]) });
    const isRepair = isSameStamp && hasMark(live, mark);
    const isInPlace = isRepair && before.applied?.fingerprint === contentOf(live);
    if (!live.metadata.deletionTimestamp && !isInPlace) live = await bringInLine(site, order, body, { live, isRepair });
    live = await site.passOnRetry(resource, live);
  }
  // An object that is on its way out has not been given a new stamp, which must not pass for one that has expired.
  const expiresAt =
    live.metadata.deletionTimestamp && !(isSameStamp && before.applied?.expiresAt) ? undefined : expiryOf(live);
  const applied = { digest: wanted, fingerprint: contentOf(live), replicas: replicasOf(stamp), expiresAt };
  const record = { stampedRef, applied, seen: observedDigest(template, [live]), run: undefined, passed: undefined };
  const reading = read(template, live);
  return { ...reading, outputs: reading.outputs && isGate(template) ? order.deployment : reading.outputs, record };
}

function expiredReading(time: string): Omit<Stamped, 'record'> {
  const message = `it expired at ${time}. A change to it or a new windlass.dev/retry makes it again`;
  return { missing: message, health: conditionState('False', EXPIRED, message) };
}

function replicasOf({ spec }: Stamp): number | undefined {
  return isFields(spec) && Number.isSafeInteger(spec.replicas) ? Number(spec.replicas) : undefined;
}

async function bringInLine(
  site: StampClient,
  { step, resource, before }: StampRequest,
  stamp: Stamp,
  { live, isRepair }: { live: KubeObject; isRepair: boolean },
): Promise<KubeObject> {
  const found = await inheritFields(site, resource, live);
  const { replicas, ...spec } = isFields(stamp.spec) ? stamp.spec : {};
  // An autoscaler's count stands until the count that the template asks for changes.
  const body = isAutoscaled(live) && replicasOf(stamp) === before?.applied?.replicas ? { ...stamp, spec } : stamp;
  const updated = await update(site, resource, body, { live: found, isRepair });
  if (contentOf(updated) !== contentOf(found)) {
    const { name, resourceVersion } = updated.metadata;
    const change = `${isRepair ? 'put back' : 'updated'} ${resource.kind} ${name}`;
    site.owner.announce('StampedObjectApplied', `Step ${step.name}: ${change}, to version ${resourceVersion}`);
  }
  return updated;
}

/** Others' fields stay, unless the object is invalid with both theirs and ours, as when the key of a list's item was edited. */
async function update(
  site: StampClient,
  resource: Resource<KubeObject>,
  stamp: Stamp,
  over: { live: KubeObject; isRepair: boolean },
): Promise<KubeObject> {
  try {
    return await apply(site, resource, stamp, over.live);
  } catch (error) {
    const clashes = hasCode(error, 422) && (over.isRepair || messageOf(error).includes('Duplicate value'));
    const managedFields = clashes && reclaimFields(over.live, true);
    if (!managedFields) throw error;
    return apply(site, resource, stamp, await setManagedFields(site.kube, resource, over.live, managedFields));
  }
}

function apply(
  site: StampClient,
  resource: Resource<KubeObject>,
  stamp: Stamp,
  over: KubeObject | undefined,
): Promise<KubeObject> {
  return applyOverDefaults(site.kube, resource, over, (preconditions) =>
    applyDroppingNulls(site, resource, stamp, preconditions),
  );
}

/** A create drops a null where a CRD's schema allows none, and an apply refuses it. Only the server knows where that is. */
async function applyDroppingNulls(
  { kube }: StampClient,
  resource: Resource<KubeObject>,
  stamp: Stamp,
  preconditions: Preconditions,
): Promise<KubeObject> {
  const body = { ...stamp, metadata: { ...stamp.metadata, ...preconditions } };
  try {
    return await kube.apply(resource, body);
  } catch (error) {
    const said = hasCode(error, 422) ? messageOf(error) : '';
    if (!said.includes('Invalid value: "null"')) throw error;
    return kube.apply(
      resource,
      withoutNulls(body, (field) => said.includes(`${field}: Invalid value: "null"`)) as Stamp,
    );
  }
}

function withoutNulls(value: unknown, isRefused: (field: string) => boolean, path = ''): unknown {
  if (Array.isArray(value)) return value.map((item, index) => withoutNulls(item, isRefused, `${path}[${index}]`));
  if (!isFields(value)) return value;
  const kept = Object.entries(value).flatMap(([key, part]) => {
    const field = path ? `${path}.${key}` : key;
    return part === null && isRefused(field) ? [] : [[key, withoutNulls(part, isRefused, field)] as const];
  });
  return Object.fromEntries(kept);
}

/** Makes the fields that Cartographer set our own, so that one which a template drops is removed. */
function inheritFields({ kube }: StampClient, resource: Resource<KubeObject>, live: KubeObject): Promise<KubeObject> {
  const { managedFields: entries = [], resourceVersion } = live.metadata;
  const creator = entries.find(({ fieldsV1 }) =>
    JSON.stringify(fieldsV1 ?? {}).includes('"f:carto.run/template-kind"'),
  );
  if (!creator || entries.some(({ manager, operation }) => manager === 'windlass' && operation === 'Apply')) {
    return Promise.resolve(live);
  }
  const managedFields = entries.map((entry) =>
    entry === creator ? { ...entry, manager: 'windlass', operation: 'Apply' } : entry,
  );
  return kube.merge(resource, live.metadata, { metadata: { resourceVersion, managedFields } });
}
