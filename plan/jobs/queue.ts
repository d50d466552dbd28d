// A Job that waits for a quota or in a queue such as Kueue. Kubernetes counts that time against its deadline, so
// Windlass takes the deadline off for the wait, and puts what was left of it back afterwards.
import { ANNOTATION } from '../../api/labels.js';
import { type Event, type Job, type Pod, trueCondition } from '../../api/objects.js';
import { FAILURE_CONDITIONS } from './conditions.js';
import { isLive } from './pods.js';
import { lackOf } from './refusal.js';

interface Seen {
  job: Job | undefined;
  pods: Pod[];
  events: (uid: string) => Event[];
}

/** Why the API server refuses the Job's next pod, if it has since it accepted the last. */
export function podRefusal({ job, pods, events }: Seen): string | undefined {
  const event = job && !pods.some(isLive) ? events(job.metadata.uid).at(-1) : undefined;
  const isPast = pods.some(({ metadata }) => (metadata.creationTimestamp ?? '') > (event?.lastTimestamp ?? '~'));
  return isPast ? undefined : event?.message;
}

/** What the Job is queued for, if it is. */
export function queuedFor(seen: Seen): string | undefined {
  const { job, pods } = seen;
  // The condition outlasts `suspend` until Kubernetes has given the Job its new start time.
  if (job?.spec?.suspend || trueCondition(job, 'Suspended')) return 'it is suspended, until its queue admits it';
  const live = pods.filter(isLive);
  if (live.length > 0 && live.every(isGated)) return GATED;
  const lack = lackOf(podRefusal(seen));
  return lack && `its pod cannot be created: ${lack}`;
}

const GATED = 'its pod has a scheduling gate, until its queue admits it';

function isGated({ status }: Pod): boolean {
  return status?.conditions?.some(({ reason }) => reason === 'SchedulingGated') ?? false;
}

export function hasTimedOut(job: Job | undefined): boolean {
  return trueCondition(job, ...FAILURE_CONDITIONS)?.reason === 'DeadlineExceeded';
}

/** What the Job was queued for, if it never got further and its deadline passed before Windlass could take it off. */
export function expiredInQueue(seen: Seen): string | undefined {
  const { job, pods } = seen;
  if (!hasTimedOut(job) || job?.status?.succeeded || !pods.every(isGated)) return undefined;
  if (pods.length > 0) return GATED;
  return job?.status?.failed ? undefined : queuedFor(seen);
}

export function isDeadlineRunning(job: Job | undefined): boolean {
  return Boolean(job?.status?.startTime && job.spec?.activeDeadlineSeconds);
}

export function isDeadlineOff(job: Job | undefined): boolean {
  return job?.metadata.annotations?.[ANNOTATION.secondsLeft] !== undefined;
}

/** The time that the Job was given, whatever its waits have added to its deadline. */
export function timeoutSeconds(job: Job | undefined): number {
  return Number(job?.metadata.annotations?.[ANNOTATION.timeout] ?? job?.spec?.activeDeadlineSeconds ?? 0);
}

/** The merge patch that takes the deadline off or puts it back, if either is due. */
export function deadlinePatch(seen: Seen, now: number): object | undefined {
  const { job, pods } = seen;
  // Without a start time, no deadline runs.
  if (!job?.status?.startTime) return undefined;
  const startedAt = Date.parse(job.status.startTime);
  const secondsUntil = (time: number): number => Math.max(0, Math.ceil((time - startedAt) / 1000));
  const patch = (activeDeadlineSeconds: number | null, secondsLeft: string | null): object => ({
    metadata: {
      annotations: { [ANNOTATION.timeout]: String(timeoutSeconds(job)), [ANNOTATION.secondsLeft]: secondsLeft },
    },
    spec: { activeDeadlineSeconds },
  });

  if (queuedFor(seen)) {
    const deadline = job.spec?.activeDeadlineSeconds;
    if (deadline === undefined) return undefined;
    const hasRun = pods.some((pod) => !isGated(pod));
    const left = Math.min(timeoutSeconds(job), deadline - (hasRun ? secondsUntil(now) : 0));
    return patch(null, String(Math.max(1, left)));
  }
  if (!isDeadlineOff(job)) return undefined;
  // A pod may have begun while Windlass was down.
  const starts = pods.filter(isLive).map(({ status }) => (status?.startTime ? Date.parse(status.startTime) : now));
  return patch(
    secondsUntil(Math.min(now, ...starts)) + Number(job.metadata.annotations?.[ANNOTATION.secondsLeft]),
    null,
  );
}
