// Finding and clearing away the Jobs, pods and revisions made for an object.
import { ANNOTATION, FINALIZER, LABEL } from '../api/labels.js';
import { isMarkedFor, ownerSelector } from '../api/names.js';
import { controllerRevisions, type Job, jobs, type KubeObject, type Pod, pods, type Resource } from '../api/objects.js';
import type { ObjectRef } from '../api/workflows.js';
import { redactAssignments } from '../plan/redaction.js';
import { hasEnded } from '../plan/jobs/observe.js';
import { allContainers, isHeld } from '../plan/jobs/pods.js';
import { revisionsInHistory } from '../plan/history.js';
import { keptLogsOf } from '../plan/kept-logs.js';
import { jobNamesOf } from '../plan/work.js';
import type { Address, Kube } from '../platform/kube/client.js';
import { ifFound } from '../platform/kube/errors.js';
import type { Owner } from './owner.js';
import { remove, removeIfUnchanged } from './preconditions.js';

interface Holder {
  kube: Kube;
  ref: ObjectRef;
  /** Without it, every namespace is searched. */
  home: string | undefined;
}

/** From the API server's cache: a consistent list by label can cost a read of the whole namespace from etcd. */
export function listChildren<T>({ kube, ref, home }: Holder, resource: Resource<T>): Promise<T[]> {
  return kube.list(resource, { namespace: home, labelSelector: ownerSelector(ref), cached: true });
}

/** Those that still have Windlass's finalizer. If the cache has any they are read again, as they may just have been let go. */
export async function listHeldPods(holder: Holder): Promise<Pod[]> {
  const { kube, ref, home } = holder;
  if (!(await listChildren(holder, pods)).some(isHeld)) return [];
  return (await kube.list(pods, { namespace: home, labelSelector: ownerSelector(ref) })).filter(isHeld);
}

/** Deletes the object at this address only if it was made for this owner. */
export async function removeMarked(
  { kube, ref }: Pick<Holder, 'kube' | 'ref'>,
  resource: Resource<KubeObject>,
  at: Address,
): Promise<void> {
  const live = await kube.get(resource, at);
  if (live && isMarkedFor(live, ref)) await removeIfUnchanged(kube, resource, live);
}

/** The logs and the past specs that status names stay too. */
export async function removeRevisionsExcept(
  owner: Holder & Pick<Owner, 'records' | 'object'>,
  needed: (string | undefined)[],
): Promise<void> {
  const all = await listChildren(owner, controllerRevisions);
  const logs = keptLogsOf(owner.object.status).map(({ revision }) => revision);
  const kept = [...needed, ...logs, ...revisionsInHistory(owner.object)];
  const old = all.filter(({ metadata }) => !kept.includes(metadata.name));
  await Promise.all(old.map((revision) => remove(owner.records, controllerRevisions, revision)));
}

export async function releasePods(kube: Kube, list: Pod[]): Promise<void> {
  const patch = { metadata: { '$deleteFromPrimitiveList/finalizers': [FINALIZER.result] } };
  await Promise.all(list.filter(isHeld).map((pod) => ifFound(kube.strategicMerge(pods, pod.metadata, patch))));
}

/**
 * Lets go of what the saved status no longer needs. Pods are released last: one that is still held tells the watcher
 * that this was cut short.
 */
export async function tidy(owner: Owner, secretKeys: string[], known: Pod[], ended?: Job): Promise<void> {
  const { kube, status } = owner;
  const current = status.work?.job?.name;
  const finished = known.filter((pod) => pod.metadata.labels?.[LABEL.jobName] !== current);
  const carriers = finished.filter((pod) => carriesSecrets(pod, secretKeys));
  const needed = [status.revision, status.lastGoodRevision];
  // After the only Job that it has ever had there is nothing older, which spares two lists in the commonest case.
  const isFirst = Object.values(status.jobCounts ?? {}).join() === '1' && status.finishedSteps === 1 && !status.failure;
  const [allJobs] =
    isFirst && ended ? [[ended]] : await Promise.all([listChildren(owner, jobs), removeRevisionsExcept(owner, needed)]);

  const latest = jobNamesOf(owner.kind, owner.object);
  const isKept = ({ metadata }: Job): boolean =>
    latest.includes(metadata.name) && !carriers.some((pod) => pod.metadata.labels?.[LABEL.jobName] === metadata.name);
  const earlier = allJobs.filter((job) => job.metadata.name !== current);
  // Kubernetes may not yet have marked a Job that succeeded a moment ago, and then only its pod shows that it has ended.
  const allPods = earlier.every((job) => hasEnded(job, known)) ? [] : await listChildren(owner, pods);
  const past = earlier.filter((job) => hasEnded(job, known) || hasEnded(job, allPods));
  await Promise.all(past.map((job) => (isKept(job) ? grantTtl(kube, job) : remove(kube, jobs, job))));
  await Promise.all(carriers.map((pod) => remove(kube, pods, pod)));
  await releasePods(kube, finished);
}

function carriesSecrets(pod: Pod, keys: string[]): boolean {
  return allContainers(pod)
    .flatMap(({ state, lastState }) => [state?.terminated?.message, lastState?.terminated?.message])
    .some(
      (message) =>
        message && keys.length > 0 && (/^\s*\{|\}\s*$/.test(message) || redactAssignments(message, keys) !== message),
    );
}

async function grantTtl(kube: Kube, { metadata, spec }: Job): Promise<void> {
  const ttl = metadata.annotations?.[ANNOTATION.ttl];
  if (ttl === undefined || spec?.ttlSecondsAfterFinished !== undefined) return;
  const patch = { metadata: { uid: metadata.uid }, spec: { ttlSecondsAfterFinished: Number(ttl) } };
  await ifFound(kube.merge(jobs, metadata, patch));
}

export async function removeFinishedJobs(owner: Owner): Promise<void> {
  const [all, theirPods] = await Promise.all([listChildren(owner, jobs), listChildren(owner, pods)]);
  const finished = all.filter((job) => hasEnded(job, theirPods));
  await Promise.all(finished.map((job) => remove(owner.kube, jobs, job)));
}

export async function removeChildren(owner: Holder & Pick<Owner, 'kind'>): Promise<void> {
  const runsJobs = owner.kind.jobName !== undefined;
  for (const resource of [...(runsJobs ? [jobs] : []), controllerRevisions] as Resource<KubeObject>[]) {
    await Promise.all((await listChildren(owner, resource)).map((child) => remove(owner.kube, resource, child)));
  }
  const left = runsJobs ? await listChildren(owner, pods) : [];
  await Promise.all(left.map((pod) => remove(owner.kube, pods, pod)));
  await releasePods(owner.kube, left);
}
