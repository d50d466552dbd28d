// Whether the object of a deployment step lets its revision through.
import { canonicalJson } from '../../api/digest.js';
import type { KubeObject } from '../../api/objects.js';
import type { ConditionState } from '../../api/stamping-status.js';
import type { GateRule, Template } from '../../api/stamping.js';
import { excerpt } from '../../api/text.js';
import { type Fields, isFields } from '../fields.js';
import { attempt, Problem, within } from '../problem.js';
import { ownResults } from './gate-mark.js';
import { conditionOf, conditionState } from './health.js';
import { findAll } from './path.js';
import { isSecret } from './stamp.js';

type Live = KubeObject & Fields;
type Matches = NonNullable<GateRule['observedMatches']>;
type Completion = NonNullable<GateRule['observedCompletion']>;

export const UNCHANGED_SPEC =
  'its spec does not carry this revision and was not seen to change with it, so its result may be that of an earlier one. Put the revision in its spec, or make the template immutable. Deleting the object lets this one revision be judged';
const OTHER_REVISION =
  'its spec no longer contains the revision, and may be at another one. If the spec reads another step, take deployment from that one. Otherwise delete the object';
const NO_GENERATION =
  'it reports a result without status.observedGeneration, so that may be of an earlier revision. Have observedMatches compare a field that the template sets to the revision, or make the template immutable';

export function isGate({ kind }: Template): boolean {
  return kind === 'ClusterDeploymentTemplate';
}

/** Why the gate is shut. Undefined if it is open. `lag` says why the object's status is outdated, if it is. */
export function whyShut({ spec }: Template, object: Live, lag: string | undefined): ConditionState | undefined {
  const { observedMatches = [], observedCompletion: completion, lifecycle } = spec;
  const results = ownResults(object);
  if (results === 'none') return unusable(UNCHANGED_SPEC);
  if (results === 'other') return notMet(OTHER_REVISION);
  if (lag) return notMet(lag);
  const found = attempt(() =>
    completion ? incomplete(completion, object, lifecycle !== 'mutable') : mismatch(observedMatches, object),
  );
  if (found instanceof Problem) return notMet(found.message);
  if (found || (!completion && observedMatches.length === 0)) return found;
  return results === 'current' && !isCurrent(observedMatches, object) ? unusable(NO_GENERATION) : oldPodsOf(object);
}

/** The fields of status that count all pods, and those of the present spec. */
const POD_COUNTS: Record<string, [string, string]> = {
  'apps/v1 Deployment': ['replicas', 'updatedReplicas'],
  'apps/v1 StatefulSet': ['replicas', 'updatedReplicas'],
  'apps/v1 DaemonSet': ['currentNumberScheduled', 'updatedNumberScheduled'],
};

/** During a rollout, the pods of an earlier revision keep an object ready and Available at its new generation. */
function oldPodsOf({ apiVersion, kind, status }: Live): ConditionState | undefined {
  const fields = POD_COUNTS[`${apiVersion} ${kind}`] ?? [];
  const [all = 0, updated = 0] = fields.map((field) => (isFields(status) ? Number(status[field] ?? 0) : 0));
  return updated < all ? notMet(`it has pods of an earlier spec (${all - updated} of ${all})`) : undefined;
}

/** Whether what the pairs read is known to be about the present generation. */
function isCurrent(pairs: Matches, object: Live): boolean {
  const isDated = (part: unknown): boolean =>
    isFields(part) && Number(part.observedGeneration) === object.metadata.generation;
  const isInDatedCondition = (path: string): boolean => isDated(conditionIn(path, object));
  return isDated(object.status) || pairs.every(({ input, output }) => [input, output].some(isInDatedCondition));
}

function unusable(message: string): ConditionState {
  return conditionState('False', 'TemplateStampFailure', message);
}

function notMet(message: string): ConditionState {
  return conditionState('Unknown', 'ConditionNotMet', message);
}

function conditionIn(path: string, object: Live): Fields | undefined {
  const type = /conditions\[\?\(@\.type\s*==\s*["']([^"']+)["']/.exec(path)?.[1];
  return type ? conditionOf(object, type) : undefined;
}

/** A condition can have an observedGeneration of its own, and be older than the rest of the status. */
function isInOutdatedCondition(path: string, object: Live): boolean {
  const observed = conditionIn(path, object)?.observedGeneration;
  return typeof observed === 'number' && observed < (object.metadata.generation ?? 0);
}

/** Undefined if there is none. Throws a Problem if the path is faulty. */
function valueAt(path: string, object: Live): unknown {
  if (isInOutdatedCondition(path, object)) return undefined;
  return within(excerpt(path), () => {
    const found = findAll(path, object);
    if (found.length > 1) throw new Problem(`it matches ${found.length} values, and must match one`);
    return found[0] ?? undefined;
  });
}

function describe(path: string, value: unknown, object: Live): string {
  if (value === undefined) return `${excerpt(path)} has no current value`;
  return `${excerpt(path)} is ${isSecret(object) ? 'a value of the Secret' : excerpt(canonicalJson(value))}`;
}

function mismatch(pairs: Matches, object: Live): ConditionState | undefined {
  for (const { input, output } of pairs) {
    const [asked, reported] = [valueAt(input, object), valueAt(output, object)];
    if (asked !== undefined && reported !== undefined && canonicalJson(asked) === canonicalJson(reported)) continue;
    return notMet(`${describe(input, asked, object)}, and ${describe(output, reported, object)}, which must match`);
  }
  return undefined;
}

/** A run is never updated, so whatever it reports is about its one input, with or without a generation. */
function incomplete({ succeeded, failed }: Completion, object: Live, isRun: boolean): ConditionState | undefined {
  const holds = ({ key, value }: Completion['succeeded']): boolean => {
    const found = valueAt(key, object);
    return found !== undefined && (typeof found === 'string' ? found : canonicalJson(found)) === value;
  };
  const hasFailed = failed && attempt(() => holds(failed));
  const observed = isFields(object.status) ? object.status.observedGeneration : undefined;
  if (!isRun && observed == null) {
    if (hasFailed !== true && !holds(succeeded)) return notMet('it has no status.observedGeneration yet');
    return unusable(NO_GENERATION);
  }
  if (!isRun && Number(observed) !== object.metadata.generation)
    return notMet('its observedGeneration is not its generation');
  if (hasFailed instanceof Problem) return conditionState('Unknown', 'MissingValueAtPath', hasFailed.message);
  if (hasFailed) return conditionState('False', 'FailedConditionMet', describe(failed.key, failed.value, object));
  if (holds(succeeded)) return undefined;
  const present = describe(succeeded.key, valueAt(succeeded.key, object), object);
  return notMet(`${present}, and must be ${excerpt(succeeded.value)}`);
}
