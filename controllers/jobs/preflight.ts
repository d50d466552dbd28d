// What must hold before a Job is started.
import { canonicalJson } from '../../api/digest.js';
import { jobName, ownerSelector } from '../../api/names.js';
import { jobs, pods, type Resource } from '../../api/objects.js';
import type { Progress } from '../../api/progress.js';
import { type JobManifest, jobManifest, type JobOrder, podOf } from '../../plan/jobs/manifest.js';
import { hasEnded } from '../../plan/jobs/observe.js';
import { isLive } from '../../plan/jobs/pods.js';
import { classifyRefusal, type Refusal, worstOf } from '../../plan/jobs/refusal.js';
import { attempt, Problem } from '../../plan/problem.js';
import type { Order } from '../../plan/step-types/order.js';
import { describeBackoff } from '../../plan/work.js';
import type { Manifest } from '../../platform/kube/client.js';
import { isApiRefusal } from '../../platform/kube/errors.js';
import { Recent } from '../../platform/recent.js';
import { listChildren, removeFinishedJobs } from '../children.js';
import type { JobDriver, WithJobs } from '../driver.js';
import type { Owner } from '../owner.js';
import { backingOff, waiting } from '../progress.js';
import { checkOrder } from '../step-types/index.js';
import type { Checked, CheckOptions } from '../step-types/step-type.js';

const passedJobs = new Recent<true | undefined>(2000);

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

/** The worst that is to be said against these orders. `orders` is called here, since it can find fault too. */
export async function tryOrders(owner: Owner, orders: () => Order[], options: CheckOptions = {}): Promise<Checked> {
  const checks = attempt(() =>
    orders().map((order) => {
      if (order.type) return () => checkOrder(owner, order, options);
      // No real Job has the count 0, so these names are free.
      const manifest = manifestFor(owner, order, 0, 'dry-run');
      return () => tryJob(owner, manifest, order);
    }),
  );
  if (checks instanceof Problem) return { refusal: { verdict: 'invalid', message: checks.message } };
  const results = await Promise.all(checks.map((check) => check()));
  return { refusal: worstOf(results.map(({ refusal }) => refusal)), changes: results[0]?.changes };
}

export async function dryRun(
  owner: Owner,
  orders: () => Order[],
  options?: CheckOptions,
): Promise<Refusal | undefined> {
  return (await tryOrders(owner, orders, options)).refusal;
}

/** Only a pass is shared, since a refusal names its object. The real Job is judged again when it is created. */
async function tryJob(owner: Owner, manifest: JobManifest, order: JobOrder): Promise<Checked> {
  const { field, env } = order;
  const ask = async (): Promise<Refusal | undefined> =>
    // Pod Security, quotas and service accounts judge only the pod.
    worstOf(
      await Promise.all([refusalOf(owner, jobs, manifest, field), refusalOf(owner, pods, podOf(manifest), field)]),
    );
  // Outputs are only text, so Jobs that differ in nothing else are judged alike.
  const template = { ...order, env: env.some(({ valueFrom }) => valueFrom) };
  const key = canonicalJson([owner.kube.transport.server, owner.home, owner.object.metadata.labels, template]);
  let own: Promise<Refusal | undefined> | undefined;
  const hasPassed = await passedJobs.get(key, async () => ((await (own = ask())) ? undefined : true));
  return hasPassed ? {} : { refusal: await (own ?? ask()) };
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
    const job = earlierJobs.find((earlier) => !hasEnded(earlier, earlierPods));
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
