// The activities of every kind's workflows. Each reads the object anew and can run any number of times.
import type { Reach } from '../api/families.js';
import type { Kind } from '../api/kind.js';
import { isKindName, KINDS, within } from '../api/kinds.js';
import { pods } from '../api/objects.js';
import { isAbandoned, isDeleted } from '../api/requests.js';
import { type Hint, type ObjectRef, type Progress, type Ticket, workflowId } from '../api/workflows.js';
import { isReleased, workflowFor } from '../plan/due.js';
import { isHeld } from '../plan/jobs/pods.js';
import { acceptRetry, isUndo } from '../plan/work.js';
import { isConflict } from '../platform/kube/errors.js';
import { StaleWriteError } from '../platform/kube/fence.js';
import { stopwatch } from '../platform/time.js';
import { listChildren, releasePods, removeChildren, tidy } from './children.js';
import { type Driver, type JobDriver, runsJobs, type WithJobs } from './driver.js';
import { readFenced } from './fenced-read.js';
import { Follower } from './jobs/follow.js';
import { start } from './jobs/start.js';
import { DRIVERS } from './kinds.js';
import { Owner, type ControllerContext } from './owner.js';
import { ended, endedWith, lookAgain } from './progress.js';
import { waitOutRefusal } from './refusals.js';
import { sweep } from './sweep.js';

type Act = (owner: Owner, driver: Driver) => Promise<Progress>;
type JobAct = (owner: Owner<WithJobs>, driver: JobDriver) => Promise<Progress>;

const CONFLICT_RETRIES = 5;
/** Temporal may by then have given a local activity's work to another worker. */
const WORKFLOW_TASK_TIMEOUT_MS = 10_000;
const MOVES_PER_LOOK = 6;

/** Finds out what is due. `cancelled` is passed once, when a person has cancelled the run. */
export function prepare(context: ControllerContext, ref: ObjectRef, cancelled = false, hint?: Hint): Promise<Progress> {
  return withOwner({ ...context, hint }, ref, async (owner, driver) => {
    if (cancelled) await cancel(owner, driver);
    const progress = await advance(owner, driver);
    if (ref.sweep && progress.state === 'ended') await sweep(owner, owner.kind, ref, owner.object);
    const resting = progress.state === 'ended' || (progress.state === 'waiting' && owner.status.jobCounts);
    if (resting && runsJobs(driver)) {
      const left = await listChildren(owner, pods);
      if (left.some(isHeld)) await tidy(owner, driver.secretKeys(owner.object as WithJobs), left);
    }
    return progress;
  });
}

export function startJob(context: ControllerContext, ref: ObjectRef, step: string, ticket: Ticket): Promise<Progress> {
  return withJobs(context, ref, (owner, driver) => start(owner, driver, step, ticket));
}

/** Records a step that runs no Job, and only then has its first effect. */
export function startStep(context: ControllerContext, ref: ObjectRef, step: string, ticket: Ticket): Promise<Progress> {
  return withOwner(context, ref, async (owner, driver) => {
    if (owner.object.metadata.resourceVersion !== ticket.resourceVersion) return lookAgain();
    await driver.beginStep?.(owner, step);
    await owner.save();
    return advance(owner, driver);
  });
}

/** A Job's result and what follows from it are saved in one write where they can be. */
export function checkJob(context: ControllerContext, ref: ObjectRef, hint?: Hint): Promise<Progress> {
  return withJobs({ ...context, hint }, ref, async (owner, driver) => {
    const { work } = owner.status;
    if (!work?.job || isAbandoned(owner.object) || !isOursToDrive(owner)) return lookAgain();
    const outcome = await new Follower(owner, driver, work, work.job).look();
    if (!Array.isArray(outcome)) {
      await driver.duringJob?.(owner);
      await owner.save();
      return outcome;
    }
    const progress = await advance(owner, driver);
    await tidy(owner, driver.secretKeys(owner.object), outcome);
    return progress;
  });
}

/** Removes everything that was made for a deleted object, and then its finalizer. */
export function release(context: ControllerContext, ref: ObjectRef, ticket: Ticket): Promise<Progress> {
  return withOwner(context, ref, async (owner, driver) => {
    if (owner.object.metadata.resourceVersion !== ticket.resourceVersion) return lookAgain();
    const report = await driver.release(owner);
    await removeChildren(owner);
    await owner.removeFinalizers();
    return endedWith(report);
  });
}

