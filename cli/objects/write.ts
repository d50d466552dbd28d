// Writes a user's manifests as `kubectl apply --server-side` would, so that the two can take turns.
import pMap from 'p-map';
import { canonicalJson } from '../../api/digest.js';
import { definitionOf } from '../../api/kinds.js';
import type { KubeObject } from '../../api/objects.js';
import { handOverFields, KUBECTL, LAST_APPLIED } from '../../inspect/managed-fields.js';
import type { FieldPath } from '../../platform/documents.js';
import { UserError } from '../../platform/errors.js';
import type { Kube } from '../../platform/kube/client.js';
import { hasCode, isNotFound, KubeError, withoutPreamble } from '../../platform/kube/errors.js';
import { describeEntry, type Entry } from './manifests.js';

const CLIENT_SIDE = 'kubectl-client-side-apply';
const AT_ONCE = 16;

export interface Checked extends Entry {
  before?: KubeObject;
  /** As the API server would store it. Undefined where it cannot say yet. */
  after?: KubeObject;
}

export type Change = 'created' | 'configured' | 'unchanged';

export function changeOf(before: KubeObject | undefined, after: KubeObject | undefined): Change {
  const content = ({
    metadata: { labels, annotations },
    status,
    ...rest
  }: KubeObject & { status?: unknown }): string => {
    const { [LAST_APPLIED]: lastApplied, ...own } = annotations ?? {};
    return canonicalJson([labels, own, rest]);
  };
  if (!before || !after) return 'created';
  return content(before) === content(after) ? 'unchanged' : 'configured';
}

/** Tries all as a dry run, and throws with every refusal. */
export async function check(kube: Kube, entries: Entry[]): Promise<Checked[]> {
  const results = await pMap(entries, (entry) => checkOne(kube, entry, entries), { concurrency: AT_ONCE });
  const refusals = results.filter((result) => typeof result === 'string');
  if (refusals.length > 0) throw new UserError(`${refusals.join('\n')}\nNothing was changed.`);
  return results.filter((result) => typeof result !== 'string');
}

async function checkOne(kube: Kube, entry: Entry, all: Entry[]): Promise<Checked | string> {
  if (entry.unserved) return entry;
  const { manifest, resource } = entry;
  try {
    const before = await kube.get(resource, manifest.metadata);
    if (before?.metadata.deletionTimestamp) return `${entry.locate()}: ${describeEntry(entry)} is being deleted.`;
    // The fields that a client-side apply left are taken over only by a real write.
    const after =
      before && definitionOf(manifest) && wasAppliedClientSide(before)
        ? await kube.replace(resource, await withSpecOf(kube, entry, before), undefined, { dryRun: true })
        : await kube.apply(resource, manifest, KUBECTL, { dryRun: true });
    return { ...entry, before, after };
  } catch (error) {
    const { namespace } = manifest.metadata;
    const isNew = all.some(
      (other) => other.manifest.kind === 'Namespace' && other.manifest.metadata.name === namespace,
    );
    return isNew && isNotFound(error) ? checkElsewhere(kube, entry) : refusal(entry, error);
  }
}

async function withSpecOf(kube: Kube, { manifest, resource }: Entry, before: KubeObject): Promise<KubeObject> {
  const applied = await kube.apply(resource, manifest, KUBECTL, { dryRun: true });
  return {
    ...applied,
    metadata: { ...applied.metadata, generation: before.metadata.generation },
    spec: manifest.spec,
  } as KubeObject;
}

/** The object's namespace is in the files and does not exist yet, so the dry run is made in `default` instead. */
async function checkElsewhere(kube: Kube, entry: Entry): Promise<Checked | string> {
  const { manifest, resource } = entry;
  try {
    const moved = { ...manifest, metadata: { ...manifest.metadata, namespace: 'default' } };
    const after = await kube.create(resource, moved, { dryRun: true });
    return { ...entry, after: { ...after, metadata: { ...after.metadata, namespace: manifest.metadata.namespace } } };
  } catch (error) {
    return hasCode(error, 403, 404, 409) ? entry : refusal(entry, error);
  }
}

/** Describes the API server's refusal of an object, with its file and line. Any other error is thrown again. */
export function refusal(entry: Entry, error: unknown): string {
  if (!(error instanceof KubeError) || error.code === 401) throw error;
  const message = withoutPreamble(error.message).replace(
    /, <nil>: Invalid value: [^\]]*some validation rules were not checked[^\]]*/,
    '',
  );
  return `${entry.locate(fieldIn(message))}: ${describeEntry(entry)}: ${message}`;
}

function fieldIn(message: string): FieldPath {
  const [path = ''] = /\b(spec|metadata|data)(\.[\w-]+|\[\d+\])+/.exec(message) ?? /(?<=^\.)\w+/.exec(message) ?? [];
  return (path.match(/[\w-]+/g) ?? []).map((part) => (/^\d+$/.test(part) ? Number(part) : part));
}

export async function write(kube: Kube, { manifest, resource, before }: Checked): Promise<KubeObject> {
  if (before && wasAppliedClientSide(before))
    await handOverFields(kube, resource, before.metadata, { from: CLIENT_SIDE, to: KUBECTL });
  return kube.apply(resource, manifest, KUBECTL);
}

function wasAppliedClientSide({ metadata }: KubeObject): boolean {
  return metadata.managedFields?.some(({ manager }) => manager === CLIENT_SIDE) ?? false;
}
