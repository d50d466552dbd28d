import { jobs } from '../../api/objects.js';
import type { Work } from '../../api/schema.js';
import type { Progress, Ticket } from '../../api/workflows.js';
import { describeAttempt } from '../../plan/work.js';
import { isAlreadyExists } from '../../platform/kube/errors.js';
import type { JobDriver, WithJobs } from '../driver.js';
import type { Owner } from '../owner.js';
import { lookAgain } from '../progress.js';
import { asRefusal, manifestFor, waitForCluster } from './preflight.js';

/** Records the next attempt in status, and only then creates its Job. */
export async function start<T extends WithJobs>(
  owner: Owner<T>,
  driver: JobDriver<T>,
  step: string,
  ticket: Ticket,
): Promise<Progress> {
  const { object, status } = owner;
  // This is also what makes a repeat of this activity harmless: the first run changed the version.
  if (object.metadata.resourceVersion !== ticket.resourceVersion) return lookAgain();

  const order = await driver.beginJob(owner, step, ticket);
  if (!order) return lookAgain();
  const { work } = status;
  if (!work) throw new Error(`${step} was not recorded as the work under way`);
  const count = (status.jobCounts?.[order.role] ?? 0) + 1;
  const manifest = manifestFor(owner, order, count, work.id);
  const { name } = manifest.metadata;
  status.jobCounts = { ...status.jobCounts, [order.role]: count };
  work.job = { name, role: order.role, generation: object.metadata.generation };
  delete work.backoff;
  await owner.report(driver.working(object, describeRunning(owner, driver, work)));

  try {
    await owner.kube.create(jobs, manifest);
    return { state: 'running', step, job: name };
  } catch (error) {
    if (isAlreadyExists(error)) return { state: 'running', step, job: name, lookAgainMs: 0 };
    const refusal = asRefusal(error, 'Job', order.field);
    takeBackAttempt(owner, work);
    return waitForCluster(owner, driver, refusal);
  }
}

export function describeJob<T extends WithJobs>({ object }: Owner<T>, driver: JobDriver<T>, work: Work): string {
  return `Job ${work.job?.name} (${describeAttempt(work.failures + 1, driver.attempts(object, work.step))})`;
}

export function describeRunning<T extends WithJobs>(owner: Owner<T>, driver: JobDriver<T>, work: Work): string {
  return `Running ${describeJob(owner, driver, work)}${work.lastFailure ? `. Before it, ${work.lastFailure}` : ''}`;
}

/** For a Job that never existed. Its name is used again, so a request that was only delayed cannot make a second Job. */
export function takeBackAttempt({ status }: Owner, work: Work): void {
  const { role = '' } = work.job ?? {};
  if (status.jobCounts?.[role]) status.jobCounts[role] -= 1;
  delete work.job;
}
