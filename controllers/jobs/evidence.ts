// Reads what a Job and its pods have done.
import { LABEL } from '../../api/labels.js';
import { type Event, events, type Job, jobs, type Pod, pods, secrets } from '../../api/objects.js';
import type { Work } from '../../api/schema.js';
import type { FailedContainer } from '../../plan/jobs/failure.js';
import { isOfStep, isOver, type JobEvidence, OBSTACLE_EVENTS } from '../../plan/jobs/observe.js';
import { isLive, isWorking } from '../../plan/jobs/pods.js';
import { hasTimedOut } from '../../plan/jobs/queue.js';
import { secretUses } from '../../plan/jobs/secrets.js';
import { redact, redactAssignments } from '../../plan/redaction.js';
import { resourcePath } from '../../platform/kube/client.js';
import type { Owner } from '../owner.js';
import { decodeSecret } from '../../platform/kube/secrets.js';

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
  const mayBeHeldUp = isOver(job) ? hasTimedOut(job) && ours.length === 0 : !ours.some(isWorking);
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

type Reader = Pick<Owner, 'kube' | 'log'>;

const LOG_TAIL = { tailLines: 20, limitBytes: 1024 * 1024 };

/** The termination message, or else the end of the log, without the contents of any Secret that the pod was given. */
export async function readLastWords(
  owner: Reader,
  failed: FailedContainer,
  known: { keys: string[]; values: string[] } = { keys: [], values: [] },
): Promise<string> {
  const message = failed.message?.trim() ?? '';
  // Outputs explain less than the log does, and may be secret.
  const mayBeOutputs = /^\{|\}$/.test(message);
  const log = message && !mayBeOutputs ? '' : (await readLog(owner, failed)).trim();
  const words = log || (mayBeOutputs && known.keys.length > 0 ? '' : message);
  return (
    words &&
    redactAssignments(redact(words, [...known.values, ...(await readSecretsOf(owner, [failed.pod]))]), known.keys)
  );
}

async function readLog({ kube, log }: Reader, { pod, name }: FailedContainer): Promise<string> {
  const path = resourcePath(pods, pod.metadata, 'log');
  try {
    return await kube.transport.text({ method: 'GET', path, query: { container: name, ...LOG_TAIL }, timeoutMs: 8000 });
  } catch (error) {
    // The node may be gone, and the failure must be reported all the same.
    log.debug({ err: error }, 'Log not readable');
    return '';
  }
}

/** The values that these pods, of one namespace, were given from Secrets. */
export async function readSecretsOf({ kube }: Reader, list: Pod[]): Promise<string[]> {
  const namespace = list[0]?.metadata.namespace;
  const uses = list.flatMap(({ spec }) => secretUses(spec));
  const valuesOf = async (name: string): Promise<string[]> =>
    Object.entries(decodeSecret(await kube.get(secrets, { namespace, name })))
      .filter(([key]) => uses.some((use) => use.name === name && (use.keys.length === 0 || use.keys.includes(key))))
      .map(([, value]) => value);
  return (await Promise.all([...new Set(uses.map(({ name }) => name))].map(valuesOf))).flat();
}
