// What the activities of every kind's workflows do. Each reads the object anew and can run any number of times.
import type { Reach } from '../api/families.js';
import type { Kind } from '../api/kind.js';
import { isKindName, KINDS, within } from '../api/kinds.js';
import type { DueStep, Progress } from '../api/progress.js';
import { isAbandoned, isDeleted } from '../api/requests.js';
import type { Attempt, Work } from '../api/schema.js';
import { isCancellableStep } from '../api/steps/step.js';
import type { ObjectRef } from '../api/workflows.js';
import { isReleased, workflowFor } from '../plan/due.js';
import { attemptRows } from '../plan/rows.js';
import { acceptRetry } from '../plan/work.js';
import { isOutdatedRead } from '../platform/kube/errors.js';
import { stopwatch } from '../platform/time.js';
import type { AppOwner } from './app-deployment/neighbours.js';
import { listHeldPods, releasePods, removeChildren, tidy } from './children.js';
import { type Driver, type JobDriver, runsJobs, type WithJobs } from './driver.js';
import { EffectDue, NO_EFFECTS } from './effects.js';
import { handOn, handOnReads, readFenced, takeHandedOn, takeReads } from './fenced-read.js';
import { Follower, type Remains } from './jobs/follow.js';
import { startJob } from './jobs/start.js';
import { DRIVERS } from './kinds.js';
import { Owner, type ControllerContext } from './owner.js';
import { dueStep, ended, endedWith, lookAgain } from './progress.js';
import { waitOutRefusal, withRefusal } from './refusals.js';
import { followAttempt, type TypedAttempt } from './step-types/index.js';
import { sweep } from './sweep.js';

type Act = (owner: Owner, driver: Driver) => Promise<Progress>;

const CONFLICT_RETRIES = 5;
/** Temporal may by then have given a local activity's work to another worker. */
const WORKFLOW_TASK_TIMEOUT_MS = 10_000;
const MOVES_PER_LOOK = 6;

/** Finds out what is due, and reports it in status. Whatever else it would change is left to a step. */
export async function look(context: ControllerContext, ref: ObjectRef): Promise<Progress> {
  const reads = new Map<string, unknown>();
  try {
    return await carryOn({ ...context, isLook: true, reads }, ref);
  } catch (error) {
    if (!(error instanceof EffectDue)) throw error;
    // A step that is under way makes the change, once the workflow has heard of that step.
    if (context.journal?.hasOpenRows) return lookAgain();
    return dueStep(kindOf(ref).kind.steps.upkeep, { resourceVersion: '', reads: handOnReads(reads) });
  }
}

/** Like `look`, for a step under way, and so with the effects that follow from status. */
export function carryOn(context: ControllerContext, ref: ObjectRef): Promise<Progress> {
  return withOwner(context, ref, async (owner, driver) => {
    const { work } = owner.status;
    if (work?.job && runsJobs(driver) && !context.isLook && !isAbandoned(owner.object) && isOursToDrive(owner)) {
      const withJobs = owner as Owner<WithJobs>;
      const outcome = await follow(withJobs, driver, work, work.job);
      if ('state' in outcome) return outcome;
      // The Job's result and what follows from it are saved in one write where they can be.
      const progress = await advance(owner, driver);
      await tidy(owner, driver.secretKeys(withJobs.object), outcome.pods, outcome.job);
      return progress;
    }
    const progress = await advance(owner, driver);
    if (ref.sweep && progress.state === 'ended') await sweep(owner, owner.kind, ref, owner.object);
    const resting = progress.state === 'ended' || (progress.state === 'waiting' && owner.status.jobCounts);
    if (resting && runsJobs(driver) && !owner.status.work?.job) {
      const held = await listHeldPods(owner);
      if (held.length > 0) await tidy(owner, driver.secretKeys(owner.object as WithJobs), held);
    }
    return progress;
  });
}

/** Either the attempt still runs, or its result is in the draft status. */
async function follow(
  owner: Owner<WithJobs>,
  driver: JobDriver,
  work: Work,
  attempt: Attempt,
): Promise<Progress | Remains> {
  if (!attempt.type) return new Follower(owner, driver, work, attempt).look();
  return (await followAttempt(owner as AppOwner, driver, work, attempt as TypedAttempt)) ?? { pods: [] };
}

/** Records a step in status, and only then has its first effect. A repeat is harmless, as the first changed the version. */
export function startStep(context: ControllerContext, ref: ObjectRef, due: DueStep): Promise<Progress> {
  if (due.step === 'upkeep') return carryOn({ ...context, reads: takeReads(due) }, ref).then(withRefusal);
  return withOwner(
    context,
    ref,
    async (owner, driver) => {
      const isCurrent = owner.object.metadata.resourceVersion === due.ticket.resourceVersion;
      if (!isCurrent && due.runner !== 'requests') return lookAgain();
      // This activity is already the step's row, so it checks the changed object itself.
      const next = isCurrent ? due : await advance(owner, driver);
      if (next.state !== 'due' || next.step !== due.step || next.title !== due.title)
        return { ...next, setback: `It was not made, because the ${ref.kind} had changed` };
      if (next.runner === 'job' && runsJobs(driver)) return startJob(owner as Owner<WithJobs>, driver, next);
      if (next.step === 'release') return release(owner, driver);
      const progress = await driver.beginStep?.(owner, next.step);
      await owner.save();
      return progress ?? advance(owner, driver);
    },
    due,
  );
}

