// Says in one message why a Job failed.
import { formatDuration } from '../../api/duration.js';
import { type ContainerStatus, type Job, type Pod, trueCondition } from '../../api/objects.js';
import type { Attempt } from '../../api/schema.js';
import { excerpt } from '../../api/text.js';
import { FAILURE_CONDITIONS, SUCCESS_CONDITIONS } from './conditions.js';
import { hasStarted, isNativeSidecar, mainContainers, NEVER_SEEN, workContainers } from './containers.js';
import { describeStop, disruptionOf, wasToldToStop } from './interruption.js';
import { isOver } from './observe.js';
import { allContainers, exitedWell, inOrder, isLive } from './pods.js';
import { timeoutSeconds } from './queue.js';
import { finishedPods } from './success.js';

/** One run of a container. */
export interface LogSource {
  pod: Pod;
  name: string;
  /** Its termination message. */
  message?: string;
  /** The container has since been started again. */
  previous?: boolean;
}

export interface FailedContainer extends LogSource {
  exitCode: number;
  reason?: string;
}

const QUOTE_LENGTH = 400;

/** The container to blame in the newest pod that has one: the first that failed, since others may only have been stopped. */
export function lastFailedContainer(pods: Pod[]): FailedContainer | undefined {
  for (const pod of inOrder(pods).reverse()) {
    const [first] = exitsOf(pod).sort((a, b) => (a.finishedAt ?? '').localeCompare(b.finishedAt ?? ''));
    const exit = first ?? sidecarCrashOf(pod);
    if (!exit) continue;
    const { name, exitCode, reason, message } = exit;
    const previous = allContainers(pod).some((one) => one.name === name && one.state?.running) || undefined;
    return { pod, name, exitCode, reason, message, previous };
  }
  return undefined;
}

/** Whose log explains a failure. If no container has failed, as at a deadline, it is the last that was at work. */
export function logSourceOf(pods: Pod[]): LogSource | undefined {
  const started = inOrder(pods).flatMap((pod) =>
    workContainers(pod)
      .filter(hasStarted)
      .map(({ name, state }) => ({ pod, name, message: state?.terminated?.message, isRunning: !!state?.running })),
  );
  return lastFailedContainer(pods) ?? started.findLast(({ isRunning }) => isRunning) ?? started.at(-1);
}

type Exit = NonNullable<NonNullable<ContainerStatus['state']>['terminated']> & { name: string };

function failedExit(name: string, state: ContainerStatus['state']): Exit[] {
  const exit = state?.terminated;
  return exit && exit.exitCode !== 0 && exit.reason !== NEVER_SEEN ? [{ ...exit, name }] : [];
}

/** An injected init container counts too, since the work cannot begin without it. */
function exitsOf(pod: Pod): Exit[] {
  const inits = (pod.status?.initContainerStatuses ?? []).filter(({ name }) => !isNativeSidecar(pod, name));
  return [...inits, ...mainContainers(pod)]
    .filter(({ state }) => state?.terminated?.exitCode !== 0)
    .flatMap(({ name, state, lastState }) => [...failedExit(name, state), ...failedExit(name, lastState)].slice(0, 1));
}

/** A native sidecar always ends by being stopped. It is to blame only for an earlier crash that holds the pod up. */
function sidecarCrashOf(pod: Pod): Exit | undefined {
  if (!isLive(pod) && mainContainers(pod).some(hasStarted)) return undefined;
  return allContainers(pod)
    .filter(({ name, ready }) => isNativeSidecar(pod, name) && !ready)
    .flatMap(({ name, lastState }) => failedExit(name, lastState))[0];
}

export interface FailureEvidence {
  job: Job | undefined;
  pods: Pod[];
  attempt?: Attempt;
  /** The line in which the failed container names its error. */
  errorLine?: string;
}

/** A `FailJob` rule marks a failure that trying again will not mend. */
export function forbidsRetry(job: Job | undefined): boolean {
  return trueCondition(job, ...FAILURE_CONDITIONS)?.reason === 'PodFailurePolicy';
}

/** `subject` is what to call the Job. */
export function describeFailure(subject: string, evidence: FailureEvidence): string {
  const { job, attempt } = evidence;
  const condition = trueCondition(job, ...FAILURE_CONDITIONS);
  const deadline = formatDuration(timeoutSeconds(job) * 1000);
  let what = 'failed';
  if (condition?.reason === 'DeadlineExceeded') what = `timed out after ${deadline}`;
  else if (forbidsRetry(job)) what = 'failed by a FailJob rule of its podFailurePolicy';
  else if (!condition && trueCondition(job, ...SUCCESS_CONDITIONS)) what = 'was interrupted';
  else if (!condition && isOver(job)) what = 'was deleted before it finished';
  else if (!condition) what = 'has a pod that failed';

  const cause = attempt?.blocked ?? describePods(evidence) ?? attempt?.evicted?.cause ?? condition?.message;
  return `${subject} ${what}${cause ? `: ${cause}` : ''}`;
}

/** What went wrong in these pods, if they show it. */
export function describePods({ job, pods, attempt, errorLine }: FailureEvidence): string | undefined {
  const finished = finishedPods(pods, job, attempt);
  const last = inOrder(pods).findLast((pod) => !finished.includes(pod));
  // A Job that fails or is deleted deletes its pods, which is then no news.
  const isCutShort = isOver(job) && !trueCondition(job, ...SUCCESS_CONDITIONS);
  const isStoppedByJob = isCutShort && last !== undefined && !last.status?.reason && !disruptionOf(last);
  if (last && exitedWell(last)) {
    return `${isStoppedByJob ? `pod ${last.metadata.name} was stopped` : describeStop(last)} before its work was known to be over, so its exit code 0 does not count`;
  }
  const failed = lastFailedContainer(pods);
  const exit = failed && describeExit(failed, errorLine);
  const stop = last && wasToldToStop(last) && !isStoppedByJob ? describeStop(last) : undefined;
  return stop && exit ? `${stop}, and ${exit}` : (stop ?? exit);
}

export function describeExit({ name, exitCode, reason }: FailedContainer, errorLine = ''): string {
  const why = reason && reason !== 'Error' ? ` (${reason})` : '';
  // Another sentence may follow, and brings its own full stop.
  const quote = excerpt(errorLine.replace(/\s+/g, ' ').replace(/(?<!\.)\.$/, ''), QUOTE_LENGTH);
  return `container ${name} ended with exit code ${exitCode}${why}${quote ? `: ${quote}` : ''}`;
}
