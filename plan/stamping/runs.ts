// The runs of an immutable step: which one is for the current input, whose outputs are passed on, and which have to go.
import type { KubeObject } from '../../api/objects.js';
import type { RunRecord, StepStatus } from '../../api/stamping-status.js';
import { RUN_ANNOTATION, type Template } from '../../api/stamping.js';
import { isGate } from './gate.js';
import { conditionState } from './health.js';
import { findInherited } from './inherited.js';
import type { Outputs, StampingInput } from './input.js';
import { isJob } from './jobs.js';
import { isOfStep, isOfTemplate, isRun } from './labels.js';
import { isRunning, read, type Reading, resultOf } from './reading.js';
import { generatedName, otherOwner, type RenderedStep, saltedDigest } from './stamp.js';

const DEFAULT_RETENTION = { maxFailedRuns: 10, maxSuccessfulRuns: 10 };

/** Outputs up to this many characters of JSON are copied to status, and so outlast their run. */
const COPIED_SIZE = 8192;

/** Runs that Cartographer or an earlier release made have no number, and come before all that have one. */
function sequenceOf({ metadata }: KubeObject): number {
  return Number(metadata.annotations?.[RUN_ANNOTATION.sequence]) || 0;
}

function lastSequence(runs: KubeObject[], before: StepStatus | undefined): number {
  return Math.max(before?.run?.sequence ?? 0, before?.passed?.sequence ?? 0, ...runs.map(sequenceOf));
}

export function named(runs: KubeObject[], name: string | undefined): KubeObject | undefined {
  return runs.find(({ metadata }) => metadata.name === name);
}

/** Newest first. Those of a deleted namesake do not count, since the garbage collector is about to take them. */
export function runsOf(stamping: StampingInput, step: string, objects: KubeObject[]): KubeObject[] {
  const isCurrent = ({ metadata: { deletionTimestamp, ownerReferences = [] } }: KubeObject): boolean =>
    !deletionTimestamp &&
    ownerReferences.every(({ controller, uid }) => !controller || uid === stamping.owner.metadata.uid);
  // Creation times have whole seconds only.
  const rank = ({ metadata }: KubeObject): string =>
    `${metadata.creationTimestamp}${metadata.resourceVersion.padStart(20, '0')}`;
  return objects
    .filter((one) => isRun(stamping, one) && isOfStep(stamping, step, one))
    .filter((one) => isCurrent(one) && !otherOwner(stamping, one))
    .sort((a, b) => sequenceOf(b) - sequenceOf(a) || (rank(a) < rank(b) ? 1 : -1));
}

/** A run that has vanished may well have finished, so only a retry repeats it. */
const LOST = conditionState(
  'False',
  'NoStampedObject',
  'it was deleted before its result was seen. A new windlass.dev/retry runs it again',
);

/** A gate's run vouches for one revision, whether or not its template mentions that. */
function inputOf({ template, rendered, salts, deployment }: RenderedStep): string {
  return saltedDigest(deployment && isGate(template) ? [rendered, deployment.values] : rendered, salts);
}

/** The latest attempt at this input that the cluster or status knows of. */
export function findRun(order: RenderedStep, runs: KubeObject[]): RunRecord | undefined {
  const input = inputOf(order);
  const { run: known, inherited, stampedRef } = order.before ?? {};
  const attempts: RunRecord[] = runs.flatMap((run) => {
    const { name, annotations = {} } = run.metadata;
    const attempt = Number(annotations[RUN_ANNOTATION.attempt]) || 1;
    const made = annotations[RUN_ANNOTATION.input] ?? (name === inherited?.name && inherited.input);
    const [retry, sequence] = [annotations[RUN_ANNOTATION.retry], sequenceOf(run) || undefined];
    return made === input ? [{ input, name, attempt, sequence, retry }] : [];
  });
  const [latest] = [...(known?.input === input ? [known] : []), ...attempts].sort((a, b) => b.attempt - a.attempt);
  if (latest || known) return latest;
  const adopted = findInherited(order.rendered, runs, stampedRef?.name);
  return adopted && { input, name: adopted.metadata.name, attempt: 1 };
}

/** The run for the current input. A retry request counts as a new input. Without a result, it may not exist yet. */
export function dueRun(stamping: StampingInput, order: RenderedStep, runs: KubeObject[]): RunRecord {
  const retry = stamping.owner.status?.handledRetry;
  const { run: known, passed } = order.before ?? {};
  const found = findRun(order, runs);
  if (!found) return { ...newRun(stamping, order, runs, 1), retry };
  const live = named(runs, found.name);
  const run = live ? found : { ...found, result: found.result ?? LOST };
  const hasFailed = (live ? resultOf(read(order.template, live)) : run.result?.status) === 'False';
  // After a crash, the newest run may have answered the request without status knowing of it.
  const answeredByNewest = runs[0]?.metadata.annotations?.[RUN_ANNOTATION.retry];
  const isAsked = ![found.retry, known?.retry, answeredByNewest].includes(retry);
  const isSpent = hasFailed || (!live && !passed?.values);
  return { ...(isAsked && isSpent ? newRun(stamping, order, runs, found.attempt + 1) : run), retry };
}

