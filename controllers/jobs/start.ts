import { jobName } from '../../api/names.js';
import { jobs } from '../../api/objects.js';
import type { Work } from '../../api/schema.js';
import type { DueStep, Progress } from '../../api/progress.js';
import { attemptLimit, describeAttempt } from '../../plan/work.js';
import { isAlreadyExists } from '../../platform/kube/errors.js';
import type { AppOwner } from '../app-deployment/neighbours.js';
import type { JobDriver, WithJobs } from '../driver.js';
import type { Owner } from '../owner.js';
import { lookAgain, waiting } from '../progress.js';
import { stepType } from '../step-types/index.js';
import { asRefusal, manifestFor, waitForCluster } from './preflight.js';

/** Records the next attempt in status, and only then creates its Job, if it has one. */
export async function startJob<T extends WithJobs>(
  owner: Owner<T>,
  driver: JobDriver<T>,
  { step, ticket }: DueStep,
): Promise<Progress> {
  const { object, status } = owner;
  const order = await driver.beginJob(owner, step, ticket);
  if (!order) return lookAgain();
  const { work } = status;
  if (!work) throw new Error(`${step} was not recorded as the work under way`);
  const count = (status.jobCounts?.[order.role] ?? 0) + 1;
  const attempt = { role: order.role, generation: object.metadata.generation };
  status.jobCounts = { ...status.jobCounts, [order.role]: count };
  delete work.backoff;
  if (order.type) {
    const name = jobName(order.role, owner.ref.name, count);
    work.job = { ...attempt, name, type: order.type, since: new Date().toISOString(), revision: ticket.revision };
    const [type, app] = [stepType(order.type), owner as Owner as AppOwner];
    type.begin(app, order, work);
    // The check that follows has the first effect, so there is one way to start, after a crash or not.
    return waiting(owner, driver.working(object, type.title(app, work.job)), 0);
  }
  const manifest = manifestFor(owner, order, count, work.id);
  work.job = { ...attempt, name: manifest.metadata.name };
  const running = await waiting(owner, driver.working(object, describeRunning(owner, work)));

  try {
    await owner.kube.create(jobs, manifest);
    return running;
  } catch (error) {
    if (isAlreadyExists(error)) return lookAgain();
    const refusal = asRefusal(error, 'Job', order.field);
    takeBackAttempt(owner, work);
    return waitForCluster(owner, driver, refusal);
  }
}

export function describeJob({ kind, object }: Owner<WithJobs>, work: Work): string {
  return `Job ${work.job?.name} (${describeAttempt(work.failures + 1, attemptLimit(kind.steps[work.step], object.spec))})`;
}

export function describeRunning(owner: Owner<WithJobs>, work: Work): string {
  return `Running ${describeJob(owner, work)}${work.lastFailure ? `. Before it, ${work.lastFailure}` : ''}`;
}

/** For a Job that never existed. Its name is used again, so a request that was only delayed cannot make a second Job. */
export function takeBackAttempt({ status }: Owner, work: Work): void {
  const { role = '' } = work.job ?? {};
  if (status.jobCounts?.[role]) status.jobCounts[role] -= 1;
  delete work.job;
}
