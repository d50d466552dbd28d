// What a template can refer to.
import type { ChainStep, Template } from '../../api/stamping.js';
import type { Fields } from '../fields.js';
import { attempt, Problem, within } from '../problem.js';
import { withBudget } from './budget.js';
import type { Outputs, StampingInput } from './input.js';
import { labelsFor } from './labels.js';
import { LIMIT } from './limits.js';
import { type InputList, inputsOf } from './steps.js';
import { expand } from './tags.js';

/** The outputs of a step's inputs by their steps' names, and under no name what every template is given. */
export function withContext({ context }: StampingInput, given: Map<string, Outputs>): Map<string, Outputs> {
  return new Map([...given, ['', context]]);
}

export function deploymentOf({ deployment }: ChainStep, given: Map<string, Outputs>): Outputs | undefined {
  return deployment && given.get(deployment.resource);
}

export function saltsOf(given: Map<string, Outputs>): string[] {
  return [...given.values()].flatMap(({ salt }) => salt ?? []).sort();
}

export type Context = Fields & { params: Fields };

/** `given` has the outputs of every step that this one needs. */
export function contextFor(
  stamping: StampingInput,
  step: ChainStep,
  template: Template,
  given: Map<string, Outputs>,
): Context {
  const inputs = (list: InputList): (Outputs['values'] & { name: string })[] =>
    inputsOf(step).flatMap((input) =>
      input.list === list ? [{ ...given.get(input.from)?.values, name: input.name }] : [],
    );
  const byName = (list: { name: string }[]): Fields => Object.fromEntries(list.map((input) => [input.name, input]));
  const [sources, images, configs] = [inputs('sources'), inputs('images'), inputs('configs')];
  const context: Context = {
    ...stamping.context.values,
    labels: labelsFor(stamping, step, template),
    params: {},
    sources: byName(sources),
    images: byName(images),
    configs: byName(configs),
    ...(sources.length === 1 && { source: sources[0] }),
    ...(images.length === 1 && { image: images[0]?.image }),
    ...(configs.length === 1 && { config: configs[0]?.config }),
    ...(step.deployment && { deployment: deploymentOf(step, given)?.values }),
  };
  defineParams(context, chooseParams(stamping, step, template));
  return context;
}

interface Param {
  value: unknown;
  /** The owner's text is data. Only what the authors of the blueprint and the template wrote may hold tags. */
  from: 'owner' | 'default' | 'fixed';
}

/** Lowest priority first: the template, the blueprint, the step, and unless the last of those said `value`, the owner. */
function chooseParams({ ownerParams, params }: StampingInput, step: ChainStep, template: Template): Map<string, Param> {
  const chosen = new Map<string, Param>();
  for (const param of [...(template.spec.params ?? []), ...params, ...(step.params ?? [])]) {
    const fixed = 'value' in param && param.value !== undefined;
    chosen.set(param.name, fixed ? { value: param.value, from: 'fixed' } : { value: param.default, from: 'default' });
  }
  for (const { name, value } of ownerParams) {
    if (chosen.get(name)?.from !== 'fixed') chosen.set(name, { value, from: 'owner' });
  }
  return chosen;
}

/** Each is expanded when it is first read, so that one which needs a source does not fail the steps that have none. */
function defineParams(context: Context, chosen: Map<string, Param>): void {
  const trail: string[] = [];
  const resolve = (name: string, value: unknown): unknown => {
    if (trail.includes(name))
      throw new Problem(`params refer to each other in a cycle: ${[...trail, name].join(' → ')}`);
    if (trail.length >= LIMIT.paramDepth)
      throw new Problem(`params may refer to params at most ${LIMIT.paramDepth} deep`);
    trail.push(name);
    try {
      return within(`param ${name}`, () => expand(value, context));
    } finally {
      trail.pop();
    }
  };
  for (const [name, { value = null, from }] of chosen) {
    let known = from === 'owner' ? { value } : undefined;
    const get = (): unknown => (known ??= { value: resolve(name, value) }).value;
    Object.defineProperty(context.params, name, { enumerable: true, get });
  }
}

/** For a program, which may read any param. One that cannot be expanded is left out, and `omitted` says why. */
export function wholeContext(context: Context): { values: Fields; omitted: string[] } {
  const params = withBudget(() =>
    Object.keys(context.params).map((name) => [name, attempt(() => context.params[name])] as const),
  );
  return {
    values: { ...context, params: Object.fromEntries(params.filter(([, value]) => !(value instanceof Problem))) },
    omitted: params.flatMap(([, value]) => (value instanceof Problem ? [value.message] : [])),
  };
}