/** A name that the template fixes goes to the first run that asks for it. The others have it as their prefix. */
function newRun({ owner }: StampingInput, order: RenderedStep, runs: KubeObject[], attempt: number): RunRecord {
  const { step, rendered, before } = order;
  const input = inputOf(order);
  const { name, generateName = `${name}-` } = rendered.metadata;
  // `stampedRef` is for the object that a step has left from when it was mutable.
  const taken = [before?.run?.name, before?.passed?.name, before?.applied && before.stampedRef?.name];
  const isFree = attempt === 1 && !named(runs, name) && !taken.includes(name);
  const generated = generatedName(generateName, [owner.metadata.uid, step.name, input, attempt]);
  return { input, attempt, name: name && isFree ? name : generated, sequence: lastSequence(runs, before) + 1 };
}

/** A template's health rule says nothing about the runs of an earlier one. A Job tells its own state. */
function isAtWork(template: Template, run: KubeObject): boolean {
  return (isOfTemplate(run, template) || isJob(run)) && isRunning(template, run);
}

/** The unfinished run that a new one has to wait for. */
export function runAhead({ onlyRuns }: StampingInput, template: Template, runs: KubeObject[]): KubeObject | undefined {
  return onlyRuns ? undefined : runs.find((run) => isAtWork(template, run));
}

export function annotationsOf({ input, attempt, retry, sequence }: RunRecord): Record<string, string> {
  return {
    [RUN_ANNOTATION.input]: input,
    [RUN_ANNOTATION.attempt]: String(attempt),
    ...(retry !== undefined && { [RUN_ANNOTATION.retry]: retry }),
    ...(sequence !== undefined && { [RUN_ANNOTATION.sequence]: String(sequence) }),
  };
}

function hasSucceeded({ health, outputs }: Reading): boolean {
  return health.status === 'True' && outputs !== undefined;
}

/** With the result that the run has now, if it exists. */
export function withResult(run: RunRecord, template: Template, runs: KubeObject[]): RunRecord {
  const live = named(runs, run.name);
  if (!live) return run;
  const reading = read(template, live);
  return { ...run, result: hasSucceeded(reading) || resultOf(reading) === 'False' ? reading.health : undefined };
}

interface PassedOn {
  passed?: StepStatus['passed'];
  outputs?: Outputs;
}

/**
 * The present run's outputs once it has succeeded. Until then, those of the latest run that did. A gate has none
 * until then, and hands on its input afterwards.
 */
export function passedOn({ template, before, deployment }: RenderedStep, runs: KubeObject[], due: RunRecord): PassedOn {
  if (isGate(template)) {
    const isOpen = withResult(due, template, runs).result?.status === 'True';
    return isOpen ? { passed: { name: due.name, values: {} }, outputs: deployment } : {};
  }
  const earlier = before?.templateRef?.name === template.metadata.name ? before.passed : undefined;
  const good = runs.filter((run) => hasSucceeded(read(template, run)));
  const present = named(good, due.name);
  if (present) return passOn(template, present, lastSequence(runs, before));
  const newest = good.find((run) => isOfTemplate(run, template));
  // A run can succeed after its input has been overtaken. A result of the present input stands, also once its run is gone.
  const isNews = newest && earlier?.name !== due.name && sequenceOf(newest) > (earlier?.sequence ?? 0);
  if (earlier && !isNews) {
    if (!named(runs, earlier.name)) return { passed: earlier, outputs: earlier.values && { values: earlier.values } };
    const same = named(good, earlier.name);
    if (same) return passOn(template, same, earlier.sequence);
  }
  return newest ? passOn(template, newest, sequenceOf(newest)) : {};
}

function passOn(template: Template, run: KubeObject, sequence: number | undefined): PassedOn {
  const { outputs } = read(template, run);
  const isCopied = outputs && !outputs.secretDigest && JSON.stringify(outputs.values).length <= COPIED_SIZE;
  const values = isCopied ? outputs.values : undefined;
  return { passed: { name: run.metadata.name, values, sequence: sequence || undefined }, outputs };
}

/** Whether status has all that it needs of a finished run, so that the run may go. */
export function isOnRecord(name: string, { run, passed }: StepStatus): boolean {
  return (run?.name !== name || run.result !== undefined) && (passed?.name !== name || passed.values !== undefined);
}

/**
 * Finished runs beyond the retention policy. `needed` ones count, and always stay. A step's runs of an earlier template
 * go without counting. A Runnable's count, because all run templates have the same health rule.
 */
export function expiredRuns(template: Template, runs: KubeObject[], needed: (string | undefined)[]): KubeObject[] {
  const { maxFailedRuns, maxSuccessfulRuns } = template.spec.retentionPolicy ?? DEFAULT_RETENTION;
  const room = { True: maxSuccessfulRuns, False: maxFailedRuns };
  const isNeeded = ({ metadata }: KubeObject): boolean => needed.includes(metadata.name);
  return [...runs.filter(isNeeded), ...runs.filter((run) => !isNeeded(run))].filter((run) => {
    if (!isNeeded(run) && template.kind !== 'ClusterRunTemplate' && !isOfTemplate(run, template))
      return !isAtWork(template, run);
    const result = isRunning(template, run) ? undefined : resultOf(read(template, run));
    return result !== undefined && room[result]-- < 1 && !isNeeded(run);
  });
}
