// What must hold before a Job is started.
import { jobName, ownerSelector } from '../../api/names.js';
import { jobs, pods, type Resource } from '../../api/objects.js';
import type { Progress } from '../../api/progress.js';
import { type JobManifest, jobManifest, type JobOrder, podOf } from '../../plan/jobs/manifest.js';
import { isOver } from '../../plan/jobs/observe.js';
import { isLive } from '../../plan/jobs/pods.js';
import { classifyRefusal, type Refusal } from '../../plan/jobs/refusal.js';
import { Problem } from '../../plan/problem.js';
import { describeBackoff } from '../../plan/work.js';
import type { Manifest } from '../../platform/kube/client.js';
import { isApiRefusal } from '../../platform/kube/errors.js';
import { listChildren, removeFinishedJobs } from '../children.js';
import type { JobDriver, WithJobs } from '../driver.js';
import type { Owner } from '../owner.js';
import { backingOff, waiting } from '../progress.js';

const WORST_FIRST = ['invalid', 'unknown', 'blocked'];

export function manifestFor(owner: Owner, order: JobOrder, count: number, stepId: string): JobManifest {
  const name = (owner.kind.jobName ?? jobName)(
    order.role,
    owner.ref.name,
    count,
    order.spec.completionMode === 'Indexed',
  );
  return jobManifest(order, {
    owner: owner.ref,
    ownerLabels: owner.object.metadata.labels,
    ...owner.beside(name),
    stepId,
  });
}

/** The worst that the API server has to say against these Jobs. `orders` is called here, since it can find fault too. */
export async function dryRun(owner: Owner, orders: () => JobOrder[]): Promise<Refusal | undefined> {
  let planned: { manifest: JobManifest; field: string }[];
  try {
    // No real Job has the count 0, so these names are free.
    planned = orders().map((order) => ({ manifest: manifestFor(owner, order, 0, 'dry-run'), field: order.field }));
  } catch (error) {
    if (error instanceof Problem) return { verdict: 'invalid', message: error.message };
    throw error;
  }
  const refusals = await Promise.all(
    planned.flatMap(({ manifest, field }) => {
      // Pod Security, quotas and service accounts judge only the pod.
      return [refusalOf(owner, jobs, manifest, field), refusalOf(owner, pods, podOf(manifest), field)];
    }),
  );
  return WORST_FIRST.map((worst) => refusals.find((refusal) => refusal?.verdict === worst)).find(Boolean);
}

export async function refusalOf(
  owner: Owner,
  resource: Resource<unknown>,
  manifest: Manifest,
  field: string,
): Promise<Refusal | undefined> {
  try {
    await owner.kube.create(resource, manifest, { dryRun: true });
    return undefined;
  } catch (error) {
    return asRefusal(error, resource.kind, field);
  }
}

export function asRefusal(error: unknown, kind: string, field: string): Refusal {
  if (isApiRefusal(error)) return { ...classifyRefusal(error, kind, field), error };
  throw error;
}

export async function waitForCluster<T extends WithJobs>(
  owner: Owner<T>,
  driver: JobDriver<T>,
  { message, error }: Refusal,
): Promise<Progress> {
  // A Job that is kept only for its log must not fill the quota that the next one needs.
  if (/exceeded quota.*count\//.test(message)) await removeFinishedJobs(owner);
  owner.waits.refused(error);
  return waiting(owner, driver.working(owner.object, `Cannot start yet: ${message}`, 'WaitingForCluster'));
}

export function awaitBackoff<T extends WithJobs>(owner: Owner<T>, driver: JobDriver<T>): Promise<Progress | undefined> {
  const { object } = owner;
  return backingOff(owner, object.spec, (work) =>
    driver.working(object, describeBackoff(work, object.spec), 'AttemptFailed'),
  );
}

/** An earlier object of this name may have left a Job running: it was abandoned, or restored from a backup. */
export async function awaitEarlierJobs<T extends WithJobs>(
  owner: Owner<T>,
  driver: JobDriver<T>,
): Promise<Progress | undefined> {
  const find = async (): Promise<{ resource: Resource<unknown>; name: string } | undefined> => {
    const [earlierJobs, earlierPods] = await Promise.all([listChildren(owner, jobs), listChildren(owner, pods)]);
    const job = earlierJobs.find((earlier) => !isOver(earlier));
    const live = job ?? earlierPods.find(isLive);
    return live && { resource: job ? jobs : pods, name: live.metadata.name };
  };
  const earlier = await find();
  if (!earlier) return undefined;
  const { resource, name } = earlier;
  owner.waits.watch('Ended', resource, { ...owner.beside(name), labelSelector: ownerSelector(owner.ref) });
  owner.waits.probe([owner.home, earlier], earlier, find, { isBackup: true });
  const message = `Waiting for the earlier ${resource === jobs ? 'Job' : 'pod'} ${name} to end`;
  return waiting(owner, driver.working(owner.object, message, 'WaitingForPods'));
}
