// From the manifests in a spec to the objects that are applied.
import { NAME_PATTERN } from '../../api/names.js';
import type { InventoryEntry } from '../../api/schema.js';
import type { Manifests } from '../../api/step-types.js';
import { excerpt } from '../../api/text.js';
import { envName, outputText } from '../app-deployment/outputs.js';
import { type Fields, isFields } from '../fields.js';
import { entryKey } from '../inventory.js';
import { listSome, Problem, within } from '../problem.js';
import { checkSize } from '../stamping/limits.js';
import { parsePath } from '../stamping/path-parser.js';
import { fill, type References, tagsIn } from './references.js';

export interface ManifestsOrder {
  type: 'manifests';
  role: string;
  field: string;
  manifests: Manifests;
  /** The AppDeployment that keeps the objects. */
  holder: { namespace?: string; name: string };
  references: References;
  secretOutputs: string[];
  /** The objects that it has now, and the account that has applied them. */
  present: InventoryEntry[];
  appliedAs?: string;
}

export interface RenderedObject extends Fields {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string; annotations?: Record<string, string> };
}

/** `unknown` says which output of a dependency it lacks. Its other fields are then as they were written. */
export interface Rendered {
  field: string;
  object: RenderedObject;
  unknown?: Problem;
}

/** Kubernetes expands `$(NAME)` in these, and reads `$$` as `$`. */
const EXPANDED = /\.env\[\d+\]\.value$|\.(command|args)\[\d+\]$/;
/** These take only strings, so a port must not arrive as a number. */
const TEXT = /^\.(data|stringData)\.|\.(labels|annotations|matchLabels)\./;

export function accountOf({ serviceAccountName }: Manifests): string {
  return serviceAccountName ?? 'default';
}

function fit(found: unknown, field: string): unknown {
  if (EXPANDED.test(field)) return outputText(found).replaceAll('$', '$$$$');
  return TEXT.test(field) ? outputText(found) : found;
}

function checkObject({ kind, metadata, spec }: RenderedObject, namespace: string | undefined): void {
  if (!isFields(metadata) || typeof metadata.name !== 'string' || !metadata.name)
    throw new Problem('metadata.name is missing');
  if (metadata.namespace && metadata.namespace !== namespace)
    throw new Problem(
      `metadata.namespace is ${excerpt(String(metadata.namespace))}, and objects go only into ${namespace}`,
    );
  if (kind === 'Job' && isFields(spec) && spec.ttlSecondsAfterFinished !== undefined)
    throw new Problem('a Job that deletes itself would be put back and run again. Remove ttlSecondsAfterFinished');
}

/** Throws a Problem that names the field. */
export function render(order: ManifestsOrder): Rendered[] {
  const { namespace } = order.holder;
  const keys = new Set<string>();
  const all: Rendered[] = [];
  for (const [index, written] of (order.manifests.objects as RenderedObject[]).entries()) {
    const field = `${order.field}.objects[${index}]`;
    within(field, () => {
      if (tagsIn([written.apiVersion, written.kind]).length > 0)
        throw new Problem('apiVersion and kind cannot have references');
      const { filled, unknown } = fill(written, order.references, fit);
      const named = unknown ? fill(written.metadata, order.references) : { filled: filled.metadata };
      const object = { ...filled, metadata: named.filled };
      if (!named.unknown) checkObject(object, namespace);
      const key = entryKey({ kind: object.kind, name: object.metadata.name });
      if (keys.has(key)) throw new Problem(`${key} is listed twice`);
      keys.add(key);
      // A manifest that was saved from a cluster has these.
      const { uid, resourceVersion, creationTimestamp, generation, managedFields, ...metadata } =
        object.metadata as Fields;
      all.push({
        field,
        object: { ...object, status: undefined, metadata: { ...metadata, name: object.metadata.name, namespace } },
        unknown: unknown && new Problem(`${field}: ${unknown.message}`),
      });
      checkSize(all.map((one) => one.object));
    });
  }
  return all;
}

/** Whether a name is final, and not one that still lacks an output. */
export function isNamed({ object, unknown }: Rendered): boolean {
  return !unknown || NAME_PATTERN.test(object.metadata.name);
}

/** With each `object` as its `entryKey`. Throws a Problem that names the field. */
export function outputSources(order: ManifestsOrder, rendered: Rendered[]): Manifests['outputs'] {
  const { outputs } = order.manifests;
  const secrets = order.secretOutputs.map((key) => envName(key));
  const keys = rendered.map(({ object }) => `${object.kind}/${object.metadata.name}`);
  const missing = order.secretOutputs.find(
    (key) => !Object.keys(outputs ?? {}).some((one) => envName(one) === envName(key)),
  );
  if (missing) throw new Problem(`${order.field}.outputs lacks "${missing}", which secretOutputs names`);
  const sources = Object.entries(outputs ?? {}).map(([name, { object, path }]) =>
    within(`${order.field}.outputs.${name}`, () => {
      const { filled, unknown } = fill(object, order.references);
      if (!keys.includes(filled) && !unknown && rendered.every(isNamed))
        throw new Problem(`"${excerpt(String(filled))}" is not among the objects, which are ${listSome(keys)}`);
      if (filled.startsWith('Secret/') && !secrets.includes(envName(name)))
        throw new Problem(`it is read from a Secret, so secretOutputs must list "${name}"`);
      parsePath(path);
      return [name, { object: filled.replace('/', ' '), path }] as const;
    }),
  );
  return outputs && Object.fromEntries(sources);
}
