// Keeps a set of objects as they should be: server-side apply, an inventory in status, and pruning.
import { canonicalJson, digest } from '../api/digest.js';
import { ANNOTATION } from '../api/labels.js';
import { isMarkedFor, ownerMarks } from '../api/names.js';
import { type Deployment, type KubeObject, resource, type Resource } from '../api/objects.js';
import type { InventoryEntry } from '../api/schema.js';
import { isAutoscaled, reclaimFields } from '../plan/field-owners.js';
import { type Desired, entryKey, fingerprint } from '../plan/inventory.js';
import { Problem } from '../plan/problem.js';
import { messageOf } from '../platform/errors.js';
import { hasCode, isApiRefusal } from '../platform/kube/errors.js';
import { mapConcurrently } from '../platform/concurrency.js';
import { applyOverDefaults, setManagedFields } from './managed-fields.js';
import type { Owner } from './owner.js';
import { removeIfUnchanged } from './preconditions.js';

/** An Owner, or the same with another identity towards the cluster. */
export type InventoryOwner = Pick<Owner, 'kube' | 'ref' | 'status' | 'save' | 'announce'> &
  Partial<Pick<Owner, 'waits'>>;

export function entryFor(
  { apiVersion, kind }: Resource<unknown>,
  at: { namespace?: string; name: string },
): InventoryEntry {
  return { apiVersion, kind, namespace: at.namespace, name: at.name };
}

function resourceOf({ apiVersion, kind, plural }: InventoryEntry): Resource<KubeObject> {
  return resource(apiVersion, kind, plural);
}

/** Its UID vouches for an object whose labels someone has removed, and for one that was adopted. */
function isOurs(owner: InventoryOwner, entry: InventoryEntry, live: KubeObject): boolean {
  return live.metadata.uid === entry.uid || isMarkedFor(live, owner.ref);
}

/** The object of an entry, unless it is gone or someone else's has taken the name. */
export async function readKept(
  owner: InventoryOwner,
  entry: InventoryEntry | undefined,
): Promise<KubeObject | undefined> {
  const live = entry && (await owner.kube.get(resourceOf(entry), entry));
  return live && isOurs(owner, entry, live) ? live : undefined;
}

/**
 * Applies, in order, whatever differs from what was last applied, and resolves to all the objects. Each is in the saved
 * inventory before it is created. Throws a Problem at a name that someone else's object has.
 */
export async function applySet(owner: InventoryOwner, desired: Desired[]): Promise<KubeObject[]> {
  const wanted = await recordInInventory(owner, desired);
  const found = await Promise.all(wanted.map(({ entry }) => owner.kube.get(resourceOf(entry), entry)));
  const applied: KubeObject[] = [];
  for (const [index, { object, entry }] of wanted.entries())
    applied.push(await applyOne(owner, object, entry, found[index]));
  return applied;
}

/**
 * For many objects that do not depend on each other, of which `listed` has those marked as the owner's. One that cannot
 * be applied holds up no other. Resolves, by name, to each object or to why the cluster would not take it.
 */
export async function applyEach(
  owner: InventoryOwner,
  desired: Desired[],
  listed: (name: string) => KubeObject | undefined,
): Promise<Map<string, KubeObject | string>> {
  const results = await mapConcurrently(await recordInInventory(owner, desired), async ({ object, entry }) => {
    try {
      const live = listed(entry.name) ?? (await owner.kube.get(resourceOf(entry), entry));
      return [entry.name, await applyOne(owner, object, entry, live)] as const;
    } catch (error) {
      if (!(error instanceof Problem || isApiRefusal(error))) throw error;
      owner.waits?.refused(error);
      return [entry.name, error.message] as const;
    }
  });
  return new Map<string, KubeObject | string>(results);
}

/** Pairs each object with its entry in the saved inventory. */
async function recordInInventory(
  owner: InventoryOwner,
  desired: Desired[],
): Promise<{ object: Desired; entry: InventoryEntry }[]> {
  const inventory = (owner.status.inventory ??= []);
  const known = new Map(inventory.map((entry) => [entryKey(entry), entry]));
  const wanted = desired.map((object) => {
    const fresh = entryFor(object.resource, object.manifest.metadata);
    const entry = known.get(entryKey(fresh));
    if (!entry) inventory.push(fresh);
    return { object, entry: entry ?? fresh };
  });
  if (inventory.length > known.size) await owner.save();
  return wanted;
}

