import type { Pod } from '../../api/objects.js';
import type { Work } from '../../api/schema.js';
import { logSourceOf } from '../../plan/jobs/failure.js';
import type { JobDriver, WithJobs } from '../driver.js';
import { keepLog } from '../kept-logs.js';
import type { Owner } from '../owner.js';
import { readOutput } from '../pod-logs.js';

/**
 * Keeps the log of the attempt under way in `work`, and resolves to the line that names its error. Call it before the
 * pods are let go. If the log is already gone, what was kept before stays.
 */
export async function keepJobLog<T extends WithJobs>(
  owner: Owner<T>,
  driver: Pick<JobDriver<T>, 'secretKeys' | 'secretValues'>,
  work: Work,
  pods: Pod[],
): Promise<string | undefined> {
  const source = logSourceOf(pods);
  if (!source || !work.job) return undefined;
  const known = { keys: driver.secretKeys(owner.object), values: await driver.secretValues(owner, pods) };
  const { errorLine, log } = await readOutput(owner, source, known);
  work.logs = (await keepLog(owner, { step: work.step, part: work.job.role, job: work.job.name }, log)) ?? work.logs;
  return errorLine;
}
