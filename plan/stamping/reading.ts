// What a stamped object says: its outputs and its health. The watcher and the activities read it in the same way.
import { digest } from '../../api/digest.js';
import type { KubeObject } from '../../api/objects.js';
import type { ConditionState } from '../../api/stamping-status.js';
import { type OutputName, OUTPUTS, type Template } from '../../api/stamping.js';
import { excerpt } from '../../api/text.js';
import { type Fields, isFields } from '../fields.js';
import { fingerprint } from '../inventory.js';
import { attempt, Problem, within } from '../problem.js';
import { withBudget } from './budget.js';
import type { Outputs } from './context.js';
import { conditionOf, healthByRule, healthyConditions, conditionState } from './health.js';
import { checkSize } from './limits.js';
import { parsePath } from './path-parser.js';
import { findOne } from './path.js';
import { valuesOfSecret } from './secrets.js';
import { isSecret, unserved } from './stamp.js';

export interface Reading {
  /** The UID of the object that was read. */
  uid?: string;
  outputs?: Outputs;
  /** Why there are no outputs. */
  missing?: string;
  health: ConditionState;
}

function outputPaths({ kind, spec }: Template): [OutputName, string][] {
  return OUTPUTS[kind].map((name) => [name, spec[`${name}Path`] ?? '']);
}

/** Throws a Problem at a path of the template that does not parse. */
export function checkPaths(template: Template): void {
  for (const [name, path] of outputPaths(template)) within(`${name}Path ${excerpt(path)}`, () => parsePath(path));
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
  const gives = outputPaths(template).length > 0;
  const found = lag && gives ? new Problem(lag) : attempt(() => outputsOf(template, object));
  const reading = found instanceof Problem ? { missing: found.message } : { outputs: found };

  const orphaned = unserved(object);
  if (orphaned) return { ...reading, health: conditionState('Unknown', 'Unknown', orphaned) };
  const health = healthByRule(template, object);
  // A failure stands, because many controllers observe a generation only once it has succeeded.
  const outdated = lag && health?.status === 'True' && !template.spec.healthRule?.alwaysHealthy;
  if (health) return { ...reading, health: outdated ? conditionState('Unknown', health.reason, lag) : health };
  if (!gives) return { ...reading, health: conditionState('True', 'AlwaysHealthy') };
  const plain = reading.outputs
    ? conditionState('True', 'OutputsAvailable')
    : conditionState('Unknown', 'OutputNotAvailable', reading.missing);
  return { ...reading, health: plain };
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
  const values = paths.map(([name, path]) =>
    within(`${name}Path ${excerpt(path)}`, () => {
      const value = findOne(path, object);
      if (value === null) throw new Problem('it is null');
      checkSize(value);
      return [name, value] as const;
    }),
  );
  const staysInMetadata = (path: string): boolean => /^[{$.\s]{0,2}metadata\./.test(path);
  const isHidden = isSecret(object) && !paths.every(([, path]) => staysInMetadata(path));
  return {
    values: Object.fromEntries(values),
    ...(isHidden && { secretDigest: contentOf(object), salt: object.metadata.uid, secrets: valuesOfSecret(object) }),
  };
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
    const { outputs, health } = read(template, object);
    const identity = template.spec.lifecycle === 'mutable' ? contentOf(object) : object.metadata.uid;
    return digest([
      identity,
      outputs?.secretDigest ?? outputs?.values,
      health.status === 'False' ? health : health.status,
    ]);
  });
  return digest(digests.sort());
}
