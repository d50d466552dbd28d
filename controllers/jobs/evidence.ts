// Reads what a Job and its pods have done.
import { LABEL } from '../../api/labels.js';
import { type Event, events, type Job, jobs, type Pod, pods } from '../../api/objects.js';
import type { Work } from '../../api/schema.js';
import { hasEnded, isOfStep, isOver, type JobEvidence, OBSTACLE_EVENTS } from '../../plan/jobs/observe.js';
import { isLive, isWorking } from '../../plan/jobs/pods.js';
import { hasTimedOut } from '../../plan/jobs/queue.js';
import type { Owner } from '../owner.js';

/** `stranger` is a Job that has the attempt's name and was not made for this step. */
export async function readEvidence(owner: Owner, work: Work, name: string): Promise<JobEvidence & { stranger?: Job }> {
  const listPods = async (cached: boolean): Promise<Pod[]> => {
    const options = { namespace: owner.home, labelSelector: `${LABEL.jobName}=${name}`, cached };
    return owner.kube.list(pods, options);
  };
  const [found, cached] = await Promise.all([owner.kube.get(jobs, owner.beside(name)), listPods(true)]);
  const job = found && isOfStep(found, work) ? found : undefined;
  const isOurs = (pod: Pod): boolean => isOfStep(pod, work, job);

  const ours = (canRelyOn(job, cached.filter(isOurs)) ? cached : await listPods(false)).filter(isOurs);
  // Events have no cache, so each list of them reads all of the namespace's from etcd.
  const mayBeHeldUp = !job || hasEnded(job, ours) ? hasTimedOut(job) && ours.length === 0 : !ours.some(isWorking);
  const obstacles = mayBeHeldUp ? await readObstacles(owner, job, ours) : [];
  return {
    job,
    stranger: job ? undefined : found,
    pods: ours,
    attempt: work.job,
    events: (uid) => obstacles.filter(({ involvedObject }) => involvedObject.uid === uid),
  };
}

/** A result rests on cached pods only when they agree with what the Job has counted. */
function canRelyOn(job: Job | undefined, cached: Pod[]): boolean {
  if (!isOver(job)) return true;
  if (!job || job.metadata.deletionTimestamp) return false;
  const { succeeded = 0, failed = 0 } = job.status ?? {};
  return cached.length > 0 && cached.length >= succeeded + failed && !cached.some(isLive);
}

async function readObstacles({ kube, home }: Owner, job: Job | undefined, ours: Pod[]): Promise<Event[]> {
  const subject = ours.find(isLive) ?? job;
  const fieldSelector = `involvedObject.uid=${subject?.metadata.uid},type=Warning`;
  const warnings = await kube.list(events, { namespace: home, fieldSelector });
  return warnings.filter(({ reason = '' }) => OBSTACLE_EVENTS.includes(reason));
}
