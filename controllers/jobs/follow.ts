// Follows the Job of the current attempt to its result.
import { leadingCondition, type Report } from '../../api/conditions.js';
import { isMarkedFor } from '../../api/names.js';
import { type Job, jobs, namespaces, type Pod, pods } from '../../api/objects.js';
import type { Attempt, Work } from '../../api/schema.js';
import type { Progress } from '../../api/progress.js';
import { withoutOperationId } from '../../plan/app-deployment/names.js';
import {
  describeFailure,
  describePods,
  type FailureEvidence,
  forbidsRetry,
  lastFailedContainer,
} from '../../plan/jobs/failure.js';
import { evictedPods, isOver, type JobEvidence, type JobState, observeJob } from '../../plan/jobs/observe.js';
import { exitedWell, isLive, isWorking } from '../../plan/jobs/pods.js';
import { expiredInQueue } from '../../plan/jobs/queue.js';
import { finishedPods } from '../../plan/jobs/success.js';
import { finishStep } from '../../plan/work.js';
import { endUnfinished } from '../attempts.js';
import { releasePods } from '../children.js';
import { remove } from '../preconditions.js';
import type { JobDriver, WithJobs } from '../driver.js';
import type { Owner } from '../owner.js';
import { redactObstacle } from '../pod-logs.js';
import { readEvidence } from './evidence.js';
import { keepJobLog } from './logs.js';
import { tendQueuedJob } from './queue.js';
import { findMissingSecret } from './secrets.js';
import { describeJob, describeRunning, takeBackAttempt } from './start.js';

/** What is left of an attempt whose result is in the draft status. */
export type Remains = Pick<Partial<JobEvidence>, 'job'> & { pods: Pod[] };

/** One look at one attempt. */
export class Follower<T extends WithJobs> {
  constructor(
    private readonly owner: Owner<T>,
    private readonly driver: JobDriver<T>,
    private readonly work: Work,
    private readonly attempt: Attempt,
  ) {}

  /** Either the Job still runs, or its result is in the draft status. */
  async look(): Promise<Progress | Remains> {
    const { owner, driver, work, attempt } = this;
    const evidence = await readEvidence(owner, work, attempt.name);
    const state = observeJob(evidence);
    if (state.is === 'blocked') state.by = await redactObstacle(owner, state.by, evidence.pods);
    if (state.is === 'absent') return this.#withoutJob(evidence);
    if (state.is === 'succeeded') {
      finishStep(owner.status, withoutOperationId(owner.object, `Job ${attempt.name} succeeded`));
      await driver.jobSucceeded(owner, work, finishedPods(evidence.pods, evidence.job, attempt));
    } else if (state.is === 'failed') {
      await this.#recordFailure(evidence);
    } else {
      return this.#stillRunning(evidence, state);
    }
    return evidence;
  }

