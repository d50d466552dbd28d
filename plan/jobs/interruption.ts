// Whether a pod finished its work by itself. A well-behaved program also exits 0 when it is told to stop.
import { type Job, type Pod, trueCondition } from '../../api/objects.js';
import { FAILURE_CONDITIONS } from './conditions.js';
import { mainContainers } from './containers.js';
import { exitedWell } from './pods.js';

const DEFAULT_GRACE_SECONDS = 30;
/** How long a kubelet may take, after a pod's containers have stopped, to confirm its deletion. */
const CLEAN_UP_SECONDS = 10;

/** It was deleted, or its node stopped it: only a node gives a pod a `status.reason`, such as Evicted. */
export function wasToldToStop({ metadata, status }: Pod): boolean {
  return metadata.deletionTimestamp !== undefined || Boolean(status?.reason);
}

/** Where the evidence leaves a doubt, it has not: an unfinished step may run again, but a false success leaks. */
export function finishedByItself(pod: Pod, job: Job | undefined): boolean {
  if (!exitedWell(pod)) return false;
  if (!wasToldToStop(pod) || endedBeforeNodeSawDeletion(pod)) return true;
  const ends = mainContainers(pod).map(({ state }) => timeOf(state?.terminated?.finishedAt));
  return ends.length > 0 && Math.max(...ends) < earliestStop(pod, job);
}

/** Deletion raises a pod's generation, and since Kubernetes 1.34 its status says which one the kubelet had seen. */
function endedBeforeNodeSawDeletion({ metadata, status }: Pod): boolean {
  const { phase, reason, observedGeneration } = status ?? {};
  return phase === 'Succeeded' && !reason && (observedGeneration ?? Infinity) < (metadata.generation ?? 0);
}

/** The earliest time at which the pod may have been told to stop. */
function earliestStop(pod: Pod, job: Job | undefined): number {
  const { metadata, spec, status } = pod;
  const disrupted = timeOf(disruptionOf(pod)?.lastTransitionTime);
  if (status?.reason) return Number.isNaN(disrupted) ? -Infinity : disrupted;

  const deleted = timeOf(metadata.deletionTimestamp);
  if (metadata.deletionGracePeriodSeconds) return deleted - metadata.deletionGracePeriodSeconds * 1000;
  // When the kubelet confirms a deletion, the time of the request is overwritten. That of its cause is not.
  const failed = timeOf(trueCondition(job, ...FAILURE_CONDITIONS)?.lastTransitionTime);
  const causes = [disrupted, failed, timeOf(job?.metadata.deletionTimestamp)].filter((time) => time <= deleted);
  if (causes.length > 0) return Math.min(...causes);
  return deleted - ((spec?.terminationGracePeriodSeconds ?? DEFAULT_GRACE_SECONDS) + CLEAN_UP_SECONDS) * 1000;
}

export function disruptionOf(pod: Pod): { lastTransitionTime?: string; message?: string } | undefined {
  return trueCondition(pod, 'DisruptionTarget');
}

/** NaN when there is none, which fails every comparison. */
function timeOf(timestamp: string | undefined): number {
  return Date.parse(timestamp ?? '');
}

/** Who stopped the pod, for a message. */
export function describeStop(pod: Pod): string {
  const { metadata, status } = pod;
  const disruption = disruptionOf(pod);
  const why = status?.message ?? disruption?.message ?? status?.reason;
  const what = disruption || status?.reason === 'Evicted' ? 'evicted' : status?.reason ? 'stopped' : 'deleted';
  return `pod ${metadata.name} was ${what}${why ? ` (${why.trim()})` : ''}`;
}
