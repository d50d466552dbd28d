import { LABEL } from '../api/labels.js';
import { type Job, type Pod, pods } from '../api/objects.js';
import type { Address, Kube } from '../platform/kube/client.js';

export function byAge(a: Job | Pod, b: Job | Pod): number {
  const [first, second] = [a.metadata, b.metadata];
  const age = (first.creationTimestamp ?? '').localeCompare(second.creationTimestamp ?? '');
  return age || Number(first.resourceVersion) - Number(second.resourceVersion);
}

/** The pods of a Job, oldest first. */
export async function podsOf(kube: Kube, { namespace, name }: Address): Promise<Pod[]> {
  return (await kube.list(pods, { namespace, labelSelector: `${LABEL.jobName}=${name}` })).sort(byAge);
}
