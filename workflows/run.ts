import {
  CancellationScope,
  condition,
  continueAsNew,
  defineSignal,
  isCancellation,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';
import { type Hint, type ObjectRef, type Progress, WAKE_SIGNAL } from '../api/workflows.js';
import { activities, backOff, longActivities, summarize } from './activities.js';

/** The watcher's signal is the real wake-up. This only bounds the harm of one that is lost. */
const BACKSTOP_MS = 20 * 60_000;

/** A worker that takes over replays the whole history, so it is kept short. */
const HISTORY_LIMIT = 500;

/** Failures this close count as a row. Success in between does not end it: a look can work while a write never does. */
const ROW_OF_FAILURES_MS = 60_000;

type Activity = (run: Activities) => Promise<Progress>;

const UNKNOWN: Progress = { state: 'waiting', on: 'A fresh look', lookAgainMs: 0 };

/** One workflow run's view of its object: wake and look. It keeps nothing that status does not. */
export class Run {
  progress: Progress = UNKNOWN;
  #woken = false;
  #hint: Hint | undefined;
  #cancellation: 'none' | 'requested' | 'recorded' = 'none';
  #failures = 0;
  #failedAt = 0;
  #prepareSummary = '';

  /** Must be called in the workflow's root scope, to hear of its cancellation. */
  constructor(readonly ref: ObjectRef) {
    setHandler(defineSignal<[Hint?]>(WAKE_SIGNAL), (hint) => {
      this.#woken = true;
      this.#hint = hint;
    });
    CancellationScope.current().cancelRequested.catch(() => (this.#cancellation = 'requested'));
  }

  get wasCancelled(): boolean {
    return this.#cancellation === 'recorded';
  }

  /** Whether something has happened that the last look may have missed. */
  get hasNews(): boolean {
    return this.#woken || this.#cancellation === 'requested';
  }

  /** Waits until a step is due or the object is settled. `summary` names the checks in the Temporal UI. */
  async prepare(summary: string): Promise<void> {
    this.#prepareSummary = summary;
    do await this.waitAndLook();
    while (this.progress.state === 'waiting');
  }

  /** Waits for a signal, or for as long as the last look said, and looks again. */
  async waitAndLook(): Promise<void> {
    const { progress } = this;
    if (progress.state === 'running' || progress.state === 'waiting') {
      const on = progress.state === 'running' ? `Wait for Job ${progress.job}` : progress.on;
      await this.#wait(on, progress.lookAgainMs);
    }

    const cancelled = this.#cancellation === 'requested';
    this.#woken = false;
    if (progress.state === 'running' && !cancelled) {
      await this.act(`Check Job ${progress.job}`, (run) => run.checkJob(this.ref, this.#hint));
    } else {
      const looked = await this.act(this.#prepareSummary, (run) => run.prepare(this.ref, cancelled, this.#hint));
      if (cancelled && looked) this.#cancellation = 'recorded';
    }
  }

  /** Runs one activity. If it fails, what it did is unknown, so the run backs off and then starts from status again. */
  async act(summary: string, activity: Activity): Promise<boolean> {
    try {
      this.progress = await activity(activities(summary));
      return true;
    } catch (error) {
      this.progress = UNKNOWN;
      if (Date.now() - this.#failedAt > ROW_OF_FAILURES_MS) this.#failures = 0;
      this.#failedAt = Date.now();
      await backOff(error, this.#failures++);
      return false;
    }
  }

  /** Like `act`, for one that takes long. Cancelling the run may stop it, and the next look then records why. */
  async actAtLength(summary: string, cancellable: boolean, activity: Activity): Promise<void> {
    if (this.#cancellation === 'requested') return void (this.progress = UNKNOWN);
    const scope = new CancellationScope();
    let isOver = false;
    if (cancellable) void condition(() => isOver || this.#cancellation === 'requested').then(() => scope.cancel());
    await this.act(summary, () =>
      scope
        .run(() => activity(longActivities(summary)))
        .catch((error: unknown) => {
          if (isCancellation(error)) return UNKNOWN;
          throw error;
        }),
    );
    isOver = true;
  }

  async #wait(summary: string, ms = BACKSTOP_MS * (1 + Math.random() / 2)): Promise<void> {
    const { historyLength, continueAsNewSuggested } = workflowInfo();
    // The next run begins with a look, so no signal is lost. A cancellation would be.
    if ((historyLength > HISTORY_LIMIT || continueAsNewSuggested) && this.#cancellation !== 'requested') {
      await continueAsNew(this.ref);
    }
    if (ms > 0 && !this.hasNews) await condition(() => this.hasNews, Math.ceil(ms), { summary: summarize(summary) });
  }
}
