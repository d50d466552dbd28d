import type { Work } from '../api/schema.js';
import { attemptLimit, describeBackoff, endAttempt, failAttempt } from '../plan/work.js';
import type { JobDriver, WithJobs } from './driver.js';
import type { Owner } from './owner.js';

interface Ending {
  message: string;
  /** False if it was stopped through no fault of its own. It then uses up no attempt. */
  counts: boolean;
  /** No further attempt could end differently. */
  isFinal?: boolean;
}

/** Records that the attempt under way has ended without success, and whether another follows. */
export async function endUnfinished<T extends WithJobs>(
  owner: Owner<T>,
  driver: JobDriver<T>,
  work: Work,
  { message, counts, isFinal }: Ending,
): Promise<void> {
  const { object } = owner;
  const generation = work.job?.generation ?? object.metadata.generation;
  endAttempt(owner.status, work, counts ? 'failed' : 'stopped', message);
  delete work.job;
  if (!counts) return;

  const usual = attemptLimit(owner.kind.steps[work.step], object.spec);
  // An undo has no limit, since giving it up would leak what it is to remove.
  const limit = usual && isFinal ? 1 : usual;
  // An edit that came while it ran may be the correction, so that ends this backoff too.
  const terms = { policy: object.spec, limit, generation, now: Date.now() };
  if (!failAttempt(work, message, terms)) driver.exhausted(owner, work, message);
  const waits = work.backoff?.generation === object.metadata.generation;
  await owner.report(driver.working(object, waits ? describeBackoff(work, object.spec) : message, 'AttemptFailed'));
}
