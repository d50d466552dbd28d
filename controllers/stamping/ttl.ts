// A run that is a Job gets its ttlSecondsAfterFinished only once its result is saved, or it could go unseen.
import { jobs } from '../../api/objects.js';
import { withheldTtl } from '../../plan/stamping/jobs.js';
import { isOnRecord } from '../../plan/stamping/runs.js';
import { ifFound } from '../../platform/kube/errors.js';
import { refusalOf } from './fault.js';
import type { StampClient } from './site.js';

/** Call it once the draft status has the steps' results. Resolves to the first refusal, if there was one. */
export async function releaseTtls({ owner, kube, finishedJobs }: StampClient): Promise<string | undefined> {
  const due = finishedJobs.filter(({ step, job }) =>
    owner.status.resources?.some((record) => record.name === step && isOnRecord(job.metadata.name, record)),
  );
  if (due.length === 0) return undefined;
  // After a crash, the watcher must not take the owner for settled.
  owner.status.following = true;
  await owner.save();
  for (const { job } of due) {
    const patch = { metadata: { uid: job.metadata.uid }, spec: { ttlSecondsAfterFinished: withheldTtl(job) } };
    try {
      await ifFound(kube.merge(jobs, job.metadata, patch));
    } catch (error) {
      return refusalOf(owner.waits, error, `Job ${job.metadata.name} cannot be given its TTL, and stays`, false)
        .message;
    }
  }
  return undefined;
}
