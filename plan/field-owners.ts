// Server-side apply leaves alone the fields that others have added. These functions say which others are heeded.
import type { KubeObject, Metadata } from '../api/objects.js';

type Entry = NonNullable<Metadata['managedFields']>[number];
interface Fields {
  [key: string]: Fields;
}

const US = 'windlass';
const RESTART = 'kubectl-rollout';

function specFields(entry: Entry): Fields | undefined {
  return (entry.fieldsV1 as Fields | undefined)?.['f:spec'];
}

function isByHand({ manager = '' }: Entry): boolean {
  return manager.startsWith('kubectl');
}

export function isAutoscaled({ metadata }: KubeObject): boolean {
  const owns = (entry: Entry): boolean => specFields(entry)?.['f:replicas'] !== undefined;
  return (
    metadata.managedFields?.some((entry) => entry.subresource === 'scale' && owns(entry) && !isByHand(entry)) ?? false
  );
}

/**
 * Managed fields in which we own what kubectl has added to the spec, so that the next apply removes it. On an object
 * that we have never applied, the same goes for what its earlier operator set. Undefined if there is nothing to take.
 */
export function reclaimFields({ apiVersion, metadata }: KubeObject): Entry[] | undefined {
  const entries = structuredClone(metadata.managedFields ?? []);
  const applied = entries.find(({ manager, operation }) => manager === US && operation === 'Apply');
  const taken = entries.filter(
    (entry) =>
      entry !== applied &&
      specFields(entry) &&
      !entry.subresource &&
      entry.manager !== RESTART &&
      (!applied || isByHand(entry)),
  );
  if (taken.length === 0) return undefined;

  const ours: Entry = applied ?? { manager: US, operation: 'Apply', apiVersion, fieldsType: 'FieldsV1', fieldsV1: {} };
  for (const entry of taken) {
    const fields = entry.fieldsV1 as Fields;
    const spec = fields['f:spec'] ?? {};
    // Pod annotations are how restarts are asked for, with any command. Removing one would restart the pods again.
    const annotations = isByHand(entry) ? spec['f:template']?.['f:metadata']?.['f:annotations'] : undefined;
    delete fields['f:spec'];
    if (annotations) {
      delete spec['f:template']?.['f:metadata']?.['f:annotations'];
      fields['f:spec'] = { 'f:template': { 'f:metadata': { 'f:annotations': annotations } } };
    }
    ours.fieldsV1 = union(ours.fieldsV1 as Fields, { 'f:spec': spec });
  }
  return [
    ours,
    ...entries.filter((entry) => entry !== ours && Object.keys((entry.fieldsV1 ?? {}) as Fields).length > 0),
  ];
}

function union(a: Fields, b: Fields): Fields {
  const merged = { ...a };
  for (const [key, fields] of Object.entries(b)) merged[key] = union(merged[key] ?? {}, fields);
  return merged;
}
