// Taking on a Job that another operator created.
import { ANNOTATION, LABEL } from '../../api/labels.js';
import { ownerMarks } from '../../api/names.js';
import { type Job, jobs } from '../../api/objects.js';
import type { Work } from '../../api/schema.js';
import type { Owner } from '../owner.js';

/** Lets the watcher see the Job, and Windlass remove it in time. */
export async function markJob(owner: Owner, job: Job, role: string, stepId?: string): Promise<void> {
  const marks = ownerMarks(owner.ref);
  const labels = { ...marks.labels, ...job.metadata.labels, [LABEL.role]: role };
  const annotations = { ...marks.annotations, [ANNOTATION.stepId]: stepId };
  await owner.kube.merge(jobs, job.metadata, { metadata: { labels, annotations } });
  owner.status.jobCounts = { [role]: 1, ...owner.status.jobCounts };
}

/** Makes the Job the current attempt of `work`. */
export async function adoptJob(owner: Owner, job: Job, role: string, work: Work): Promise<void> {
  await markJob(owner, job, role, work.id);
  owner.status.work = { ...work, job: { name: job.metadata.name, role, generation: owner.object.metadata.generation } };
}
