// One step, from its inputs to its outcome.
import type { StepStatus, ConditionState } from '../../api/stamping-status.js';
import { CARTO, type ChainStep, type Template } from '../../api/stamping.js';
import { Problem } from '../../plan/problem.js';
import { withBudget } from '../../plan/stamping/budget.js';
import { type Choice, choose } from '../../plan/stamping/choice.js';
import { contextFor, deploymentOf, saltsOf, withContext } from '../../plan/stamping/context.js';
import { conditionState } from '../../plan/stamping/health.js';
import type { Outputs } from '../../plan/stamping/input.js';
import { type Outcome, SUBMITTED } from '../../plan/stamping/outcome.js';
import { checkPaths, observedDigest } from '../../plan/stamping/reading.js';
import { secretsIn, withoutSecrets } from '../../plan/stamping/secrets.js';
import { asRendered, isSecret } from '../../plan/stamping/stamp.js';
import { inputsOf } from '../../plan/stamping/steps.js';
import { expand } from '../../plan/stamping/tags.js';
import { refusalOf, StepFault } from './fault.js';
import { listRuns, stampImmutable } from './immutable.js';
import { stampMutable } from './mutable.js';
import type { StampRequest, StampClient, Stamped } from './site.js';
import { renderYtt } from './ytt.js';

const NO_OBJECT = {
  stampedRef: undefined,
  uid: undefined,
  templateRef: undefined,
  applied: undefined,
  run: undefined,
  passed: undefined,
};

/** `given` has the outputs of those of its inputs that have any. */
export async function stampStep(site: StampClient, step: ChainStep, given: Map<string, Outputs>): Promise<Outcome> {
  const before = site.owner.status.resources?.find(({ name }) => name === step.name);
  const choice: Choice = choose(site.stamping, step);
  if ('problem' in choice) {
    const submitted = conditionState('False', 'TemplateOptionsMatchError', choice.problem);
    return {
      step,
      state: 'failed',
      submitted,
      health: conditionState('Unknown', 'NoResource', 'it has no template'),
      record: {},
    };
  }
  const template = 'template' in choice ? choice.template : undefined;
  const apiVersion = `${CARTO.group}/${CARTO.version}`;
  const templateRef = template && { apiVersion, kind: template.kind, name: template.metadata.name };
  // What an earlier template's run gave is not passed on for this one.
  const record = { templateRef, ...(templateRef?.name !== before?.templateRef?.name && { passed: undefined }) };

  const awaited = [...new Set(inputsOf(step).map(({ from }) => from))].filter((from) => !given.has(from));
  if (awaited.length > 0) {
    const submitted = conditionState(
      'Unknown',
      'MissingValueAtPath',
      `it waits for the outputs of ${awaited.join(', ')}`,
    );
    return { step, state: 'awaitsInputs', submitted, health: notLookedAt(before), record };
  }
  if ('forwards' in choice) {
    const submitted = conditionState('True', 'PassThrough', `it passes on the outputs of ${choice.forwards}`);
    const health = conditionState('True', 'OutputsAvailable');
    return { step, state: 'done', submitted, health, outputs: given.get(choice.forwards), record: NO_OBJECT };
  }
  const all = withContext(site.stamping, given);
  const outcome = await stampTemplate(site, { step, template: choice.template, before }, all);
  return withoutSecrets({ ...outcome, record: { ...record, ...outcome.record } }, secretsIn(all), before);
}

function notLookedAt(before: StepStatus | undefined): ConditionState {
  return before?.stampedRef
    ? conditionState(
        'Unknown',
        'Unknown',
        `${before.stampedRef.kind} ${before.stampedRef.name} stays as it was stamped before`,
      )
    : conditionState('Unknown', 'NoStampedObject', 'nothing is stamped yet');
}

