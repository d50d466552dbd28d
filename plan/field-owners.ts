// Server-side apply leaves alone the fields that others have added. These functions say which others are heeded.
import type { KubeObject, Metadata } from '../api/objects.js';

type Entry = NonNullable<Metadata['managedFields']>[number];
export interface Fields {
  [key: string]: Fields;
}

const US = 'windlass';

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
 * Managed fields in which we own what kubectl has added to the spec, so that the next apply removes it. The same goes for
 * what anyone has set with `fromAll`, or on an object that we have never applied. Undefined if there is nothing to take.
 */
export function reclaimFields(live: KubeObject, fromAll = false): Entry[] | undefined {
  const entries = structuredClone(live.metadata.managedFields ?? []);
  const applied = entries.find(isOurApply);
  const others = entries.filter((entry) => entry !== applied);
  const taken = others
    .filter((entry) => !entry.subresource && (fromAll || !applied || isByHand(entry)))
    .map((entry) => takeSpec(entry, applied !== undefined || isByHand(entry)))
    .reduce(union, {});
  return isEmpty(taken) ? undefined : withSpecFields(live, taken, entries);
}

function isOurApply({ manager, operation }: Entry): boolean {
  return manager === US && operation === 'Apply';
}

/** Managed fields in which we also own these fields of the spec. */
export function withSpecFields(
  { apiVersion, metadata }: KubeObject,
  fields: Fields,
  entries = metadata.managedFields ?? [],
): Entry[] {
  const ours = entries.find(isOurApply) ?? {
    manager: US,
    operation: 'Apply',
    apiVersion,
    fieldsType: 'FieldsV1',
    fieldsV1: {},
  };
  return [
    { ...ours, fieldsV1: union(ours.fieldsV1 as Fields, { 'f:spec': fields }) },
    ...entries.filter((entry) => entry !== ours && !isEmpty(entry.fieldsV1 as Fields | undefined)),
  ];
}

/** Pod annotations can be spared, because they are how a restart is asked for. Removing one would cause another. */
function takeSpec(entry: Entry, sparePodAnnotations: boolean): Fields {
  const fields = (entry.fieldsV1 ?? {}) as Fields;
  const { 'f:template': template = {}, ...spec } = fields['f:spec'] ?? {};
  const { 'f:metadata': podMetadata = {}, ...pod } = template;
  const { 'f:annotations': annotations, ...rest } = podMetadata;
  const whole = fields['f:spec'] ?? {};
  delete fields['f:spec'];
  if (!annotations || !sparePodAnnotations) return whole;
  fields['f:spec'] = { 'f:template': { 'f:metadata': { 'f:annotations': annotations } } };
  return withPart(spec, 'f:template', withPart(pod, 'f:metadata', rest));
}

/** An empty set of fields would mean the field itself. */
function withPart(fields: Fields, key: string, part: Fields): Fields {
  return isEmpty(part) ? fields : { ...fields, [key]: part };
}

function isEmpty(fields: Fields = {}): boolean {
  return Object.keys(fields).length === 0;
}

export function union(a: Fields, b: Fields): Fields {
  const merged = { ...a };
  for (const [key, fields] of Object.entries(b)) merged[key] = union(merged[key] ?? {}, fields);
  return merged;
}
