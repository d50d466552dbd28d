// What a stamped object says: its outputs and its health. The watcher and the activities read it in the same way.
import { digest } from '../../api/digest.js';
import type { KubeObject } from '../../api/objects.js';
import type { ConditionState } from '../../api/stamping-status.js';
import { OUTPUTS, type Template } from '../../api/stamping.js';
import { excerpt } from '../../api/text.js';
import { type Fields, isFields } from '../fields.js';
import { fingerprint } from '../inventory.js';
import { attempt, Problem, within } from '../problem.js';
import { withBudget } from './budget.js';
import { isGate, whyShut } from './gate.js';
import { conditionOf, healthByRule, healthyConditions, conditionState, ruleOf } from './health.js';
import type { Outputs } from './input.js';
import { isJob, jobSucceeded } from './jobs.js';
import { checkSize } from './limits.js';
import { expiryOf, isOwnKindAtWork } from './own-kinds.js';
import { parsePath } from './path-parser.js';
import { findOne } from './path.js';
import { valuesOfSecret } from './secrets.js';
import { isSecret } from './stamp.js';

export interface Reading {
  /** The UID of the object that was read. */
  uid?: string;
  outputs?: Outputs;
  /** Why there are no outputs. */
  missing?: string;
  health: ConditionState;
  /** Why a gate is shut. An open one has outputs without values, since it hands on its input. */
  shut?: ConditionState;
  /** What it reports as False is no failure, because its controller is still at work. */
  isReconciling?: boolean;
}

/** `field` names the path in messages. */
function outputPaths({ kind, spec }: Template): { name: string; path: string; field: string }[] {
  const named = Object.entries(spec.outputs ?? {}).map(([name, path]) => ({ name, path, field: `outputs.${name}` }));
  return [...OUTPUTS[kind].map((name) => ({ name, path: spec[`${name}Path`] ?? '', field: `${name}Path` })), ...named];
}

/** Throws a Problem at a path of the template that does not parse. */
export function checkPaths(template: Template): void {
  // A Runnable's run starts whatever its outputs are, and a faulty path shows once it has succeeded.
  if (template.kind === 'ClusterRunTemplate') return;
  for (const { field, path } of outputPaths(template)) within(`${field} ${excerpt(path)}`, () => parsePath(path));
  const terms = Object.values(template.spec.healthRule?.multiMatch ?? {}).flatMap((side) => side.matchFields ?? []);
  for (const path of terms.flatMap(({ key, messagePath }) => (messagePath ? [key, messagePath] : [key]))) {
    within(`healthRule ${excerpt(path)}`, () => parsePath(path));
  }
}

/** Drops the metadata that the watcher's cache drops, so that the watcher and an activity get the same digests. */
export function withoutBookkeeping<T extends KubeObject>(object: T): T & Fields {
  const { managedFields, annotations, ...metadata } = object.metadata;
  const { 'kubectl.kubernetes.io/last-applied-configuration': applied, ...kept } = annotations ?? {};
  return { ...object, metadata: { ...metadata, ...(Object.keys(kept).length > 0 && { annotations: kept }) } } as T &
    Fields;
}

/** The watcher reads every object of every step whenever one changes, and a look reads each run several times. */
const readings = new WeakMap<KubeObject, WeakMap<Template, Reading>>();

export function read(template: Template, live: KubeObject): Reading {
  const known = readings.get(live) ?? new WeakMap<Template, Reading>();
  const reading = known.get(template) ?? {
    ...readWithinBudget(template, withoutBookkeeping(live)),
    uid: live.metadata.uid,
  };
  readings.set(live, known.set(template, reading));
  return reading;
}

function readWithinBudget(template: Template, object: KubeObject & Fields): Reading {
  const reading = attempt(() => withBudget(() => readAnew(template, object)));
  if (!(reading instanceof Problem)) return reading;
  // Its health is Unknown and not False, because a run that counts as failed can be deleted or run again.
  const message = `its outputs and health cannot be read: ${reading.message}`;
  return { missing: message, health: conditionState('Unknown', 'OutputNotAvailable', message) };
}

function readAnew(template: Template, object: KubeObject & Fields): Reading {
  const lag = lagOf(template, object);
  const found = isGate(template) ? readGate(template, object, lag) : readOutputs(template, object, lag);
  const health = withJobFailure(healthOf(template, object, found, lag), object);
  const isFalse = health.status === 'False' || found.shut?.status === 'False';
  return { ...found, health, ...(isFalse && isReconciling(object) && { isReconciling: true }) };
}

type Found = Pick<Reading, 'outputs' | 'missing' | 'shut'>;

function readGate(template: Template, object: KubeObject & Fields, lag: string | undefined): Found {
  const shut = whyShut(template, object, lag);
  return shut ? { shut, missing: shut.message } : { outputs: { values: {} } };
}

function readOutputs(template: Template, object: KubeObject, lag: string | undefined): Found {
  if (lag && outputPaths(template).length > 0) return { missing: lag };
  const outputs = attempt(() => outputsOf(template, object));
  return outputs instanceof Problem ? { missing: outputs.message } : { outputs };
}