/** Stops the Job, and counts as a failure until an edit or a retry. An undo cannot be cancelled. */
export async function cancel(context: ControllerContext, ref: ObjectRef): Promise<Progress> {
  const progress = await withOwner(context, ref, async (owner, driver) => {
    const { kind, object, status } = owner;
    const { job, step } = status.work ?? {};
    if (!(job ? isCancellableStep(kind.steps, step) : await driver.isCancellable(owner))) return lookAgain();
    if (job) job.stopped ??= { reason: 'Cancelled', message: 'the run was cancelled' };
    status.failure = {
      step: workflowFor(kind, object),
      reason: 'Cancelled',
      message: `The ${owner.run.type} run was cancelled in Temporal. An edit or a new windlass.dev/retry starts it again`,
      generation: object.metadata.generation,
    };
    await owner.save();
    return lookAgain();
  });
  // Only the run knows of the cancellation so far, so a refused write must not pass for a wait.
  if (progress.setback) throw new Error(progress.setback);
  return progress;
}

async function release(owner: Owner, driver: Driver): Promise<Progress> {
  const report = await driver.release(owner);
  await removeChildren(owner);
  await owner.removeFinalizers();
  return endedWith(report);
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
  } else {
    for (let moves = 0; moves < MOVES_PER_LOOK; moves++) {
      const progress = await driver.move(owner);
      if (progress) return progress;
    }
  }
  await owner.save();
  return lookAgain();
}

function kindOf(ref: ObjectRef): { kind: Kind; driver: Driver } {
  if (!isKindName(ref.kind)) throw new Error(`this worker does not serve the kind ${ref.kind}`);
  return { kind: KINDS[ref.kind], driver: DRIVERS[ref.kind] };
}

/** Reads the object and acts on it, anew after a conflict. */
export async function withOwner(
  context: ControllerContext,
  ref: ObjectRef,
  act: Act,
  due?: DueStep,
): Promise<Progress> {
  const { kind, driver } = kindOf(ref);
  const { journal } = context;
  // A run can outlast the settings that it was started under. A watcher that serves the object starts another.
  if (!isServed(context.settings, kind, ref)) return ended('HandedOver', 'This worker does not serve it');
  context.prober?.forget(context.run.id);
  const age = stopwatch();
  for (let conflicts = 0; ; conflicts++) {
    const { object, fence } =
      takeHandedOn(ref, conflicts === 0 ? due : undefined) ?? (await readFenced(context.kube, kind, ref));
    if (!object || isReleased(kind, object))
      return clearAway({ ...context, kube: context.kube.behind(fence) }, kind, driver, ref);
    if (object.metadata.uid !== ref.uid) return ended('Gone', 'Another object has taken the name');
    const owner = new Owner(kind, object, context, fence);
    owner.onSaved = () => journal?.observe(object, [...attemptRows(kind, object), ...(driver.rows?.(object) ?? [])]);
    owner.onSaved();
    if (journal) journal.news.related = driver.related?.(object);
    try {
      await owner.notify();
      await driver.adopt?.(owner);
      acceptRetry(object, owner.status);
      const progress = await act(owner, driver).catch((error: unknown) =>
        waitOutRefusal(context, owner, driver, { error, due }),
      );
      if (progress.state === 'due' && progress.runner === 'job') handOn(ref, { object, fence });
      return progress;
    } catch (error) {
      if (!isOutdatedRead(error) || conflicts >= CONFLICT_RETRIES || age() > WORKFLOW_TASK_TIMEOUT_MS) throw error;
      context.reads?.clear();
    }
  }
}

async function clearAway(context: ControllerContext, kind: Kind, driver: Driver, ref: ObjectRef): Promise<Progress> {
  const kube = context.isLook ? context.kube.behind(NO_EFFECTS) : context.kube;
  // With a UID, the watcher saw the object still there, and so does not know how it went.
  if (ref.sweep && !ref.uid) await sweep({ ...context, kube }, kind, ref);
  if (runsJobs(driver)) await releasePods(kube, await listHeldPods({ kube, ref, home: ref.namespace }));
  await driver.absent?.(context, ref);
  return ended('Gone', 'The object is gone');
}

function isServed(reach: Reach, kind: Kind, { namespace }: ObjectRef): boolean {
  return within(reach, [kind]).length > 0 && (!namespace || (reach.namespaces?.includes(namespace) ?? true));
}
