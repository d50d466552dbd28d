// Which Job's log a person wants to see.
import { homeOf, type Managed } from '../api/kind.js';
import { ALL_KINDS } from '../api/kinds.js';
import { LABEL } from '../api/labels.js';
import { ownerSelector } from '../api/names.js';
import { type Job, jobs, type Pod, pods } from '../api/objects.js';
import { isOver } from '../plan/jobs/observe.js';
import { summaryOf } from '../plan/kinds.js';
import type { Address, Kube } from '../platform/kube/client.js';
import { isOwnedBy, listObjects } from './list.js';
import type { Found } from './target.js';

function byAge(a: Job | Pod, b: Job | Pod): number {
  const [first, second] = [a.metadata, b.metadata];
  const age = (first.creationTimestamp ?? '').localeCompare(second.creationTimestamp ?? '');
  return age || Number(first.resourceVersion) - Number(second.resourceVersion);
}

/** Oldest first, with those of the objects that it owns. */
export async function jobsOf(kube: Kube, target: Found, step?: string): Promise<Job[]> {
  const jobKinds = ALL_KINDS.filter(({ jobName, scope }) => jobName && scope === 'Namespaced');
  const neighbours =
    target.namespace && !jobKinds.some((kind) => kind === target.kind)
      ? (await listObjects(kube, jobKinds, target.namespace)).objects
      : [];
  const lists = [target, ...neighbours.filter((one) => isOwnedBy(one, [target]))].map(({ kind, name, object }) =>
    kube.list(jobs, { namespace: homeOf(object), labelSelector: ownerSelector({ kind: kind.kind, name }) }),
  );
  return (await Promise.all(lists))
    .flat()
    .filter(({ metadata }) => !step || metadata.labels?.[LABEL.role] === step)
    .sort(byAge);
}

/** Oldest first. */
export async function podsOf(kube: Kube, { namespace, name }: Address): Promise<Pod[]> {
  return (await kube.list(pods, { namespace, labelSelector: `${LABEL.jobName}=${name}` })).sort(byAge);
}

/** While an object reports a failure, the Job that failed says more than the undo that followed it. */
export function mostRelevantJob(
  all: Job[],
  object: Managed,
  { follow, step }: { follow?: boolean; step?: string } = {},
): Job | undefined {
  const hasFailed = Boolean(object.status?.failure) || summaryOf(object).state === 'failed';
  const running = all.findLast((job) => !isOver(job));
  if (running && (follow || !hasFailed)) return running;
  const isRetrying = summaryOf(object).state !== 'ready';
  const failed = all.findLast((job) => job.status?.conditions?.some(({ type }) => type === 'Failed'));
  if (failed && (hasFailed || isRetrying)) return failed;
  return hasFailed && !step ? undefined : all.at(-1);
}

/** The account of a failure in status, which has the end of the log and outlasts the pods. */
export function keptFailure(object: Managed): string | undefined {
  const { state, message } = summaryOf(object);
  const { failure, work } = object.status ?? {};
  return failure?.message ?? work?.lastFailure ?? (state === 'failed' ? message : undefined);
}
