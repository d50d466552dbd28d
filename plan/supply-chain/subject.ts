// A Workload as selectors and templates see it.
import { ANNOTATION } from '../../api/labels.js';
import type { Workload } from '../../api/supply-chain.js';
import { type Fields, isFields } from '../fields.js';
import { withoutBookkeeping } from '../stamping/reading.js';

/** The value of a field that is not set, and the fields below it. Cartographer walks Go structs, where all exist. */
type Shape = [unset: unknown, fields?: Record<string, Shape>];

const TEXT: Shape = [''];
const NULL: Shape = [null];
const ENV: Shape = [null, { name: TEXT, value: TEXT, valueFrom: NULL }];
const GIT: Shape = [null, { url: NULL, ref: [null, { branch: NULL, tag: NULL, commit: NULL }] }];

const WORKLOAD: Record<string, Shape> = {
  metadata: [{}, { generateName: TEXT, labels: NULL, annotations: NULL, ownerReferences: NULL, finalizers: NULL }],
  spec: [
    {},
    {
      params: NULL,
      source: [null, { git: GIT, image: NULL, subPath: NULL }],
      image: NULL,
      env: ENV,
      build: [{}, { env: ENV }],
      resources: [null, { limits: NULL, requests: NULL, claims: NULL }],
      serviceAccountName: TEXT,
      serviceClaims: [null, { name: TEXT, ref: NULL }],
    },
  ],
};

export function isWorkloadField([root, ...names]: string[]): boolean {
  let fields = root === 'spec' ? WORKLOAD.spec?.[1] : undefined;
  for (const name of names) {
    if (fields && !Object.hasOwn(fields, name)) return false;
    fields = fields?.[name]?.[1];
  }
  return root === 'spec' || root === 'metadata';
}

/** Without what Windlass's own writes and a retry change, or a template that copies them would never come to rest. */
export function inputOf(workload: Workload): Workload {
  const {
    apiVersion,
    kind,
    spec,
    metadata: { resourceVersion, annotations = {}, ...metadata },
  } = withoutBookkeeping(workload);
  const requests: string[] = [ANNOTATION.retry, ANNOTATION.suspend];
  const kept = Object.entries(annotations).filter(([key]) => !requests.includes(key));
  return {
    apiVersion,
    kind,
    spec,
    metadata: { ...metadata, ...(kept.length > 0 && { annotations: Object.fromEntries(kept) }) },
  } as Workload;
}

/** A path finds the fields that are not set, but as in Go's JSON, a copy of their parent has only the structs. */
export function subjectOf(workload: Workload): unknown {
  return withUnsetFields(inputOf(workload), WORKLOAD);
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
