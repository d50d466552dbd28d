// The steps of a blueprint, such as a supply chain: what each needs, their order, and what can be wrong with them.
import { canonicalJson } from '../../api/digest.js';
import type { BlueprintParam, Selector, ChainStep, TemplateKind } from '../../api/stamping.js';
import { excerpt } from '../../api/text.js';
import { Problem, within } from '../problem.js';
import type { TemplateName } from './input.js';
import { parsePath } from './path-parser.js';
import { countTerms } from './selectors.js';

const REVISIONS: TemplateKind[] = ['ClusterSourceTemplate', 'ClusterDeploymentTemplate'];

/** The kinds of template whose outputs each sort of input takes. */
const INPUT_KINDS = {
  sources: REVISIONS,
  images: ['ClusterImageTemplate'] as TemplateKind[],
  configs: ['ClusterConfigTemplate'] as TemplateKind[],
  deployment: REVISIONS,
};

export type InputList = keyof typeof INPUT_KINDS;

export interface Input {
  list: InputList;
  name: string;
  /** The step that gives it. */
  from: string;
}

/** Whether an owner can have a field under these names. */
export type IsKnownField = (names: string[]) => boolean;

export function inputsOf(step: ChainStep): Input[] {
  const listed = (['sources', 'images', 'configs'] as const).flatMap((list): Input[] =>
    (step[list] ?? []).map(({ name, resource, component }) => ({ list, name, from: resource ?? component ?? '' })),
  );
  return step.deployment
    ? [...listed, { list: 'deployment', name: 'resource', from: step.deployment.resource }]
    : listed;
}

/** The input that a passThrough of this name forwards. */
export function forwarded(step: ChainStep, name: string): Input | undefined {
  return inputsOf(step).find((input) => input.name === name && INPUT_KINDS[input.list][0] === step.templateRef.kind);
}

/** Those of every option included. */
export function templatesOf({ templateRef: { kind, name, options = [] } }: ChainStep): TemplateName[] {
  return [name, ...options.map((option) => option.name)].flatMap((one) => (one ? [{ kind, name: one }] : []));
}

/** Each step after those that it needs, and otherwise as listed. Throws a Problem at a cycle. */
export function inOrder(steps: ChainStep[]): ChainStep[] {
  const ordered = new Set<ChainStep>();
  const visit = (step: ChainStep | undefined, trail: ChainStep[]): void => {
    if (!step || ordered.has(step)) return;
    if (trail.includes(step)) {
      const cycle = [...trail.slice(trail.indexOf(step)), step].map(({ name }) => name);
      throw new Problem(`Its steps need each other in a cycle: ${cycle.join(' → ')}`);
    }
    for (const { from } of inputsOf(step))
      visit(
        steps.find(({ name }) => name === from),
        [...trail, step],
      );
    ordered.add(step);
  };
  for (const step of steps) visit(step, []);
  return [...ordered];
}

/** Throws a Problem that names the step. */
export function checkSteps(steps: ChainStep[], isKnown: IsKnownField): void {
  refuseRepeats(
    'steps are named',
    steps.map(({ name }) => name),
  );
  for (const step of steps) {
    within(`Step ${step.name}`, () => {
      checkParams(step.params);
      checkGate(step);
      checkInputs(step, steps);
      checkOptions(step, isKnown);
    });
  }
  inOrder(steps);
}

export function checkParams(params: BlueprintParam[] = []): void {
  const bad = params.find((param) => (param.value === undefined) === (param.default === undefined));
  if (bad) throw new Problem(`param ${bad.name} must have exactly one of value and default`);
}

export function checkSelector(selector: Selector, isKnown: IsKnownField): void {
  const { matchExpressions = [], matchFields = [] } = selector;
  if (countTerms(selector) === 0) throw new Problem('a selector is empty');
  for (const { key, operator, values = [] } of [...matchExpressions, ...matchFields]) {
    const needsValues = operator === 'In' || operator === 'NotIn';
    if (needsValues === values.length > 0) continue;
    throw new Problem(`selector key ${excerpt(key)}: ${operator} ${needsValues ? 'needs' : 'takes no'} values`);
  }
  for (const { key } of matchFields) {
    within(`selector key ${excerpt(key)}`, () => {
      const segments = parsePath(key);
      const end = segments.findIndex(({ is }) => is !== 'field');
      const names = segments.slice(0, end < 0 ? undefined : end).flatMap((one) => ('name' in one ? [one.name] : []));
      if (!isKnown(names)) throw new Problem('no such field can be selected on');
    });
  }
}

function checkGate({ templateRef: { kind, options = [] }, deployment, configs = [] }: ChainStep): void {
  if (kind !== 'ClusterDeploymentTemplate') {
    if (deployment && kind !== 'ClusterTemplate') throw new Problem(`a ${kind} takes no deployment. Use sources`);
    return;
  }
  if (!deployment) throw new Problem(`a ${kind} needs deployment.resource, the step whose revision it deploys`);
  if (configs.length > 0) throw new Problem(`a ${kind} takes no configs`);
  if (options.some(({ passThrough }) => passThrough)) throw new Problem('a gate cannot have a passThrough');
}

function checkInputs(step: ChainStep, steps: ChainStep[]): void {
  const inputs = inputsOf(step);
  refuseRepeats(
    'inputs are named',
    inputs.map(({ list, name }) => `${list}.${name}`),
  );
  for (const { list, name, from } of inputs) {
    const kind = steps.find((other) => other.name === from)?.templateRef.kind;
    if (!kind) throw new Problem(`${list}.${name} refers to the step ${from}, which does not exist`);
    if (INPUT_KINDS[list].includes(kind)) continue;
    throw new Problem(
      `${list}.${name} needs a ${INPUT_KINDS[list].join(' or a ')}, and the step ${from} has a ${kind}`,
    );
  }
}

function checkOptions(step: ChainStep, isKnown: IsKnownField): void {
  const { options = [], kind } = step.templateRef;
  refuseRepeats(
    'options are',
    options.map(({ name }) => (name ? `the template ${name}` : 'a passThrough')),
  );
  // An option with an empty selector never wins.
  const selectors = options.map(({ selector }) => selector).filter((selector) => countTerms(selector) > 0);
  refuseRepeats('options have the selector', selectors.map(canonicalJson));
  for (const selector of selectors) checkSelector(selector, isKnown);
  for (const { passThrough } of options) {
    if (!passThrough || forwarded(step, passThrough)) continue;
    throw new Problem(`passThrough ${passThrough} names none of its inputs from a ${kind}`);
  }
}

function refuseRepeats(what: string, names: string[]): void {
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) throw new Problem(`two ${what} ${excerpt(repeated)}`);
}
