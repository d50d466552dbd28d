// Whether a Job whose pods have all ended has done its work.
import { ANNOTATION } from '../../api/labels.js';
import { type Job, type Pod, trueCondition } from '../../api/objects.js';
import type { Attempt } from '../../api/schema.js';
import { SUCCESS_CONDITIONS } from './conditions.js';
import { disruptionOf, finishedByItself, wasToldToStop } from './interruption.js';
import { exitedWell } from './pods.js';

const COMPLETION_INDEX = 'batch.kubernetes.io/job-completion-index';

/** The pods that did their share of the work. Windlass stops a pod for its sidecar only once that is over. */
export function finishedPods(pods: Pod[], job: Job | undefined, attempt?: Attempt): Pod[] {
  const { reason, pods: names } = attempt?.stopped ?? {};
  const lingered = (pod: Pod): boolean => reason === 'Sidecar' && (names?.includes(pod.metadata.name) ?? true);
  return pods.filter((pod) => (lingered(pod) ? exitedWell(pod) : finishedByItself(pod, job)));
}

/**
 * The Job's own word is not enough either way. It counts an evicted pod that exits 0 as a success, and it fails at its
 * deadline when only an injected sidecar still runs. Its pods also outlast it when someone deletes it.
 */
export function hasJobSucceeded(job: Job | undefined, pods: Pod[], attempt?: Attempt): boolean {
  const finished = finishedPods(pods, job, attempt);
  const mayHaveMiscounted = attempt?.evicted?.exitedWell || finished.length < pods.filter(exitedWell).length;
  return (trueCondition(job, ...SUCCESS_CONDITIONS) !== undefined && !mayHaveMiscounted) || areEnough(finished, job);
}

/**
 * Whether the Job is certain to succeed, which its controller says only a second later. That is so when its only pod has
 * succeeded by itself, and no policy or other controller has a say. `pods` may include those of other Jobs.
 */
export function isSuccessCertain({ metadata, spec }: Job, pods: Pod[]): boolean {
  const [pod, another] = pods.filter((one) => one.metadata.ownerReferences?.some(({ uid }) => uid === metadata.uid));
  const { suspend, successPolicy, podFailurePolicy, managedBy } = spec ?? {};
  const hasOtherJudge = [
    suspend,
    successPolicy,
    podFailurePolicy,
    managedBy,
    metadata.annotations?.[ANNOTATION.awaitJob],
  ];
  if (!pod || another || hasOtherJudge.some(Boolean)) return false;
  const isAlone = pod.metadata.annotations?.[ANNOTATION.completions] === '1';
  return isAlone && pod.status?.phase === 'Succeeded' && !wasToldToStop(pod) && !disruptionOf(pod);
}

function areEnough(finished: Pod[], job: Job | undefined): boolean {
  const shares = new Set(finished.map(({ metadata }) => metadata.annotations?.[COMPLETION_INDEX] ?? metadata.name));
  if (shares.size >= Math.max(1, Number(finished[0]?.metadata.annotations?.[ANNOTATION.completions] ?? 1))) return true;
  return (job?.spec?.successPolicy?.rules ?? []).some(({ succeededIndexes = '0-Infinity', succeededCount }) => {
    const ranges = succeededIndexes.split(',').map((range) => range.split('-').map(Number));
    const listed = ranges.reduce((sum, [first = 0, last = first]) => sum + last - first + 1, 0);
    const isListed = (index: number): boolean =>
      ranges.some(([first = 0, last = first]) => first <= index && index <= last);
    return [...shares].map(Number).filter(isListed).length >= (succeededCount ?? listed);
  });
}