async function applyOne(
  owner: InventoryOwner,
  desired: Desired,
  entry: InventoryEntry,
  live?: KubeObject,
): Promise<KubeObject> {
  const wanted = digest(desired.manifest);
  if (live && entry.digest === wanted && entry.fingerprint === fingerprint(live)) return live;
  if (live && !isOurs(owner, entry, live)) {
    owner.waits?.watch('Changed', desired.resource, entry);
    throw new Problem(`${entryKey(entry)} exists and was not made by Windlass`);
  }

  const object = await applyOver(owner, desired, live && (await reclaimOrDelete(owner, desired, live)));
  const repaired = entry.digest === wanted && (!live || fingerprint(live) !== fingerprint(object));
  if (repaired) owner.announce('Repaired', `Put back ${entryKey(entry)}, which was ${live ? 'edited' : 'deleted'}`);
  Object.assign(entry, {
    uid: object.metadata.uid,
    digest: wanted,
    fingerprint: fingerprint(object),
    inherited: undefined,
  });
  return object;
}

/** Fields that another tool has added are left alone, unless the object would be invalid with both theirs and ours. */
async function applyOver(
  owner: InventoryOwner,
  desired: Desired,
  live: KubeObject | undefined,
  fromAll = false,
): Promise<KubeObject> {
  const manifest = manifestOver(owner, desired, live);
  try {
    return await applyOverDefaults(owner.kube, desired.resource, live, (preconditions) =>
      owner.kube.apply(desired.resource, { ...manifest, metadata: { ...manifest.metadata, ...preconditions } }),
    );
  } catch (error) {
    if (!live || !hasCode(error, 422)) throw error;
    if (!fromAll) return applyOver(owner, desired, await reclaimOrDelete(owner, desired, live, true), true);
    owner.waits?.watch('Changed', desired.resource, live.metadata);
    const name = `${desired.resource.kind} ${live.metadata.name}`;
    throw new Problem(
      `${name} has been changed in a way that cannot be put back. Delete it to have it made again: ${messageOf(error)}`,
    );
  }
}

/** Resolves to the object that will be applied over, if it stays. */
async function reclaimOrDelete(
  { kube }: InventoryOwner,
  desired: Desired,
  live: KubeObject,
  fromAll = false,
): Promise<KubeObject | undefined> {
  // A binding's role cannot be changed.
  if (canonicalJson((live as { roleRef?: unknown }).roleRef) !== canonicalJson(desired.manifest.roleRef)) {
    await removeIfUnchanged(kube, desired.resource, live);
    return undefined;
  }
  const managedFields = reclaimFields(live, fromAll);
  return managedFields ? setManagedFields(kube, desired.resource, live, managedFields) : live;
}

function manifestOver(
  owner: InventoryOwner,
  { manifest, asksAtLeast }: Desired,
  live: KubeObject | undefined,
): Desired['manifest'] {
  const marks = ownerMarks(owner.ref);
  const labels = { ...marks.labels, ...manifest.metadata.labels };
  const annotations = { ...marks.annotations, ...manifest.metadata.annotations };
  const marked = { ...manifest, metadata: { ...manifest.metadata, labels, annotations } };
  const { replicas, ...spec } = (manifest.spec ?? {}) as { replicas?: number };
  if (replicas === undefined) return marked;
  // An autoscaler's count stands until the count that the user asks for changes.
  annotations[ANNOTATION.replicas] = String(replicas);
  const unchanged = live?.metadata.annotations?.[ANNOTATION.replicas] === String(replicas);
  const present: Deployment | undefined = live;
  const suffices = asksAtLeast && (present?.spec?.replicas ?? 0) >= replicas;
  return live && (unchanged || suffices) && isAutoscaled(live) ? { ...marked, spec } : marked;
}

/** Removes, last made first, what is no longer desired. What was inherited stays until `removeSet`. */
export function prune(owner: InventoryOwner, desired: Desired[]): Promise<void> {
  const keys = new Set(desired.map(({ resource: { kind }, manifest }) => entryKey({ kind, ...manifest.metadata })));
  return removeWhere(owner, (entry) => !entry.inherited && !keys.has(entryKey(entry)));
}

export function removeSet(owner: InventoryOwner): Promise<void> {
  return removeWhere(owner, () => true);
}

export async function removeWhere(
  owner: InventoryOwner,
  isUnwanted: (entry: InventoryEntry) => boolean,
): Promise<void> {
  for (const entry of (owner.status.inventory ?? []).filter(isUnwanted).reverse()) {
    const live = await readKept(owner, entry);
    if (live) await removeIfUnchanged(owner.kube, resourceOf(entry), live);
    owner.status.inventory = owner.status.inventory?.filter((other) => other !== entry);
  }
}