  /** Pods outlast their Job, so with none of either, nothing ran and the attempt does not count. */
  async #withoutJob(evidence: JobEvidence & { stranger?: Job }): Promise<Progress | Remains> {
    const { job, stranger } = evidence;
    const { owner, work, attempt } = this;
    if (job) return this.#untilChanged(evidence);
    if (stranger && !isMarkedFor(stranger, owner.ref)) {
      // Someone else's Job has the name. The count stays, so the next attempt gets another.
      delete work.job;
      return { pods: [] };
    }
    if (stranger && isOver(stranger)) await remove(owner.kube, jobs, stranger);
    if (attempt.stopped) delete work.job;
    else takeBackAttempt(owner, work);
    return { pods: [] };
  }

  async #stillRunning(evidence: JobEvidence, state: JobState): Promise<Progress> {
    const { owner, driver, attempt } = this;
    // When the deadline passes, Kubernetes deletes the pod and its reason for waiting. This keeps that reason.
    if (state.is === 'blocked') attempt.blocked = state.by;
    else if (!isOver(evidence.job)) delete attempt.blocked;
    // A kubelet deletes the log as soon as a deleted pod has stopped.
    if (state.is === 'failing') await this.#keepingLog(evidence);
    const holdsEvicted = await this.#releaseEvicted(evidence);
    attempt.stopped ??= await this.#reasonToStop(evidence, state);

    if (attempt.stopped) {
      const why =
        attempt.stopped.reason === 'Sidecar' ? 'only an injected sidecar still runs' : attempt.stopped.message;
      await owner.report(driver.working(owner.object, `Stopping Job ${attempt.name}: ${why}`, 'Stopping'));
      if (evidence.job) await remove(owner.kube, jobs, evidence.job);
      await Promise.all(evidence.pods.filter(isLive).map((pod) => remove(owner.kube, pods, pod)));
      // The watcher sees no change when a Job without pods goes.
      return evidence.pods.some(isLive) ? this.#untilChanged(evidence) : this.#running(0);
    }
    await tendQueuedJob(owner, evidence);
    await owner.report(await this.#describeState(evidence, state));
    // Only its pods are left. A watcher whose view of pods lags has taken the Job for ended, and will not say so twice.
    return isOver(evidence.job) || holdsEvicted ? this.#untilChanged(evidence) : this.#running();
  }

  /** Saves what evicted pods have to tell, and then lets them go. Resolves to whether any must stay for now. */
  async #releaseEvicted(evidence: JobEvidence): Promise<boolean> {
    const { owner, driver, work, attempt } = this;
    const { job, pods: all } = evidence;
    const evicted = evictedPods(evidence);
    const finished = finishedPods(evicted, job, attempt);
    const unfinished = evicted.filter((pod) => !finished.includes(pod));
    // The outputs come from the last pod to finish, so a finished one stays unless another has yet to.
    const isFollowed = (job?.spec?.completions ?? 1) > 1 && !job?.spec?.successPolicy && all.some(isLive);
    const leaving = isFollowed ? evicted : unfinished;
    if (leaving.length > 0) {
      attempt.evicted = {
        cause: describePods(await this.#keepingLog({ job, pods: unfinished })) ?? attempt.evicted?.cause,
        exitedWell: Boolean(attempt.evicted?.exitedWell) || unfinished.some(exitedWell),
      };
      await driver.jobFellShort(owner, work, leaving);
      await owner.save();
      await releasePods(owner.kube, leaving);
    }
    return leaving.length < evicted.length;
  }

  async #describeState(evidence: JobEvidence, state: JobState): Promise<Report> {
    const { owner, driver, work, attempt } = this;
    if (state.is === 'queued')
      return driver.working(owner.object, `Job ${attempt.name} is waiting: ${state.by}`, 'WaitingForCluster');
    if (state.is === 'blocked')
      return driver.working(owner.object, `Job ${attempt.name} is stuck: ${state.by}`, 'PodBlocked');
    if (state.is !== 'retrying') return driver.working(owner.object, describeRunning(owner, work));
    const message = `${await this.#describe(evidence)}. Kubernetes tries again, up to the Job's backoffLimit`;
    return driver.working(owner.object, message, 'PodFailed');
  }

  async #reasonToStop(evidence: JobEvidence, state: JobState): Promise<Attempt['stopped']> {
    // The log goes with the pod, so a failure is put into words now.
    if (state.is === 'lingering') {
      const held = withoutOperationId(
        this.owner.object,
        `an injected sidecar kept the pods of Job ${this.attempt.name} from completing`,
      );
      const message = lastFailedContainer(evidence.pods) ? await this.#describe(evidence) : held;
      return { reason: 'Sidecar', message, pods: evidence.pods.filter(isLive).map(({ metadata }) => metadata.name) };
    }
    // Deletion raises the generation too. A Job that is working is left to finish.
    const changed = this.owner.object.metadata.generation !== this.attempt.generation;
    const isHeldUp = state.is === 'blocked' || state.is === 'queued';
    const idle = state.is === 'retrying' || (isHeldUp && !evidence.pods.some(isWorking));
    const needs = idle && this.attempt.role === 'teardown' ? evidence.job?.spec : undefined;
    const missing = needs && (await findMissingSecret(this.owner, needs));
    if (missing) return { reason: 'Superseded', message: `it needs ${missing}, which is gone` };
    return changed && idle
      ? { reason: 'Superseded', message: 'it is only waiting, and the object has changed' }
      : undefined;
  }

  async #recordFailure(evidence: JobEvidence): Promise<void> {
    const { owner, driver, work, attempt } = this;
    const { object } = owner;
    const stoppedByUser = attempt.stopped && attempt.stopped.reason !== 'Sidecar';
    const queue = attempt.evicted ? undefined : expiredInQueue(evidence);
    const counts = !stoppedByUser && !queue && !(await this.#isNamespaceTerminating());
    const message = counts ? (attempt.stopped?.message ?? (await this.#describe(evidence))) : undefined;
    await driver.jobFellShort(owner, work, evidence.pods);
    const why = attempt.stopped?.message ?? queue ?? 'its namespace is being deleted';
    const stopped = withoutOperationId(object, `Job ${attempt.name} was stopped: ${why}`);
    await endUnfinished(owner, driver, work, {
      message: message ?? stopped,
      counts,
      isFinal: forbidsRetry(evidence.job),
    });
  }

  async #describe(evidence: JobEvidence): Promise<string> {
    const { owner, work } = this;
    return withoutOperationId(
      owner.object,
      describeFailure(describeJob(owner, work), await this.#keepingLog(evidence)),
    );
  }

  /** Keeps the log of the failure, and adds its error line to the evidence. */
  async #keepingLog(evidence: FailureEvidence): Promise<FailureEvidence> {
    return { ...evidence, errorLine: await keepJobLog(this.owner, this.driver, this.work, evidence.pods) };
  }

  /** Deleting a namespace kills its pods before it marks our object, and that is not the Job's fault. */
  async #isNamespaceTerminating(): Promise<boolean> {
    const { kube, home } = this.owner;
    const namespace = home ? await kube.get(namespaces, { name: home }) : undefined;
    return namespace?.metadata.deletionTimestamp !== undefined;
  }

  /** For a change that the watcher may not take for news. */
  #untilChanged(evidence: JobEvidence): Promise<Progress> {
    const { owner, work, attempt } = this;
    const gist = (seen: JobEvidence): unknown => [Boolean(seen.job), observeJob(seen), seen.pods.filter(isLive).length];
    const read = (): Promise<unknown> => readEvidence(owner, work, attempt.name).then(gist);
    owner.waits.probe([owner.home, attempt.name], gist(evidence), read);
    return this.#running();
  }

  async #running(lookAgainMs?: number): Promise<Progress> {
    const { owner, driver, attempt } = this;
    await driver.duringJob?.(owner);
    await owner.save();
    return { state: 'waiting', on: leadingCondition(owner.object)?.message ?? `Job ${attempt.name}`, lookAgainMs };
  }
}
