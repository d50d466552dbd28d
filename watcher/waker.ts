import { type ObjectRef, workflowId } from '../api/workflows.js';
import { type Logger, Outage } from '../platform/log.js';
import { temporalMessage } from '../platform/temporal.js';
import { reconnectDelay } from '../platform/time.js';
import type { ClusterView, Demand } from './cluster-view.js';
import type { Runs } from './runs.js';
import { NotSeenYet } from './sources.js';

/** What the watcher remembers of an object that is, or lately was, unsettled. */
export interface Entry {
  ref: ObjectRef;
  demand?: Demand;
  /** When the demand last had news, or ended. */
  since: number;
  /** What is still to be sent. A signal includes making sure that the workflow runs. */
  owed?: 'signal' | 'ensure';
  run?: { runId: string; workflow: string; uid?: string };
  retries: number;
  /** How often in a row the workflow had to be started again without changing its object. */
  restarts: number;
}

const CONCURRENCY = 8;

/** Turns changes into as few signals as will do: one object at a time, and only when its workflow has news. */
export class Waker {
  readonly entries = new Map<string, Entry>();
  readonly #queue = new Set<string>();
  readonly #busy = new Set<string>();
  readonly #outage: Outage;
  #view: ClusterView | undefined;
  #draining = false;

  constructor(
    private readonly runs: Runs,
    private readonly log: Logger,
  ) {
    this.#outage = new Outage(log, 'Temporal');
  }

  /** Nothing is judged before every list is in, or a dependency not yet listed would seem to be missing. */
  start(view: ClusterView): void {
    this.#view = view;
    this.#drainSoon();
  }

  stop(): void {
    this.#view = undefined;
  }

  consider(ref: ObjectRef, owed?: Entry['owed']): void {
    const id = workflowId(ref);
    const entry = this.entries.get(id) ?? { ref, since: Date.now(), retries: 0, restarts: 0 };
    if (entry.owed !== 'signal') entry.owed = owed ?? entry.owed;
    this.entries.set(id, entry);
    this.#queue.add(id);
    this.#drainSoon();
  }

  /** Drops what is known of objects that have been settled since before `time`. */
  forgetSettled(time: number): void {
    for (const [id, { demand, since }] of this.entries) {
      if (!demand && since < time && !this.#queue.has(id) && !this.#busy.has(id)) this.entries.delete(id);
    }
  }

  /** After the events at hand, so that a burst about one object is judged once. */
  #drainSoon(): void {
    if (this.#draining) return;
    this.#draining = true;
    setImmediate(() => {
      this.#draining = false;
      for (const id of this.#queue) {
        if (!this.#view || this.#busy.size >= CONCURRENCY) break;
        if (!this.#busy.has(id)) this.#process(id, this.#view);
      }
    });
  }

  #process(id: string, view: ClusterView): void {
    this.#queue.delete(id);
    const entry = this.entries.get(id);
    if (!entry) return;
    try {
      update(entry, view.demand(entry.ref));
    } catch (error) {
      if (error instanceof NotSeenYet) return;
      // One malformed object must not stop the others.
      this.log.error({ err: error, workflowId: id }, 'Cannot tell what this object needs');
      return;
    }
    if (!entry.demand || !entry.owed) return;
    this.#busy.add(id);
    void this.#send(entry, entry.demand).finally(() => {
      this.#busy.delete(id);
      this.#drainSoon();
    });
  }

  async #send(entry: Entry, { workflow, ref, lastRun, hint }: Demand): Promise<void> {
    const { owed } = entry;
    entry.owed = undefined;
    try {
      const runId = await (owed === 'signal' ? this.runs.wake(workflow, ref, hint) : this.runs.ensure(workflow, ref));
      this.#outage.recovered();
      this.log.debug({ workflowId: workflowId(ref), runId }, `Sent a ${owed} for ${workflow}`);
      if (entry.run?.runId !== runId) {
        entry.run = { runId, workflow: lastRun?.runId === runId ? lastRun.type : workflow, uid: ref.uid };
      }
      // A run of another type, or for an earlier object of this name, is about to end. Ours can start only then.
      if (entry.run.workflow !== workflow || entry.run.uid !== ref.uid) this.#retry(entry, 'ensure');
      else entry.retries = 0;
    } catch (error) {
      // A signal that meets a run as it closes is routine.
      if (!/workflow is closing/.test(temporalMessage(error))) this.#outage.failed(temporalMessage(error));
      this.#retry(entry, owed);
    }
  }

  #retry(entry: Entry, owed: Entry['owed']): void {
    setTimeout(() => this.consider(entry.ref, owed), reconnectDelay(entry.retries++)).unref();
  }
}

function update(entry: Entry, demand: Demand | undefined): void {
  const before = entry.demand;
  entry.demand = demand;
  if (demand?.resourceVersion !== before?.resourceVersion) entry.restarts = 0;
  if (demand?.awaited === undefined) {
    if (before?.awaited !== undefined || Boolean(before) !== Boolean(demand)) entry.since = Date.now();
    // A run that waits for the Job of an object which has vanished would hear nothing more.
    if (demand && before?.job && !demand.ref.uid) entry.owed = 'signal';
    else if (!demand || entry.owed === 'signal') entry.owed = undefined;
  } else if (hasNews(before, demand)) {
    entry.since = Date.now();
    entry.owed = 'signal';
  }
}

function hasNews(before: Demand | undefined, after: Demand): boolean {
  const waitsInVain = after.outdatedWait !== undefined && after.outdatedWait !== before?.outdatedWait;
  return after.awaited !== before?.awaited || waitsInVain || hasJobNews(before?.job, after.job);
}

/** That a Job has appeared and is working is no news to the workflow that started it, unless it was stuck before. */
function hasJobNews(before: Demand['job'], after: Demand['job']): boolean {
  if (!after) return false;
  const past = before?.name === after.name ? before.state : undefined;
  const { state } = after;
  if (state.evicted && state.evicted !== past?.evicted) return true;
  if (state.is === 'retrying' && past?.is === 'retrying') return state.failures !== past.failures;
  return state.is !== past?.is && (past?.is === 'blocked' || !['absent', 'working'].includes(state.is));
}
