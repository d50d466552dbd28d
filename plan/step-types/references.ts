// The `$(…)$` references in manifests, and in a workflow's input.
import { excerpt } from '../../api/text.js';
import type { Inputs } from '../app-deployment/outputs.js';
import type { Fields } from '../fields.js';
import { attempt, listSome, Problem, within } from '../problem.js';
import { parsePath } from '../stamping/path-parser.js';
import { expand, type Fit, splitTags } from '../stamping/tags.js';

/** What they can refer to. */
export interface References {
  namespace?: string;
  operationId?: string;
  dependencies: string[];
  inputs: Inputs;
  params?: Fields;
}

const REFERENCES =
  'operationId, namespace, deps.NAME.outputs.KEY, deps.NAME.secretName, deps.NAME.secretVersion and params.NAME';

function contextOf({ operationId, namespace, dependencies, inputs, params = {} }: References): Fields {
  const deps = dependencies.map((name) => {
    const { outputs = {}, secretOutputs } = inputs[name] ?? {};
    return [
      name,
      { outputs, ...(secretOutputs && { secretName: secretOutputs.secretName, secretVersion: secretOutputs.digest }) },
    ] as const;
  });
  return {
    ...(operationId && { operationId }),
    namespace,
    deps: Object.fromEntries(deps),
    params,
  };
}

export function tagsIn(value: unknown): string[] {
  if (typeof value === 'string') return splitTags(value).flatMap((piece) => ('path' in piece ? piece.path : []));
  return typeof value === 'object' && value ? Object.values(value).flatMap(tagsIn) : [];
}

/** Throws for a reference that no output could mend. Returns why it has no value yet, if a dependency may still give one. */
function checkReference(path: string, given: References, context: Fields): Problem | undefined {
  const tag = `$(${excerpt(path)})$`;
  const segments = within(tag, () => parsePath(path));
  const [root = '', name = '', part = '', key = ''] = segments.map((one) => (one.is === 'field' ? one.name : ''));
  if (root === 'operationId' && !given.operationId) throw new Problem(`${tag} has no value without spec.opId`);
  if (!Object.hasOwn(context, root)) throw new Problem(`${tag} is unknown. There are ${REFERENCES}`);
  if (root !== 'deps') return void expand(`$(${path})$`, context);
  if (!given.dependencies.includes(name))
    throw new Problem(`${tag} needs "${name}", which is not among its dependencies`);
  if (!['outputs', 'secretName', 'secretVersion'].includes(part))
    throw new Problem(`${tag} is unknown. There are ${REFERENCES}`);
  return attempt(() => expand(`$(${path})$`, context)) instanceof Problem
    ? new Problem(`${tag}: ${describeLack(given, name, part === 'outputs' ? key : undefined)}`)
    : undefined;
}

function describeLack({ inputs }: References, name: string, key: string | undefined): string {
  const { outputs = {}, secretOutputs } = inputs[name] ?? {};
  if (key === undefined) return `${name} has no secret outputs`;
  if (secretOutputs?.keys.includes(key))
    return `it is secret, and so is never put into an object. Use a secretKeyRef with the name $(deps.${name}.secretName)$`;
  const keys = Object.keys(outputs);
  return `${name} has no such output${keys.length > 0 ? `. It has ${listSome(keys)}` : ''}`;
}

/** `unknown` says which output of a dependency is lacking. The value is then left as it was written. */
export function fill<T>(value: T, given: References, fit?: Fit): { filled: T; unknown?: Problem } {
  const context = contextOf(given);
  const unknown = [...new Set(tagsIn(value))].map((path) => checkReference(path, given, context)).find(Boolean);
  return unknown ? { filled: value, unknown } : { filled: expand(value, context, fit) as T };
}
