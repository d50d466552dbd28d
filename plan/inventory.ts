// Objects that Windlass keeps as it applied them, and how to tell that one has drifted.
import { digest } from '../api/digest.js';
import type { KubeObject, Resource } from '../api/objects.js';
import type { InventoryEntry } from '../api/schema.js';
import type { ResourceManifest } from '../api/workflows.js';

/** An object as it should be. */
export interface Desired {
  resource: Resource<KubeObject>;
  /** Its replica count never lowers an autoscaler's, not even when it changes. */
  asksAtLeast?: boolean;
  manifest: { metadata: ResourceManifest['metadata']; [field: string]: unknown };
}

export function entryKey({ kind, name }: { kind: string; name: string }): string {
  return `${kind} ${name}`;
}

/** Changes with anything that a person can edit, and not with status. */
export function fingerprint(object: KubeObject & { status?: unknown }): string {
  const { apiVersion, kind, metadata, status, ...content } = object;
  const {
    'deployment.kubernetes.io/revision': rollout,
    // The watcher does not keep this one.
    'kubectl.kubernetes.io/last-applied-configuration': lastApplied,
    ...annotations
  } = metadata.annotations ?? {};
  return digest([metadata.uid, metadata.deletionTimestamp, metadata.labels, annotations, content]);
}

/** The watcher's copies never change, and an owner of hundreds is judged again whenever one is replaced. */
const fingerprints = new WeakMap<KubeObject, string>();

function knownFingerprint(object: KubeObject): string {
  const known = fingerprints.get(object) ?? fingerprint(object);
  fingerprints.set(object, known);
  return known;
}

/** What was missing or changed when last seen, each with its state, so that a further change is news too. */
export function drift(
  inventory: InventoryEntry[] = [],
  find: (entry: InventoryEntry) => KubeObject | undefined,
): string[] {
  return inventory.flatMap((entry) => {
    const live = find(entry);
    const seen = live ? knownFingerprint(live) : 'missing';
    return entry.inherited || seen === entry.fingerprint ? [] : [`${entryKey(entry)} ${seen}`];
  });
}
