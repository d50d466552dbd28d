// What happened to an object: its Events, and the end of its most relevant log.
import { type Event, events, type Pod, pods } from '../../api/objects.js';
import { jobsOf, mostRelevantJob, podsOf } from '../../inspect/jobs.js';
import type { Found } from '../../inspect/target.js';
import { allContainers } from '../../plan/jobs/pods.js';
import { type Kube, resourcePath } from '../../platform/kube/client.js';
import { KubeError } from '../../platform/kube/errors.js';
import type { EventRow, Log } from '../contract.js';

const EVENT_LIMIT = 50;
const POD_LIMIT = 3;
const TAIL = { tailLines: 200, limitBytes: 256 * 1024 };

function timeOf({ lastTimestamp, eventTime, metadata }: Event): string {
  return lastTimestamp ?? eventTime ?? metadata.creationTimestamp ?? '';
}

/** Newest first. */
export async function eventsOf(kube: Kube, { namespace = 'default', uid }: Found): Promise<EventRow[]> {
  const all = await kube.list(events, { namespace, fieldSelector: `involvedObject.uid=${uid}` });
  const version = ({ metadata }: Event): number => Number(metadata.resourceVersion);
  return all
    .sort((a, b) => timeOf(b).localeCompare(timeOf(a)) || version(b) - version(a))
    .slice(0, EVENT_LIMIT)
    .map((event) => ({
      warning: event.type === 'Warning',
      reason: event.reason ?? '',
      message: event.message ?? '',
      time: timeOf(event),
      count: event.count ?? 1,
    }));
}

export async function logOf(kube: Kube, target: Found): Promise<Log> {
  const job = mostRelevantJob(await jobsOf(kube, target), target.object);
  if (!job) return { parts: [] };
  const parts = (await podsOf(kube, job.metadata)).slice(-POD_LIMIT).flatMap((pod) =>
    allContainers(pod)
      .filter(({ state }) => !state?.waiting)
      .map(async ({ name }) => ({ pod: pod.metadata.name, container: name, text: await tail(kube, pod, name) })),
  );
  return { job: job.metadata.name, parts: await Promise.all(parts) };
}

async function tail(kube: Kube, pod: Pod, container: string): Promise<string> {
  const path = resourcePath(pods, pod.metadata, 'log');
  try {
    return await kube.transport.text({ method: 'GET', path, query: { container, ...TAIL } });
  } catch (error) {
    // The pod's node may be gone, while the cluster is well.
    if (error instanceof KubeError && error.code !== 403) return `The log cannot be read: ${error.message}`;
    throw error;
  }
}
