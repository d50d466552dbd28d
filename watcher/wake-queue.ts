import PQueue from 'p-queue';
import { type ObjectRef, workflowId } from '../api/workflows.js';
import type { JobState } from '../plan/jobs/observe.js';
import { type Logger, Outage } from '../platform/log.js';
import { temporalMessage } from '../platform/temporal.js';
import { reconnectDelay } from '../platform/time.js';
import type { ClusterCache, DesiredRun } from './cluster-cache.js';
import type { Runs } from './runs.js';
import { NotSyncedError } from './sources.js';
import { StartWindow } from './start-window.js';

/** What the watcher remembers of an object that is, or lately was, unsettled. */
export interface QueueEntry {
  ref: ObjectRef;
  desired?: DesiredRun;
  /** When the desired run last had news, or ended. */
  since: number;
  /** What is still to be sent. A signal includes making sure that the workflow runs. */
  pending?: 'signal' | 'ensure';
  run?: { runId: string; workflow: string; uid?: string };
  /** Its place in the start window, from when a run is wanted until the object is settled. */
  turn?: { leave?: () => void };
  retries: number;
  /** How often in a row the workflow had to be started again without changing its object. */
  restarts: number;
  /** From when it is queued until it has been dealt with. */
  queued?: boolean;
  /** It has changed since it was last evaluated. */
  dirty?: boolean;
  /** What its workflow was last told of its blockers and its report, and when it is to be told again. */
  minorNews: { sent?: string; dueAt?: number; timer?: NodeJS.Timeout; blockerWakes: number; quietUntil: number };
}

/** News that is not urgent waits this long, since it often passes, or comes with more. */
const SETTLE_MS = 500;

/** Blockers such as a busy quota can change all the time, so the wake-ups for them slow down to this. */
const BLOCKER_QUIET_MS = 11_000;

/** Turns changes into as few signals as will do: one object at a time, and only when its workflow has news. */
export class WakeQueue {
  readonly entries = new Map<string, QueueEntry>();
  readonly #queue = new PQueue({ concurrency: 8, autoStart: false });
  readonly #window = new StartWindow();
  readonly #outage: Outage;
  #cache: ClusterCache | undefined;

  constructor(
    private readonly runs: Runs,
    private readonly log: Logger,
  ) {
    this.#outage = new Outage(log, 'Temporal');
  }

  /** Nothing is evaluated before every list is in, or a dependency not yet listed would seem to be missing. */
  start(cache: ClusterCache): void {
    this.#cache = cache;
    this.#queue.start();
  }

  stop(): void {
    this.#queue.pause();
  }

