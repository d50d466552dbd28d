// The runs of an immutable step: which one is for the current input, whose outputs are passed on, and which have to go.
import { labelValue } from '../../api/names.js';
import type { KubeObject } from '../../api/objects.js';
import type { RunRecord, StepStatus } from '../../api/stamping-status.js';
import { CARTO_LABEL, RUN_ANNOTATION, type Template } from '../../api/stamping.js';
import type { StampingInput } from './input.js';
import { conditionState } from './health.js';
import { findInherited } from './inherited.js';
import { read, type Reading } from './reading.js';
import { generatedName, otherOwner, type RenderedStep, saltedDigest } from './stamp.js';

const DEFAULT_RETENTION = { maxFailedRuns: 10, maxSuccessfulRuns: 10 };

/** Outputs up to this many characters of JSON are copied to status, and so outlast their run. */
const COPIED_SIZE = 8192;

export function isRun({ metadata }: KubeObject): boolean {
  return (metadata.labels?.[CARTO_LABEL.lifecycle] ?? 'mutable') !== 'mutable';
}

/** Newest first. Those of a deleted namesake do not count, since the garbage collector is about to take them. */
export function runsOf(stamping: StampingInput, step: string, objects: KubeObject[]): KubeObject[] {
  const isCurrent = ({ metadata: { deletionTimestamp, labels, ownerReferences = [] } }: KubeObject): boolean =>
    !deletionTimestamp &&
    labels?.[CARTO_LABEL.step] === labelValue(step) &&
    ownerReferences.every(({ controller, uid }) => !controller || uid === stamping.owner.metadata.uid);
  // Creation times have whole seconds only.
  const rank = ({ metadata }: KubeObject): string =>
    `${metadata.creationTimestamp}${metadata.resourceVersion.padStart(20, '0')}`;
  return objects
    .filter((object) => isRun(object) && isCurrent(object) && !otherOwner(stamping, object))
    .sort((a, b) => (rank(a) < rank(b) ? 1 : -1));
}

/** A run that has vanished may well have finished, as a Job with a short TTL does, so only a retry repeats it. */
const LOST = conditionState(
  'False',
  'NoStampedObject',
  'it was deleted before its result was seen. A new windlass.dev/retry runs it again',
);

/** The latest attempt at this input that the cluster or status knows of. */
export function findRun({ rendered, salts, before }: RenderedStep, runs: KubeObject[]): RunRecord | undefined {
  const input = saltedDigest(rendered, salts);
  const { run: known, inherited, stampedRef } = before ?? {};
  const attempts: RunRecord[] = runs.flatMap(({ metadata: { name, annotations = {} } }) => {
    const attempt = Number(annotations[RUN_ANNOTATION.attempt]) || 1;
    const made = annotations[RUN_ANNOTATION.input] ?? (name === inherited?.name && inherited.input);
    return made === input ? [{ input, name, attempt, retry: annotations[RUN_ANNOTATION.retry] }] : [];
  });
  const [latest] = [...(known?.input === input ? [known] : []), ...attempts].sort((a, b) => b.attempt - a.attempt);
  if (latest || known) return latest;
  const adopted = findInherited(rendered, runs, stampedRef?.name);
  return adopted && { input, name: adopted.metadata.name, attempt: 1 };
}

/** The run for the current input. A retry request counts as a new input. Without a result, it may not exist yet. */
export function dueRun(stamping: StampingInput, order: RenderedStep, runs: KubeObject[]): RunRecord {
  const retry = stamping.owner.status?.handledRetry;
  const { run: known, passed } = order.before ?? {};
  const found = findRun(order, runs);
  if (!found) return { ...newRun(stamping, order, 1), retry };
  const live = runs.find(({ metadata }) => metadata.name === found.name);
  const run = live ? found : { ...found, result: found.result ?? LOST };
  const hasFailed = (live ? read(order.template, live).health : run.result)?.status === 'False';
  const isAsked = retry !== found.retry && retry !== known?.retry;
  const isSpent = hasFailed || (!live && !passed?.values);
  return { ...(isAsked && isSpent ? newRun(stamping, order, found.attempt + 1) : run), retry };
}

function newRun({ owner }: StampingInput, { step, rendered, salts }: RenderedStep, attempt: number): RunRecord {
  const input = saltedDigest(rendered, salts);
  const { name, generateName = `${name}-` } = rendered.metadata;
  const generated = generatedName(generateName, [owner.metadata.uid, step.name, input, attempt]);
  return { input, attempt, name: name && attempt === 1 ? name : generated };
}

export function annotationsOf({ input, attempt, retry }: RunRecord): Record<string, string> {
  return {
    [RUN_ANNOTATION.input]: input,
    [RUN_ANNOTATION.attempt]: String(attempt),
    ...(retry !== undefined && { [RUN_ANNOTATION.retry]: retry }),
  };
}

export function hasSucceeded({ health, outputs }: Reading): boolean {
  return health.status === 'True' && outputs !== undefined;
}

function isOfTemplate({ metadata }: KubeObject, template: Template): boolean {
  const label = metadata.labels?.[CARTO_LABEL.template];
  return !label || label === labelValue(template.metadata.name);
}

/** The present run's outputs once it has succeeded. Until then, those of the last run that did. */
export function passedOn(
  template: Template,
  runs: KubeObject[],
  current: string,
  before: StepStatus['passed'],
): { passed?: StepStatus['passed']; outputs?: Reading['outputs'] } {
  const good = runs.filter((run) => hasSucceeded(read(template, run)));
  const named = (name: string | undefined): KubeObject | undefined =>
    good.find(({ metadata }) => metadata.name === name);
  const isGone = before && !runs.some(({ metadata }) => metadata.name === before.name);
  if (isGone && !named(current)) return { passed: before, outputs: before.values && { values: before.values } };
  const run = named(current) ?? named(before?.name) ?? good.find((one) => isOfTemplate(one, template));
  const outputs = run && read(template, run).outputs;
  if (!outputs) return {};
  const isCopied = !outputs.secretDigest && JSON.stringify(outputs.values).length <= COPIED_SIZE;
  return { passed: { name: run.metadata.name, values: isCopied ? outputs.values : undefined }, outputs };
}

/** Finished runs beyond the retention policy, and those of an earlier template. `needed` ones count, and always stay. */
export function expiredRuns(template: Template, runs: KubeObject[], needed: (string | undefined)[]): KubeObject[] {
  const { maxFailedRuns, maxSuccessfulRuns } = template.spec.retentionPolicy ?? DEFAULT_RETENTION;
  const room = new Map([
    ['True', maxSuccessfulRuns],
    ['False', maxFailedRuns],
  ]);
  const isNeeded = ({ metadata }: KubeObject): boolean => needed.includes(metadata.name);
  return [...runs.filter(isNeeded), ...runs.filter((run) => !isNeeded(run))].filter((run) => {
    if (!isNeeded(run) && !isOfTemplate(run, template)) return true;
    const { status } = read(template, run).health;
    const left = room.get(status) ?? Infinity;
    room.set(status, left - 1);
    return left < 1 && !isNeeded(run);
  });
}
