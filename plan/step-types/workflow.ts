// What a user's own workflow is given, and what its result means.
import type { WorkflowStepArgument, WorkflowTarget } from '../../api/step-types.js';
import { type Outputs, parseOutputs } from '../app-deployment/outputs.js';
import type { Fields } from '../fields.js';
import { listSome, Problem, within } from '../problem.js';
import { fill, type References } from './references.js';

/** As much as the containers of one pod can report together. */
const RESULT_BYTES = 12 * 1024;

export interface WorkflowOrder {
  type: 'workflow';
  role: string;
  field: string;
  target: string;
  workflowType: string;
  /** Its `input` is as it was written. */
  argument: Omit<WorkflowStepArgument, 'stepId'>;
  references: References;
}

export function inputOf({ field, argument, references }: WorkflowOrder): { input: Fields; unknown?: Problem } {
  const { filled, unknown } = within(`${field}.input`, () => fill(argument.input, references));
  return { input: filled, unknown: unknown && new Problem(`${field}.input: ${unknown.message}`) };
}

export function findTarget(targets: WorkflowTarget[], { field, target, argument }: WorkflowOrder): WorkflowTarget {
  const { namespace = '' } = argument;
  const fits = (listed: string): boolean =>
    listed.endsWith('*') ? namespace.startsWith(listed.slice(0, -1)) : listed === namespace;
  const allowed = targets.filter(({ namespaces }) => namespaces.some(fits));
  const found = allowed.find(({ name }) => name === target);
  if (found) return found;
  const cause = targets.some(({ name }) => name === target)
    ? `namespace ${namespace} is not among those that may use the target ${target}`
    : `no workflow target is called ${target}`;
  const others = allowed.length > 0 ? ` This namespace may use ${listSome(allowed.map(({ name }) => name))}.` : '';
  throw new Problem(`${field}.target: ${cause}.${others} An administrator defines targets with --workflow-targets`);
}

/** Undefined if it has returned nothing. No Problem quotes the result, which may hold a secret. */
export function outputsOfResult(
  encoding: string | undefined,
  data: Uint8Array = new Uint8Array(),
): Outputs | undefined {
  if (encoding === undefined || encoding === 'binary/null') return undefined;
  if (encoding !== 'json/plain' && encoding !== 'json/protobuf')
    throw new Problem(`its result is encoded as ${encoding}, and Windlass can read only JSON`);
  if (data.length > RESULT_BYTES)
    throw new Problem(`its result has ${data.length} bytes, which is more than the limit of ${RESULT_BYTES}`);
  const text = new TextDecoder().decode(data).trim();
  if (text === 'null') return undefined;
  if (text.startsWith('{')) return parseOutputs(text, 'its result');
  const what = { '[': 'a list', '"': 'a string', t: 'a boolean', f: 'a boolean' }[text.charAt(0)] ?? 'a number';
  throw new Problem(`its result is ${what}, and must be an object or nothing`);
}
