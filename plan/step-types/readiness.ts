// Whether an object of any kind has done what its spec asks: by the rules of its built-in kind, or else by kstatus.
import { ANNOTATION } from '../../api/labels.js';
import { type Condition, type Deployment, type KubeObject, trueCondition } from '../../api/objects.js';
import { excerpt } from '../../api/text.js';
import { isRolledOut, replicaFailure } from '../rollout.js';

/** `why` follows the object's name in a message. */
export interface Unready {
  why: string;
  /** Waiting longer cannot help. */
  hasFailed?: true;
}

/** The fields that the rules read. Any of them may be missing, and in a custom resource of another type. */
interface Judged extends KubeObject {
  spec?: {
    replicas?: number;
    suspend?: boolean;
    updateStrategy?: { type?: string; rollingUpdate?: { partition?: number } };
  };
  status?: { conditions?: Condition[]; phase?: string } & Partial<Record<Count, number>>;
}

type Count =
  | 'observedGeneration'
  | 'readyReplicas'
  | 'updatedReplicas'
  | 'availableReplicas'
  | 'replicas'
  | 'desiredNumberScheduled'
  | 'updatedNumberScheduled'
  | 'numberAvailable';

type Rule = (object: Judged) => Unready | undefined;

function short(count = 0, wanted = 1, state: string): Unready | undefined {
  return count < wanted ? { why: `has ${count} of ${wanted} pods ${state}` } : undefined;
}

function said({ message, reason }: Partial<Condition>): string {
  const words = [message, reason].find((text) => typeof text === 'string' && text);
  return words ? `: ${excerpt(words, 500)}` : '';
}

function conditionOf({ status }: Judged, type: string): Condition | undefined {
  return Array.isArray(status?.conditions) ? status.conditions.find((one) => one?.type === type) : undefined;
}

const deployment: Rule = (object) => {
  const { spec, status } = object;
  if (isRolledOut(object as Deployment)) return undefined;
  const refused = replicaFailure(object as Deployment);
  if (refused) return { why: `cannot create its pods: ${refused}` };
  if (conditionOf(object, 'Progressing')?.reason === 'ProgressDeadlineExceeded')
    return { why: 'has passed its progressDeadlineSeconds', hasFailed: true };
  return (
    short(status?.updatedReplicas, spec?.replicas, 'updated') ??
    short(status?.availableReplicas, spec?.replicas, 'available') ?? { why: 'is replacing its old pods' }
  );
};

const statefulSet: Rule = ({ spec: { replicas = 1, updateStrategy } = {}, status }) => {
  const updated = updateStrategy?.type === 'OnDelete' ? 0 : replicas - (updateStrategy?.rollingUpdate?.partition ?? 0);
  const surplus = (status?.replicas ?? 0) > replicas ? { why: 'is removing pods' } : undefined;
  return (
    short(status?.updatedReplicas, updated, 'updated') ?? short(status?.readyReplicas, replicas, 'ready') ?? surplus
  );
};

const daemonSet: Rule = ({ spec, status: { desiredNumberScheduled: wanted = 0, ...counts } = {} }) =>
  short(counts.updatedNumberScheduled, spec?.updateStrategy?.type === 'OnDelete' ? 0 : wanted, 'updated') ??
  short(counts.numberAvailable, wanted, 'available');

const job: Rule = (object) => {
  const failed = trueCondition(object, 'Failed');
  if (failed) return { why: `has failed${said(failed)}`, hasFailed: true };
  return trueCondition(object, 'Complete') || object.spec?.suspend ? undefined : { why: 'has not completed' };
};

const pod: Rule = (object) => {
  if (object.status?.phase === 'Failed') return { why: 'has failed', hasFailed: true };
  return object.status?.phase === 'Succeeded' || trueCondition(object, 'Ready') ? undefined : { why: 'is not ready' };
};

const observed =
  (rule: Rule): Rule =>
  (object) =>
    object.status?.observedGeneration === undefined ? NOT_SEEN : rule(object);

const NOT_SEEN = { why: 'has not been seen by its controller yet' };

const BUILT_IN: Record<string, Rule> = {
  'apps/v1 Deployment': observed(deployment),
  'apps/v1 StatefulSet': observed(statefulSet),
  'apps/v1 DaemonSet': observed(daemonSet),
  'apps/v1 ReplicaSet': observed(({ spec, status }) => short(status?.availableReplicas, spec?.replicas, 'available')),
  'batch/v1 Job': job,
  'v1 Pod': pod,
  'v1 PersistentVolumeClaim': ({ status }) => (status?.phase === 'Bound' ? undefined : { why: 'is not bound' }),
};

const kstatus: Rule = (object) => {
  const [stalled, reconciling, ready, synced] = ['Stalled', 'Reconciling', 'Ready', 'Synced'].map((type) =>
    conditionOf(object, type),
  );
  const isOutdated = (one: Condition | undefined): boolean =>
    (one?.observedGeneration ?? Infinity) < (object.metadata.generation ?? 0);
  if ([stalled, ready, synced].some(isOutdated)) return NOT_SEEN;
  if (stalled?.status === 'True') return { why: `has stalled${said(stalled)}`, hasFailed: true };
  if (reconciling?.status === 'True') return { why: `is reconciling${said(reconciling)}` };
  if (ready && ready.status !== 'True') return { why: `is not Ready${said(ready)}` };
  // Crossplane sets Synced before it sets Ready, and leaves Ready true when an update fails.
  return synced && (!ready || synced.status !== 'True') ? { why: `is not Ready${said(synced)}` } : undefined;
};

/**
 * `hasStatus` says that its kind has a status subresource. kstatus takes an object without a status for ready, which a
 * custom resource is not in the moment before its controller sees it.
 */
export function whyUnready(live: KubeObject, hasStatus = false): Unready | undefined {
  const object = live as Judged;
  const { annotations, deletionTimestamp, generation = 0 } = object.metadata;
  if (deletionTimestamp) return { why: 'is being deleted' };
  if (annotations?.[ANNOTATION.wait] === 'false') return undefined;
  if (hasStatus && !object.status)
    return { why: `has no status yet. If it never gets one, annotate it with ${ANNOTATION.wait}: "false"` };
  if (Number(object.status?.observedGeneration ?? Infinity) < generation) return NOT_SEEN;
  return (BUILT_IN[`${object.apiVersion} ${object.kind}`] ?? kstatus)(object);
}
