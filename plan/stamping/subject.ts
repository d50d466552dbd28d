// An owner as selectors and templates see it.
import { ANNOTATION } from '../../api/labels.js';
import { type Fields, isFields } from '../fields.js';
import type { StampOwner } from './input.js';
import { withoutBookkeeping } from './reading.js';

/** The value of a field that is not set, and the fields below it. Cartographer walks Go structs, where all exist. */
export type Shape = [unset: unknown, fields?: Shapes];
export type Shapes = Record<string, Shape>;

export const TEXT: Shape = [''];
export const NULL: Shape = [null];

const METADATA: Shapes = {
  generateName: TEXT,
  labels: NULL,
  annotations: NULL,
  ownerReferences: NULL,
  finalizers: NULL,
};

/** Whether an owner with this spec can have a field under these names. */
export function isFieldOf(spec: Shapes, [root, ...names]: string[]): boolean {
  let fields = root === 'spec' ? spec : undefined;
  for (const name of names) {
    if (fields && !Object.hasOwn(fields, name)) return false;
    fields = fields?.[name]?.[1];
  }
  return root === 'spec' || root === 'metadata';
}

/** Without what Windlass's own writes and a retry change, or a template that copies them would never come to rest. */
export function inputOf(owner: StampOwner): StampOwner {
  const {
    apiVersion,
    kind,
    spec,
    metadata: { resourceVersion, annotations = {}, ...metadata },
  } = withoutBookkeeping(owner);
  const requests: string[] = [ANNOTATION.retry, ANNOTATION.suspend];
  const kept = Object.entries(annotations).filter(([key]) => !requests.includes(key));
  return {
    apiVersion,
    kind,
    spec,
    metadata: { ...metadata, ...(kept.length > 0 && { annotations: Object.fromEntries(kept) }) },
  } as StampOwner;
}

/** A path finds the fields that are not set, but as in Go's JSON, a copy of their parent has only the structs. */
export function subjectOf(owner: StampOwner, spec: Shapes): unknown {
  return withUnsetFields(inputOf(owner), { metadata: [{}, METADATA], spec: [{}, spec] });
}

function withUnsetFields(value: unknown, fields: Shape[1]): unknown {
  if (fields && Array.isArray(value)) return value.map((item) => withUnsetFields(item, fields));
  if (!fields || !isFields(value)) return value;
  const filled: Fields = { ...value };
  for (const [name, [unset, below]] of Object.entries(fields)) {
    const enumerable = value[name] !== undefined || isFields(unset);
    Object.defineProperty(filled, name, { enumerable, value: withUnsetFields(value[name] ?? unset, below) });
  }
  return filled;
}
