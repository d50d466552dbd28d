// The order in which `windlass apply` writes. An object that was written before what it depends on would run once with
// the old outputs, and then again with the new ones.
import { type App, apps } from '../../api/app.js';
import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { definitionOf, isDriven } from '../../api/kinds.js';
import type { KubeObject, Resource } from '../../api/objects.js';
import { operations } from '../../api/operation.js';
import { possibleDependencies } from '../../plan/app-deployment/dependencies.js';
import { operationOf } from '../../plan/app-deployment/holds.js';
import type { Kube } from '../../platform/kube/client.js';
import { isForbidden } from '../../platform/kube/errors.js';
import type { Entry } from './manifests.js';
import type { Checked } from './write.js';

interface Reference {
  resource: Resource<KubeObject>;
  namespace?: string;
  name: string;
}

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
  const references = staged.map(({ resource, manifest }): Reference => ({ ...manifest.metadata, resource }));
  const positions = new Map(references.map((reference, position) => [keyOf(reference), position]));
  const positionOf = (reference: Reference): number => positions.get(keyOf(reference)) ?? staged.length;
  const ordered: Checked[] = [];
  const seen = new Set<string>();
  const awaited = new Set<Checked | undefined>();
  const visit = async (reference: Reference): Promise<void> => {
    if (seen.has(keyOf(reference))) return;
    seen.add(keyOf(reference));
    const entry = staged[positionOf(reference)];
    const object = await (entry ? Promise.resolve(entry.after) : readIfAllowed(kube, reference));
    const needed = object ? dependenciesOf(object) : [];
    for (const next of needed) if (next.resource === operations) awaited.add(staged[positionOf(next)]);
    for (const next of needed.sort((a, b) => positionOf(a) - positionOf(b))) await visit(next);
    if (entry) ordered.push(entry);
  };
  for (const reference of references) await visit(reference);
  return ordered.map((entry) => ({ ...entry, hasDependants: awaited.has(entry) }));
}

function keyOf({ resource, namespace, name }: Reference): string {
  return [resource.apiVersion, resource.kind, namespace, name].join(' ');
}

function dependenciesOf(object: KubeObject): Reference[] {
  const { namespace } = object.metadata;
  const kind = definitionOf(object)?.kind;
  // Only a provisioner can tell links from a spec. A link that is new waits for its target by itself.
  if (kind === apps.kind) return ((object as App).status?.links ?? []).map((link) => ({ ...link, resource: apps }));
  if (kind !== appDeployments.kind) return [];
  const app = object as AppDeployment;
  const writer = operationOf(app);
  return [
    ...(writer ? [{ resource: operations, namespace, name: writer.name }] : []),
    ...possibleDependencies(app).map((name) => ({ resource: appDeployments, namespace, name })),
  ];
}

/** A link can lead into a namespace that the user may not read. */
function readIfAllowed(kube: Kube, { resource, ...address }: Reference): Promise<KubeObject | undefined> {
  return kube.get(resource, address).catch((error: unknown) => {
    if (!isForbidden(error)) throw error;
    return undefined;
  });
}