async function stampTemplate(
  site: StampClient,
  { step, template, before }: { step: ChainStep; template: Template; before: StepStatus | undefined },
  given: Map<string, Outputs>,
): Promise<Outcome> {
  const { kind, metadata, spec } = template;
  const salts = saltsOf(given);
  let isConfidential = secretsIn(given).length > 0;
  let subject = 'its object';
  let record: Outcome['record'] = {};
  try {
    checkPaths(template);
    const context = contextFor(site.stamping, step, template, given);
    const render = (): unknown =>
      spec.ytt ? renderYtt(spec.ytt, context, isConfidential, site.namespace) : expand(spec.template, context);
    const result = await renderOrProbe(site, template, render);
    const rendered = asRendered(result, site.namespace);
    isConfidential ||= isSecret(rendered);
    subject = `its ${rendered.kind}`;
    const resource = await site.resourceFor(rendered);
    const order = { step, template, rendered, before, salts, resource, deployment: deploymentOf(step, given) };
    const refusal = await site.watchRefusal(resource);
    const unwatched = refusal === undefined ? undefined : true;
    const stamped = await (spec.lifecycle === 'mutable'
      ? stampMutable(site, order, (known) => (record = { ...known, unwatched }))
      : stampImmutable(site, order));
    if (unwatched) pollInsteadOfWatch(site, order, stamped);
    return outcomeOf(step, stamped, refusal);
  } catch (error) {
    const { reason, message, waits } =
      error instanceof StepFault
        ? error
        : error instanceof Problem
          ? new StepFault('TemplateStampFailure', `${kind} ${metadata.name}: ${error.message}`)
          : refusalOf(site.owner.waits, error, `${subject} cannot be stamped`, isConfidential);
    const submitted = conditionState('False', reason, message);
    return { step, state: 'failed', submitted, health: notLookedAt(before), record, waits };
  }
}

/** Only ytt fails in a way that can pass: the program is missing, or was too slow. */
async function renderOrProbe(
  { owner, stamping }: StampClient,
  { metadata }: Template,
  render: () => unknown,
): Promise<unknown> {
  try {
    return await withBudget(render, stamping.budget);
  } catch (error) {
    const stillFails = (): Promise<boolean> =>
      Promise.resolve(render()).then(
        () => false,
        (again) => again instanceof StepFault,
      );
    if (error instanceof StepFault) owner.waits.probe([metadata.uid, error.message], true, stillFails);
    throw error;
  }
}

function pollInsteadOfWatch(site: StampClient, order: StampRequest, { record: { stampedRef, seen } }: Stamped): void {
  const { template, resource } = order;
  site.owner.waits.probe([stampedRef, seen], seen, async () => {
    const objects =
      template.spec.lifecycle === 'mutable' ? [await site.kube.get(resource, stampedRef)] : await listRuns(site, order);
    return observedDigest(
      template,
      objects.filter((object) => object !== undefined),
    );
  });
}

function outcomeOf(
  step: ChainStep,
  { record, uid, health, outputs, missing, note, shut, isReconciling }: Stamped,
  refusal: string | undefined,
): Outcome {
  const about = (text: string | undefined): string =>
    `${record.stampedRef.kind} ${record.stampedRef.name}${text ? `: ${text}` : ''}`;
  const notes = [note, refusal && `It is polled, because it cannot be watched: ${refusal}`].filter(Boolean);
  const lack = shut
    ? { ...shut, message: `the gate is shut by ${about(shut.message)}` }
    : conditionState('Unknown', 'MissingValueAtPath', `waiting for ${about(missing)}`);
  const submitted = outputs
    ? conditionState('True', SUBMITTED.reason, notes.join('. '))
    : { ...lack, message: [lack.message, ...notes].join('. ') };
  return {
    step,
    state: 'done',
    submitted,
    health: health.status === 'True' ? health : { ...health, message: about(health.message || 'it is not healthy') },
    outputs,
    missing,
    record: { ...record, uid, reconciling: isReconciling, unwatched: refusal === undefined ? undefined : true },
    waits: refusal !== undefined,
  };
}
