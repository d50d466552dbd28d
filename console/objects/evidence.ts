// What happened to an object: its Events, and the ends of its logs.
import { type Event, events, type Pod, pods } from '../../api/objects.js';
import { podsOf } from '../../inspect/jobs.js';
import { chooseLogs, listLogs, readKeptLog, type StepLog } from '../../inspect/logs.js';
import type { Found } from '../../inspect/target.js';
import { allContainers } from '../../plan/jobs/pods.js';
import { mapConcurrently } from '../../platform/concurrency.js';
import { type Kube, resourcePath } from '../../platform/kube/client.js';
import { KubeError } from '../../platform/kube/errors.js';
import type { EventRow, Log, LogPart } from '../contract.js';
import { orForbidden } from '../server/problems.js';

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
  const chosen = chooseLogs(await listLogs(kube, target), target);
  const parts = await mapConcurrently(chosen, (log) => partsOf(kube, log));
  return { job: chosen[0]?.job?.metadata.name, parts: parts.flat() };
}

/** What was kept is more than the page would read from a pod, so it takes the place of that container's log. */
async function partsOf(kube: Kube, log: StepLog): Promise<LogPart[]> {
  const { title, failed, job } = log;
  const { value: kept, refusal } = await orForbidden(readKeptLog(kube, log));
  const live = (job ? await podsOf(kube, job.metadata) : []).slice(-POD_LIMIT).flatMap((pod) =>
    allContainers(pod)
      .filter(({ name, state }) => !state?.waiting && !(pod.metadata.name === kept?.pod && name === kept.container))
      .map(async ({ name }) => ({ pod: pod.metadata.name, container: name, text: await tail(kube, pod, name) })),
  );
  const refused = refusal && live.length === 0 ? [{ text: `The log cannot be read: ${refusal}` }] : [];
  return [...(kept ? [kept] : refused), ...(await Promise.all(live))].map((part) => ({ ...part, title, failed }));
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
