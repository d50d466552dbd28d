// What a look would do to each step, as far as that can be told without writing anything.
import type { KubeObject } from '../../api/objects.js';
import type { StepStatus } from '../../api/stamping-status.js';
import type { ChainStep } from '../../api/stamping.js';
import type { ObjectReader } from '../object-reader.js';
import type { Planned } from '../preview.js';
import { attempt, Problem } from '../problem.js';
import { withBudget } from './budget.js';
import { choose } from './choice.js';
import type { StampingInput } from './input.js';
import { contextFor, type Outputs, saltsOf } from './context.js';
import { checkPaths, contentOf, read } from './reading.js';
import { dueRun, passedOn, runsOf } from './runs.js';
import { asRendered, mutableStamp, type RenderedStep, resourceOf, saltedDigest } from './stamp.js';
import { inOrder, inputsOf } from './steps.js';
import { expand } from './tags.js';
import { STAMPED } from './watch.js';

type Forecast = Pick<Planned, 'action' | 'why' | 'order'> & { outputs?: Outputs };

export function forecast(stamping: StampingInput, reader: ObjectReader): Omit<Planned, 'object'>[] {
  const done = new Map<string, Forecast>();
  for (const step of inOrder(stamping.steps)) {
    const inputs = new Map(inputsOf(step).map(({ from }) => [from, done.get(from)]));
    const result = attempt(() => forecastStep(stamping, step, inputs, reader));
    const one: Forecast = result instanceof Problem ? { action: 'stall', why: result.message } : result;
    const order = 1 + Math.max(0, ...[...inputs.values()].map((input) => input?.order ?? 0));
    done.set(step.name, { ...one, order: one.action === 'run' || one.action === 'mayRun' ? order : undefined });
  }
  const dropped = (stamping.owner.status?.resources ?? []).flatMap(({ name, stampedRef }) => {
    const why = `the step is gone, so ${stampedRef?.kind} ${stampedRef?.name} is deleted unless another step stamps it`;
    return stampedRef && !done.has(name) ? [{ action: 'remove' as const, what: name, why }] : [];
  });
  return [...[...done].map(([what, { outputs, ...rest }]) => ({ what, ...rest })), ...dropped];
}

function forecastStep(
  stamping: StampingInput,
  step: ChainStep,
  inputs: Map<string, Forecast | undefined>,
  reader: ObjectReader,
): Forecast {
  const choice = choose(stamping, step);
  if ('problem' in choice) throw new Problem(choice.problem);
  if ('template' in choice) checkPaths(choice.template);
  const before = stamping.owner.status?.resources?.find(({ name }) => name === step.name);
  const open = [...inputs].filter(([, input]) => !input?.outputs);
  const names = open.map(([name]) => name).join(', ');
  if (open.some(([, input]) => !input?.order)) return { action: 'wait', why: `it needs the outputs of ${names}` };
  if (open.length > 0 && !before?.stampedRef) return { action: 'run', why: `once ${names} has outputs` };
  if (open.length > 0) return { action: 'mayRun', why: `if what it reads from ${names} changes` };

  const given = new Map(
    [...inputs].flatMap(([name, input]) => (input?.outputs ? [[name, input.outputs] as const] : [])),
  );
  if ('forwards' in choice)
    return { action: 'reuse', why: `it passes on ${choice.forwards}`, outputs: given.get(choice.forwards) };
  const { template } = choice;
  if (template.spec.ytt) return { action: before?.stampedRef ? 'mayRun' : 'run', why: 'only a worker runs its ytt' };
  const { namespace } = stamping.owner.metadata;
  const context = contextFor(stamping, step, template, given);
  const rendered = asRendered(
    withBudget(() => expand(template.spec.template, context), stamping.budget),
    namespace,
  );
  if (!before?.stampedRef?.resource) return { action: 'run', why: `it stamps a new ${rendered.kind}` };
  const objects = reader.all({ resource: resourceOf(before.stampedRef), namespace, labelSelector: STAMPED });
  return compare(stamping, { step, template, rendered, before, salts: saltsOf(given) }, objects);
}

function compare(
  stamping: StampingInput,
  order: RenderedStep & { before: StepStatus },
  objects: KubeObject[],
): Forecast {
  const { step, template, before } = order;
  const named = (name: string): KubeObject | undefined => objects.find(({ metadata }) => metadata.name === name);
  if (template.spec.lifecycle !== 'mutable') {
    const runs = runsOf(stamping, step.name, objects);
    const run = dueRun(stamping, order, runs);
    if (!run.result && !named(run.name)) return { action: 'run', why: 'no run answers this input' };
    return {
      action: 'reuse',
      why: `${run.name} has this input`,
      outputs: passedOn(template, runs, run.name, before.passed).outputs,
    };
  }
  const stamp = mutableStamp(stamping, order);
  const live = named(stamp.metadata.name);
  const what = `${stamp.kind} ${stamp.metadata.name}`;
  if (!live) return { action: 'run', why: `it stamps ${what}` };
  const isSame =
    before.applied?.digest === saltedDigest(stamp, order.salts) && before.applied.fingerprint === contentOf(live);
  return isSame
    ? { action: 'reuse', why: `${what} is the same`, outputs: read(template, live).outputs }
    : { action: 'run', why: `it updates ${what}` };
}