  enqueue(ref: ObjectRef, pending?: QueueEntry['pending']): void {
    const id = workflowId(ref);
    const entry = this.entries.get(id) ?? {
      ref,
      since: Date.now(),
      retries: 0,
      restarts: 0,
      minorNews: { blockerWakes: 0, quietUntil: 0 },
    };
    if (entry.pending !== 'signal') entry.pending = pending ?? entry.pending;
    this.entries.set(id, entry);
    entry.dirty = true;
    if (entry.queued) return;
    entry.queued = true;
    // After the events at hand, so that a burst about one object is evaluated once.
    setImmediate(() => {
      void this.#queue
        .add(() => this.#process(entry))
        .then(() => {
          entry.queued = false;
          if (entry.dirty) this.enqueue(entry.ref);
        });
    });
  }

  /** Drops what is known of objects that have been settled since before `time`. */
  forgetSettled(time: number): void {
    for (const [id, { desired, since, queued }] of this.entries) {
      if (!desired && since < time && !queued) this.entries.delete(id);
    }
  }

  async #process(entry: QueueEntry): Promise<void> {
    entry.dirty = false;
    try {
      update(entry, this.#cache?.desiredRun(entry.ref));
      this.#noteMinorNews(entry);
      if (this.#isItsTurn(entry) && entry.desired && entry.pending) await this.#send(entry, entry.desired);
    } catch (error) {
      // One malformed object must not stop the others.
      if (!(error instanceof NotSyncedError))
        this.log.error({ err: error, workflowId: workflowId(entry.ref) }, 'Cannot tell what this object needs');
    }
  }

  #isItsTurn(entry: QueueEntry): boolean {
    const { desired, turn, run, pending } = entry;
    if (!desired || (run && desired.lastRun?.runId === run.runId)) turn?.leave?.();
    if (!desired) delete entry.turn;
    if (!desired || !pending || turn) return Boolean(turn?.leave);
    // Work that is under way already, as after the watcher's restart, is not new.
    if (desired.job) return Boolean((entry.turn = { leave: () => undefined }));
    const place: QueueEntry['turn'] = (entry.turn = {});
    void this.#window.enter(entry.ref.namespace, !desired.lastRun).then((leave) => {
      [place.leave, entry.since] = [leave, Date.now()];
      if (entry.turn === place) this.enqueue(entry.ref);
      else leave();
    });
    return false;
  }

  #noteMinorNews(entry: QueueEntry): void {
    const { desired: { blockerNews = '', outdatedReport = '' } = {}, minorNews: minor } = entry;
    const [news, now] = [blockerNews + outdatedReport, Date.now()];
    // An obstacle that has gone and comes back, as after a retry, is news again.
    if (!news) minor.sent = undefined;
    if (!news || news === minor.sent) return void (minor.dueAt = undefined);
    minor.dueAt ??= Math.max(now + SETTLE_MS, blockerNews ? minor.quietUntil : 0);
    clearTimeout(minor.timer);
    if (entry.pending !== 'signal' && now < minor.dueAt) {
      minor.timer = setTimeout(() => this.enqueue(entry.ref), minor.dueAt - now).unref();
      return;
    }
    if (blockerNews) minor.quietUntil = now + Math.min(SETTLE_MS * 2 ** minor.blockerWakes++, BLOCKER_QUIET_MS);
    [minor.sent, minor.dueAt, entry.pending] = [news, undefined, 'signal'];
  }

  async #send(entry: QueueEntry, { workflow, ref, lastRun, hint }: DesiredRun): Promise<void> {
    const { pending } = entry;
    entry.pending = undefined;
    try {
      const runId = await (pending === 'signal'
        ? this.runs.wake(workflow, ref, hint)
        : this.runs.ensure(workflow, ref));
      this.#outage.recovered();
      this.log.debug({ workflowId: workflowId(ref), runId }, `Sent a ${pending} for ${workflow}`);
      // It was running already, as after the watcher's restart, and may have nothing new to write.
      if (lastRun?.runId === runId) entry.turn?.leave?.();
      if (entry.run?.runId !== runId) {
        entry.run = { runId, workflow: lastRun?.runId === runId ? lastRun.type : workflow, uid: ref.uid };
      }
      // A run of another type, or for an earlier object of this name, is about to end. Ours can start only then.
      if (entry.run.workflow !== workflow || entry.run.uid !== ref.uid) this.#retry(entry, 'ensure');
      else entry.retries = 0;
    } catch (error) {
      // A signal that meets a run as it closes is routine.
      if (!/workflow is closing/.test(temporalMessage(error))) this.#outage.failed(temporalMessage(error));
      this.#retry(entry, pending);
    }
  }

  #retry(entry: QueueEntry, pending: QueueEntry['pending']): void {
    setTimeout(() => this.enqueue(entry.ref, pending), reconnectDelay(entry.retries++)).unref();
  }
}

function update(entry: QueueEntry, desired: DesiredRun | undefined): void {
  const before = entry.desired;
  entry.desired = desired;
  if (desired?.resourceVersion !== before?.resourceVersion) entry.restarts = 0;
  if (desired?.awaited === undefined) {
    if (before?.awaited !== undefined || Boolean(before) !== Boolean(desired)) entry.since = Date.now();
    // A run that waits for the Job of an object which has vanished would hear nothing more.
    if (desired && before?.job && !desired.ref.uid) entry.pending = 'signal';
    else if (!desired || entry.pending === 'signal') entry.pending = undefined;
  } else if (hasNews(before, desired)) {
    entry.since = Date.now();
    entry.pending = 'signal';
  }
}

function hasNews(before: DesiredRun | undefined, after: DesiredRun): boolean {
  const isOutdated = after.outdatedWait !== undefined && after.outdatedWait !== before?.outdatedWait;
  return after.awaited !== before?.awaited || isOutdated || hasJobNews(before?.job, after.job);
}

/** That a Job has appeared and is working is no news to the workflow that started it, unless it was stuck before. */
function hasJobNews(before: DesiredRun['job'], after: DesiredRun['job']): boolean {
  if (!after) return false;
  const past = before?.name === after.name ? before.state : undefined;
  const { state } = after;
  if (state.evicted && state.evicted !== past?.evicted) return true;
  if (state.lacksDeadline && !past?.lacksDeadline) return true;
  if (state.is === past?.is) return hasMovedOn(past, state);
  const wasStuck = past?.is === 'blocked' || past?.is === 'queued';
  return wasStuck || !['absent', 'working'].includes(state.is);
}

/** For a Job whose stage is the same. */
function hasMovedOn(past: JobState, state: JobState): boolean {
  // The worker may have read the pod from an API server that was behind.
  if (state.is === 'succeeded' && past.is === 'succeeded') return state.isEarly !== past.isEarly;
  if (state.is === 'retrying' && past.is === 'retrying') return state.failures !== past.failures;
  if (state.is !== 'queued' || past.is !== 'queued') return false;
  // What follows the colon quotes the API server, whose words can differ at each try.
  return state.by.split(':')[0] !== past.by.split(':')[0] || (state.deadlineRuns && !past.deadlineRuns);
}
