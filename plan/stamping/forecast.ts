// What a look would do to each step, as far as that can be told without writing anything.
import type { KubeObject } from '../../api/objects.js';
import type { ChainStep } from '../../api/stamping.js';
import type { ObjectReader } from '../object-reader.js';
import type { Planned } from '../preview.js';
import { attempt, Problem } from '../problem.js';
import { withBudget } from './budget.js';
import { choose } from './choice.js';
import { contextFor, deploymentOf, saltsOf, withContext } from './context.js';
import { expiredAt } from './expiry.js';
import { hasMark, nextMark } from './gate-mark.js';
import { isGate, UNCHANGED_SPEC } from './gate.js';
import type { Outputs, StampingInput } from './input.js';
import { watchedLabel } from './labels.js';
import { checkPaths, contentOf, read } from './reading.js';
import { dueRun, named, passedOn, runAhead, runsOf } from './runs.js';
import { asRendered, mutableStamp, type RenderedStep, resourceOf, saltedDigest } from './stamp.js';
import { inOrder, inputsOf } from './steps.js';
import { expand } from './tags.js';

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
  const source = { resource: resourceOf(before.stampedRef), namespace, labelSelector: watchedLabel(stamping) };
  const salts = saltsOf(withContext(stamping, given));
  const order = { step, template, rendered, before, salts, deployment: deploymentOf(step, given) };
  return template.spec.lifecycle === 'mutable'
    ? compareObject(stamping, order, reader.all(source), reader)
    : compareRuns(stamping, order, runsOf(stamping, step.name, reader.all(source)));
}

function compareRuns(stamping: StampingInput, order: RenderedStep, runs: KubeObject[]): Forecast {
  const run = dueRun(stamping, order, runs);
  if (run.result || named(runs, run.name))
    return { action: 'reuse', why: `${run.name} has this input`, outputs: passedOn(order, runs, run).outputs };
  const ahead = runAhead(stamping, order.template, runs);
  return { action: 'run', why: ahead ? `once ${ahead.metadata.name} has finished` : 'no run answers this input' };
}

function compareObject(
  stamping: StampingInput,
  order: RenderedStep,
  objects: KubeObject[],
  reader: ObjectReader,
): Forecast {
  const { template, before, salts, deployment } = order;
  const stamp = mutableStamp(stamping, order);
  const live = named(objects, stamp.metadata.name);
  const what = `${stamp.kind} ${stamp.metadata.name}`;
  if (!live) {
    const expired = expiredAt(stamping.owner, order, stamp, (time) => reader.hasPassed(time));
    return expired
      ? { action: 'wait', why: `${what} expired at ${expired}` }
      : { action: 'run', why: `it stamps ${what}` };
  }
  const mark = nextMark(order, stamp, live);
  if (mark?.results === 'none' && !mark.comparesRevision) return { action: 'stall', why: `${what}: ${UNCHANGED_SPEC}` };
  const isSame =
    before?.applied?.digest === saltedDigest(stamp, salts) && before.applied.fingerprint === contentOf(live);
  if (!isSame || !hasMark(live, mark)) return { action: 'run', why: `it updates ${what}` };
  const { outputs, shut } = read(template, live);
  if (shut?.reason === 'TemplateStampFailure') return { action: 'stall', why: `${what}: ${shut.message}` };
  return { action: 'reuse', why: `${what} is the same`, outputs: outputs && isGate(template) ? deployment : outputs };
}
