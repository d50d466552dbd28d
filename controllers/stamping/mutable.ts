// Keeps the one object of a mutable step as its template says.
import type { KubeObject, Resource } from '../../api/objects.js';
import { isAutoscaled, reclaimFields } from '../../plan/field-owners.js';
import { isFields } from '../../plan/fields.js';
import { contentOf, read, observedDigest } from '../../plan/stamping/reading.js';
import { mutableStamp, otherOwner, refTo, saltedDigest, type Stamp } from '../../plan/stamping/stamp.js';
import { messageOf } from '../../platform/errors.js';
import { hasCode } from '../../platform/kube/errors.js';
import { ifUnchanged, type Preconditions } from '../preconditions.js';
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
  const { replicas: count, ...spec } = isFields(stamp.spec) ? stamp.spec : {};
  const replicas = Number.isSafeInteger(count) ? Number(count) : undefined;
  const isSameStamp = before?.applied?.digest === wanted;
  if (!live) {
    live = await site.create({ step: step.name, ref: stampedRef }, () => apply(site, resource, stamp, undefined));
    owner.announce('StampedObjectApplied', `Step ${step.name}: created ${stampedRef.kind} ${stampedRef.name}`);
  } else if (!live.metadata.deletionTimestamp && !(isSameStamp && before.applied?.fingerprint === contentOf(live))) {
    known({ stampedRef, seen: observedDigest(template, [live]) });
    const found = await inheritFields(site, resource, live);
    // An autoscaler's count stands until the count that the template asks for changes.
    const body = isAutoscaled(live) && replicas === before?.applied?.replicas ? { ...stamp, spec } : stamp;
    live = await update(site, resource, body, { live: found, isRepair: isSameStamp });
    const change = `${isSameStamp ? 'put back' : 'updated'} ${stampedRef.kind} ${stampedRef.name}`;
    if (contentOf(live) !== contentOf(found)) {
      owner.announce(
        'StampedObjectApplied',
        `Step ${step.name}: ${change}, to version ${live.metadata.resourceVersion}`,
      );
    }
  }
  const applied = { digest: wanted, fingerprint: contentOf(live), replicas };
  const record = { stampedRef, applied, seen: observedDigest(template, [live]), run: undefined, passed: undefined };
  return { ...read(template, live), record };
}

/** Others' fields stay, unless the object is invalid with both theirs and ours, as when the key of a list's item was edited. */
async function update(
  site: StampClient,
  resource: Resource<KubeObject>,
  stamp: Stamp,
  over: { live: KubeObject; isRepair: boolean },
): Promise<KubeObject> {
  const { resourceVersion } = over.live.metadata;
  try {
    return await apply(site, resource, stamp, over.live);
  } catch (error) {
    const clashes = hasCode(error, 422) && (over.isRepair || messageOf(error).includes('Duplicate value'));
    const managedFields = clashes && reclaimFields(over.live, true);
    if (!managedFields) throw error;
    const reclaimed = await site.kube.merge(resource, stamp.metadata, { metadata: { resourceVersion, managedFields } });
    return apply(site, resource, stamp, reclaimed);
  }
}

function apply(
  site: StampClient,
  resource: Resource<KubeObject>,
  stamp: Stamp,
  over: KubeObject | undefined,
): Promise<KubeObject> {
  return ifUnchanged(site.kube, resource, over, (preconditions) =>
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
