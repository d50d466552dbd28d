// From a Job and its pods to one verdict. The watcher and the activities share it, so they cannot disagree.
import { ANNOTATION } from '../../api/labels.js';
import { type Event, type Job, type Pod, trueCondition } from '../../api/objects.js';
import type { Attempt, Work } from '../../api/schema.js';
import { FAILURE_CONDITIONS, SUCCESS_CONDITIONS } from './conditions.js';
import { wasToldToStop } from './interruption.js';
import { allContainers, exitedWell, isHeld, isKeptAliveBySidecar, isLive, isWorking, obstacleOf } from './pods.js';
import { isDeadlineOff, isDeadlineRunning, podRefusal, queuedFor } from './queue.js';
import { hasJobSucceeded, isSuccessCertain } from './success.js';

/** The Events that are the only sign of why a Job gets no pod, or a pod no volume. */
export const OBSTACLE_EVENTS = ['FailedCreate', 'FailedMount'];

export interface JobEvidence {
  job: Job | undefined;
  pods: Pod[];
  /** The OBSTACLE_EVENTS about the object with this UID. */
  events: (uid: string) => Event[];
  /** What status says of the attempt. The watcher leaves it out, since it wakes a workflow for a success and a failure alike. */
  attempt?: Attempt;
}

export type JobState = Stage & {
  /** The names of its `evictedPods`, if it has any. */
  evicted?: string;
  /** It has left its queue, and must be given its deadline back. */
  lacksDeadline?: true;
};

type Stage =
  | { is: 'absent' | 'working' | 'failed' }
  /** `isEarly` if only its pod says so yet. */
  | { is: 'succeeded'; isEarly?: true }
  /** The Job has failed, as at its deadline, and Kubernetes is stopping a pod that is still at work. */
  | { is: 'failing' }
  /** The work is over, and an injected container will never exit. */
  | { is: 'lingering' }
  /** A pod has failed, and Kubernetes is backing off before it tries again within `backoffLimit`. */
  | { is: 'retrying'; failures: number }
  /** It waits for a quota or in a queue, which must take none of its time. Until Windlass acts, its deadline runs. */
  | { is: 'queued'; by: string; deadlineRuns: boolean }
  | { is: 'blocked'; by: string };

/** Job names are reused, by an object's successor too. The pods of an adopted Job carry no step ID, only their owner. */
export function isOfStep({ metadata }: Job | Pod, work: Work, job?: Job): boolean {
  const ownedByJob = metadata.ownerReferences?.some(({ uid }) => uid === job?.metadata.uid) ?? false;
  return ownedByJob || metadata.annotations?.[ANNOTATION.stepId] === work.id;
}

/** Whether a Job will create no more pods. */
export function isOver(job: Job | undefined): boolean {
  return (
    !job || Boolean(job.metadata.deletionTimestamp ?? trueCondition(job, ...SUCCESS_CONDITIONS, ...FAILURE_CONDITIONS))
  );
}

/** The same, also in the second in which only its pod says so. */
export function hasEnded(job: Job, pods: Pod[]): boolean {
  return isOver(job) || isSuccessCertain(job, pods);
}

/** A Job has a result only once none of its pods is live, so the next Job can never overlap it. */
export function observeJob(evidence: JobEvidence): JobState {
  const stage = stageOf(evidence);
  const evicted = evictedPods(evidence).map(({ metadata }) => metadata.name);
  return {
    ...stage,
    ...(evicted.length > 0 && { evicted: evicted.sort().join() }),
    ...(stage.is !== 'queued' && !isOver(evidence.job) && isDeadlineOff(evidence.job) && { lacksDeadline: true }),
  };
}

/** Pods that were deleted and have ended while the Job goes on. A node drain waits until our finalizer is off them. */
export function evictedPods({ job, pods }: JobEvidence): Pod[] {
  return isOver(job) ? [] : pods.filter((pod) => pod.metadata.deletionTimestamp && !isLive(pod) && isHeld(pod));
}

function stageOf(evidence: JobEvidence): Stage {
  const { job, pods } = evidence;
  const live = pods.filter(isLive);
  if (live.length === 0 && isOver(job)) return { is: resultOf(evidence) };
  if (job && pods.length === 1 && isSuccessCertain(job, pods)) return { is: 'succeeded', isEarly: true };
  const lingers = (pod: Pod): boolean => isKeptAliveBySidecar(pod) && !wasToldToStop(pod);
  if (live.length > 0 && live.every(lingers)) return { is: 'lingering' };
  if (isOver(job))
    return { is: trueCondition(job, ...FAILURE_CONDITIONS) && live.some(isWorking) ? 'failing' : 'working' };
  const queue = queuedFor(evidence);
  if (queue) return { is: 'queued', by: queue, deadlineRuns: isDeadlineRunning(job) };
  const obstacle = findObstacle(evidence, live);
  if (obstacle) return { is: 'blocked', by: obstacle };
  const failures = pods.reduce((sum, pod) => sum + failuresOf(pod), 0);
  const backingOff = failures > 0 && failures <= (job?.spec?.backoffLimit ?? Infinity) && live.every(isCrashLooping);
  return backingOff ? { is: 'retrying', failures } : { is: 'working' };
}

function resultOf({ job, pods, attempt }: JobEvidence): 'succeeded' | 'failed' | 'absent' {
  if (hasJobSucceeded(job, pods, attempt)) return 'succeeded';
  return pods.length > 0 || attempt?.evicted || trueCondition(job, ...FAILURE_CONDITIONS) ? 'failed' : 'absent';
}

function isCrashLooping(pod: Pod): boolean {
  return !isWorking(pod) && allContainers(pod).some(({ state }) => state?.waiting?.reason === 'CrashLoopBackOff');
}

function failuresOf(pod: Pod): number {
  if (!isLive(pod)) return exitedWell(pod) ? 0 : 1;
  return isCrashLooping(pod) ? 1 + Math.max(...allContainers(pod).map(({ restartCount }) => restartCount)) : 0;
}

function findObstacle(evidence: JobEvidence, live: Pod[]): string | undefined {
  const { events } = evidence;
  const refusal = podRefusal(evidence);
  if (refusal) return `its pod cannot be created: ${refusal}`;
  for (const pod of live) {
    const mount = pod.status?.phase === 'Pending' && !isWorking(pod) ? events(pod.metadata.uid).at(-1) : undefined;
    const obstacle = obstacleOf(pod) ?? (mount && `cannot mount a volume: ${mount.message}`);
    if (obstacle) return `pod ${pod.metadata.name} ${obstacle}`;
  }
  return undefined;
}