function isOursToDrive({ kind, object, run }: Owner): boolean {
  const due = workflowFor(kind, object);
  return due === run.type || (due === kind.workflows.apply && run.type === kind.workflows.update);
}

async function advance(owner: Owner, driver: Driver): Promise<Progress> {
  const { kind, object, status } = owner;
  if (!isOursToDrive(owner)) {
    await owner.save();
    const cause = isDeleted(object) ? 'The object was deleted' : 'The object has changed';
    return ended('HandedOver', `${cause}, and ${workflowFor(kind, object)} takes over`);
  }
  if (status.work?.job && !isAbandoned(object)) {
    await owner.guard();
    await owner.save();
    return { state: 'running', step: status.work.step, job: status.work.job.name, lookAgainMs: 0 };
  }
  for (let moves = 0; moves < MOVES_PER_LOOK; moves++) {
    const progress = await driver.move(owner);
    if (progress) return progress;
  }
  await owner.save();
  return lookAgain();
}

/** Stops the Job, and counts as a failure until an edit or a retry. An undo cannot be cancelled. */
async function cancel(owner: Owner, driver: Driver): Promise<void> {
  const { kind, object, status } = owner;
  if (status.work?.job ? isUndo(status.work.step) : !(await driver.isCancellable(owner))) return;
  if (status.work?.job) status.work.job.stopped ??= { reason: 'Cancelled', message: 'the run was cancelled' };
  const step = workflowFor(kind, object);
  const message = `The ${step} run was cancelled in Temporal. An edit or a new windlass.dev/retry starts it again`;
  status.failure = { step, reason: 'Cancelled', message, generation: object.metadata.generation };
}

function withJobs(context: ControllerContext, ref: ObjectRef, act: JobAct): Promise<Progress> {
  return withOwner(context, ref, (owner, driver) => {
    if (!runsJobs(driver)) throw new Error(`the kind ${ref.kind} runs no Jobs`);
    return act(owner as Owner<WithJobs>, driver);
  });
}

/** Reads the object and acts on it, anew after a conflict. */
export async function withOwner(context: ControllerContext, ref: ObjectRef, act: Act): Promise<Progress> {
  if (!isKindName(ref.kind)) throw new Error(`this worker does not serve the kind ${ref.kind}`);
  const kind: Kind = KINDS[ref.kind];
  const driver = DRIVERS[ref.kind];
  // A run can outlast the settings that it was started under. A watcher that serves the object starts another.
  if (!isServed(context.settings, kind, ref)) return ended('HandedOver', 'This worker does not serve it');
  if (context.run.id !== workflowId(ref)) return ended('HandedOver', `A run with the ID ${workflowId(ref)} takes over`);
  context.prober?.forget(context.run.id);
  const age = stopwatch();
  for (let conflicts = 0; ; conflicts++) {
    const { object, fence } = await readFenced(context.kube, kind, ref);
    if (!object || isReleased(kind, object))
      return clearAway({ ...context, kube: context.kube.behind(fence) }, kind, driver, ref);
    if (object.metadata.uid !== ref.uid) return ended('Gone', 'Another object has taken the name');
    const owner = new Owner(kind, object, context, fence);
    try {
      await driver.adopt?.(owner);
      acceptRetry(object, owner.status);
      return await act(owner, driver).catch((error: unknown) => waitOutRefusal(context, owner, driver, error));
    } catch (error) {
      const hasChanged = isConflict(error) || error instanceof StaleWriteError;
      if (!hasChanged || conflicts >= CONFLICT_RETRIES || age() > WORKFLOW_TASK_TIMEOUT_MS) throw error;
    }
  }
}

async function clearAway(context: ControllerContext, kind: Kind, driver: Driver, ref: ObjectRef): Promise<Progress> {
  const { kube } = context;
  // With a UID, the watcher saw the object still there, and so does not know how it went.
  if (ref.sweep && !ref.uid) await sweep(context, kind, ref);
  if (runsJobs(driver)) await releasePods(kube, await listChildren({ kube, ref, home: ref.namespace }, pods));
  await driver.absent?.(context, ref);
  return ended('Gone', 'The object is gone');
}

function isServed(reach: Reach, kind: Kind, { namespace }: ObjectRef): boolean {
  return within(reach, [kind]).length > 0 && (!namespace || (reach.namespaces?.includes(namespace) ?? true));
}
