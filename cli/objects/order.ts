// The order in which `windlass apply` writes. An object that was written before what it depends on would run once with
// the old outputs, and then again with the new ones.
import { definitionOf, isDriven } from '../../api/kinds.js';
import type { KubeObject } from '../../api/objects.js';
import { operations } from '../../api/operation.js';
import type { ResourceAddress } from '../../api/workflows.js';
import { writtenAfter } from '../../plan/kinds.js';
import { pointerTo } from '../../plan/outline.js';
import type { Kube } from '../../platform/kube/client.js';
import { ignoring } from '../../platform/kube/errors.js';
import type { Entry } from './manifests.js';
import type { Checked } from './write.js';

export interface Ordered extends Checked {
  /** It is an Operation, and something that is written later depends on one of its AppDeployments. */
  hasDependants?: boolean;
}

/** What workflows read comes before what starts them. Deletion takes the same stages in reverse. */
export function stageOf({ manifest, resource }: Entry): number {
  if (['Namespace', 'CustomResourceDefinition'].includes(manifest.kind)) return 0;
  const ours = definitionOf(manifest);
  if (!ours) return 1;
  return 2 + Number(isDriven(resource)) + 2 * Number(ours.scope === 'Namespaced');
}

/** By stage and then as in the files, except that what an object depends on, however indirectly, is moved before it. */
export async function inWriteOrder(kube: Kube, checked: Checked[]): Promise<Ordered[]> {
  const staged = checked.toSorted((a, b) => stageOf(a) - stageOf(b));
  if (staged.filter(({ resource }) => isDriven(resource)).length < 2) return staged;
  const references = staged.map(({ manifest }) => pointerTo(manifest, manifest.metadata));
  const positions = new Map(references.map((reference, position) => [keyOf(reference), position]));
  const positionOf = (reference: ResourceAddress): number => positions.get(keyOf(reference)) ?? staged.length;
  const ordered: Checked[] = [];
  const seen = new Set<string>();
  const awaited = new Set<Checked | undefined>();
  const visit = async (reference: ResourceAddress): Promise<void> => {
    if (seen.has(keyOf(reference))) return;
    seen.add(keyOf(reference));
    const entry = staged[positionOf(reference)];
    const object = await (entry ? Promise.resolve(entry.after) : readIfAllowed(kube, reference));
    const needed = object ? writtenAfter(object) : [];
    for (const next of needed) if (next.kind === operations.kind) awaited.add(staged[positionOf(next)]);
    for (const next of needed.sort((a, b) => positionOf(a) - positionOf(b))) await visit(next);
    if (entry) ordered.push(entry);
  };
  for (const reference of references) await visit(reference);
  return ordered.map((entry) => ({ ...entry, hasDependants: awaited.has(entry) }));
}

function keyOf({ apiVersion, kind, namespace, name }: ResourceAddress): string {
  return [apiVersion, kind, namespace, name].join(' ');
}

/** A link can lead into a namespace that the user may not read. */
async function readIfAllowed(kube: Kube, pointer: ResourceAddress): Promise<KubeObject | undefined> {
  const kind = definitionOf(pointer);
  return kind && ignoring(kube.get(kind, pointer), 403);
}
