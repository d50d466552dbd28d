import { ANNOTATION } from '../../api/labels.js';
import { jobs } from '../../api/objects.js';
import { isOver, type JobEvidence } from '../../plan/jobs/observe.js';
import { deadlinePatch, podRefusal } from '../../plan/jobs/queue.js';
import { lackOf } from '../../plan/jobs/refusal.js';
import type { Owner } from '../owner.js';

/** Keeps the time that a Job is queued out of its timeout, and ends the wait soon after its cause. */
export async function tendQueuedJob(owner: Owner, evidence: JobEvidence): Promise<void> {
  const { job } = evidence;
  if (!job || isOver(job)) return;
  const lack = lackOf(podRefusal(evidence));
  if (lack) owner.waits.watchLack(lack, owner.home);
  // Kubernetes asks for a refused pod ever less often, down to once a minute, but at once when the Job changes.
  const nudge = lack && { metadata: { annotations: { [ANNOTATION.nudged]: new Date().toISOString() } } };
  const patch = deadlinePatch(evidence, Date.now()) ?? nudge;
  if (patch) await owner.kube.merge(jobs, job.metadata, patch);
}