function healthOf(template: Template, object: Fields, { missing, shut }: Found, lag?: string): ConditionState {
  const health = healthByRule(template, object);
  // The result of a gate's run is what the gate says of it.
  if (shut && template.spec.lifecycle !== 'mutable' && health?.status !== 'False') return shut;
  // A failure stands, because many controllers observe a generation only once it has succeeded.
  const outdated = lag && health?.status === 'True' && !template.spec.healthRule?.alwaysHealthy;
  if (health) return outdated ? conditionState('Unknown', health.reason, lag) : health;
  if (template.kind === 'ClusterTemplate') return conditionState('True', 'AlwaysHealthy');
  return missing
    ? conditionState('Unknown', 'OutputNotAvailable', missing)
    : conditionState('True', 'OutputsAvailable');
}

/** A Job that has failed will never meet a rule that waits only for its success. */
function withJobFailure(health: ConditionState, object: KubeObject & Fields): ConditionState {
  const end = health.status === 'Unknown' && isJob(object) ? jobSucceeded(object) : undefined;
  return end?.status === 'False' ? conditionState('False', health.reason, end.message || 'it has failed') : health;
}

/** By the conventions of kstatus, which Windlass and Flux follow. */
function isReconciling(object: KubeObject & Fields): boolean {
  const holds = (type: string): boolean => conditionOf(object, type)?.status === 'True';
  return isOwnKindAtWork(object) || (holds('Reconciling') && !holds('Stalled'));
}

/** Why its status does not describe it as it is now. */
function lagOf(template: Template, object: KubeObject & Fields): string | undefined {
  const { generation = 0, deletionTimestamp } = object.metadata;
  if (deletionTimestamp) return 'it is being deleted';
  const reported = isFields(object.status) ? object.status.observedGeneration : undefined;
  const types = ['Ready', ...healthyConditions(template)];
  const observed = reported == null ? types.map((type) => conditionOf(object, type)?.observedGeneration) : [reported];
  const isBehind = (seen: unknown): boolean =>
    (typeof seen === 'number' || (typeof seen === 'string' && /^\d+$/.test(seen))) && Number(seen) < generation;
  return observed.some(isBehind) ? 'its observedGeneration is behind its generation' : undefined;
}

function outputsOf(template: Template, object: KubeObject): Outputs {
  const paths = outputPaths(template);
  const values = paths.map(({ name, path, field }) =>
    within(`${field} ${excerpt(path)}`, () => {
      const value = findOne(path, object);
      if (value === null) throw new Problem('it is null');
      checkSize(value);
      return [name, value] as const;
    }),
  );
  const staysInMetadata = (path: string): boolean => /^[{$.\s]{0,2}metadata\./.test(path);
  const isHidden = !paths.every(({ path }) => staysInMetadata(path));
  return { values: Object.fromEntries(values), ...(isHidden && secrecyOf(object)) };
}

/** For values that are taken from this object. */
export function secrecyOf(object: KubeObject): Omit<Outputs, 'values'> {
  if (!isSecret(object)) return {};
  return { secretDigest: contentOf(object), salt: object.metadata.uid, secrets: valuesOfSecret(object) };
}

/** How a run has ended. Undefined while that is open. */
export function resultOf({ health, isReconciling }: Reading): 'True' | 'False' | undefined {
  if (health.status === 'True') return 'True';
  return health.status === 'False' && !isReconciling ? 'False' : undefined;
}

/** Whether a run is known to be at work. Where nothing would ever tell that it has failed, it is not. */
export function isRunning(template: Template, run: KubeObject): boolean {
  if (isJob(run)) return jobSucceeded(run).status === 'Unknown';
  const canFail = Boolean(ruleOf(template) ?? template.spec.observedCompletion?.failed);
  return canFail && resultOf(read(template, run)) === undefined;
}

/** A digest that changes with any edit, and not with status. A Secret's is of its version, so it reveals no value. */
export function contentOf(live: KubeObject): string {
  const { uid, resourceVersion, ownerReferences } = live.metadata;
  return digest(isSecret(live) ? [uid, resourceVersion] : [fingerprint(withoutBookkeeping(live)), ownerReferences]);
}

/**
 * A digest of all that matters about a step's objects. It leaves out the messages of what is under way or going well,
 * which controllers rewrite often.
 */
export function observedDigest(template: Template, objects: KubeObject[]): string {
  const digests = objects.map((object) => {
    const { outputs, health, isReconciling } = read(template, object);
    const identity = template.spec.lifecycle === 'mutable' ? contentOf(object) : object.metadata.uid;
    const state = health.status === 'False' && !isReconciling ? health : health.status;
    return digest([identity, outputs?.secretDigest ?? outputs?.values, state, ...particularsOf(template, object)]);
  });
  return digest(digests.sort());
}

/** What matters about only some objects. Digests are stored in status, so those of the others must stay the same. */
function particularsOf(template: Template, object: KubeObject): string[] {
  const { health, shut, isReconciling } = read(template, object);
  const isRun = template.spec.lifecycle !== 'mutable';
  return [
    shut && `${shut.reason}: ${shut.message}`,
    isReconciling && 'reconciling',
    template.kind === 'ClusterRunTemplate' && health.reason,
    isRun && isRunning(template, object) !== (health.status === 'Unknown') && 'its health does not tell its end',
    object.kind === 'Requirement' && expiryOf(object),
  ].filter((one) => typeof one === 'string');
}
