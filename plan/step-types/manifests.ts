// From the manifests in a spec to the objects that are applied.
import { NAME_PATTERN } from '../../api/names.js';
import type { Manifests } from '../../api/step-types.js';
import { excerpt } from '../../api/text.js';
import type { Inputs } from '../app-deployment/dependencies.js';
import { envName, outputText } from '../app-deployment/outputs.js';
import { type Fields, isFields } from '../fields.js';
import { entryKey } from '../inventory.js';
import { attempt, listSome, Problem, within } from '../problem.js';
import { checkSize } from '../stamping/limits.js';
import { parsePath } from '../stamping/path-parser.js';
import { expand, splitTags } from '../stamping/tags.js';

export interface ManifestsOrder {
  type: 'manifests';
  role: string;
  field: string;
  manifests: Manifests;
  /** The AppDeployment that keeps the objects. */
  holder: { namespace?: string; name: string };
  operationId?: string;
  dependencies: string[];
  inputs: Inputs;
  secretOutputs: string[];
  /** The objects that it has now, each as its `entryKey`. */
  present: string[];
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

const REFERENCES =
  'operationId, namespace, deps.NAME.outputs.KEY, deps.NAME.secretName, deps.NAME.secretVersion and params.NAME';

export function accountOf({ serviceAccountName }: Manifests): string {
  return serviceAccountName ?? 'default';
}

function fit(found: unknown, field: string): unknown {
  if (EXPANDED.test(field)) return outputText(found).replaceAll('$', '$$$$');
  return TEXT.test(field) ? outputText(found) : found;
}

function contextOf({ operationId, holder, dependencies, inputs, manifests }: ManifestsOrder): Fields {
  const deps = dependencies.map((name) => {
    const { outputs = {}, secretOutputs } = inputs[name] ?? {};
    return [
      name,
      { outputs, ...(secretOutputs && { secretName: secretOutputs.secretName, secretVersion: secretOutputs.digest }) },
    ] as const;
  });
  return {
    ...(operationId && { operationId }),
    namespace: holder.namespace,
    deps: Object.fromEntries(deps),
    params: manifests.params ?? {},
  };
}

function tagsIn(value: unknown): string[] {
  if (typeof value === 'string') return splitTags(value).flatMap((piece) => ('path' in piece ? piece.path : []));
  return typeof value === 'object' && value ? Object.values(value).flatMap(tagsIn) : [];
}

/** Throws for a reference that no output could mend. Returns why it has no value yet, if a dependency may still give one. */
function checkReference(path: string, order: ManifestsOrder, context: Fields): Problem | undefined {
  const tag = `$(${excerpt(path)})$`;
  const segments = within(tag, () => parsePath(path));
  const [root = '', name = '', part = '', key = ''] = segments.map((one) => (one.is === 'field' ? one.name : ''));
  if (root === 'operationId' && !order.operationId) throw new Problem(`${tag} has no value without spec.opId`);
  if (!Object.hasOwn(context, root)) throw new Problem(`${tag} is unknown. There are ${REFERENCES}`);
  if (root !== 'deps') return void expand(`$(${path})$`, context);
  if (!order.dependencies.includes(name))
    throw new Problem(`${tag} needs "${name}", which is not among its dependencies`);
  if (!['outputs', 'secretName', 'secretVersion'].includes(part))
    throw new Problem(`${tag} is unknown. There are ${REFERENCES}`);
  return attempt(() => expand(`$(${path})$`, context)) instanceof Problem
    ? new Problem(`${tag}: ${describeLack(order, name, part === 'outputs' ? key : undefined)}`)
    : undefined;
}

function describeLack({ inputs }: ManifestsOrder, name: string, key: string | undefined): string {
  const { outputs = {}, secretOutputs } = inputs[name] ?? {};
  if (key === undefined) return `${name} has no secret outputs`;
  if (secretOutputs?.keys.includes(key))
    return `it is secret, and so is never put into an object. Use a secretKeyRef with the name $(deps.${name}.secretName)$`;
  const keys = Object.keys(outputs);
  return `${name} has no such output${keys.length > 0 ? `. It has ${listSome(keys)}` : ''}`;
}

function fill<T>(value: T, order: ManifestsOrder, context: Fields): { filled: T; unknown?: Problem } {
  const unknown = [...new Set(tagsIn(value))].map((path) => checkReference(path, order, context)).find(Boolean);
  return unknown ? { filled: value, unknown } : { filled: expand(value, context, fit) as T };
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
  const context = contextOf(order);
  const { namespace } = order.holder;
  const keys = new Set<string>();
  const all: Rendered[] = [];
  for (const [index, written] of (order.manifests.objects as RenderedObject[]).entries()) {
    const field = `${order.field}.objects[${index}]`;
    within(field, () => {
      if (tagsIn([written.apiVersion, written.kind]).length > 0)
        throw new Problem('apiVersion and kind cannot have references');
      const { filled, unknown } = fill(written, order, context);
      const named = unknown ? fill(written.metadata, order, context) : { filled: filled.metadata };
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
      const { filled, unknown } = fill(object, order, contextOf(order));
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
