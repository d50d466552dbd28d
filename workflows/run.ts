import {
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  CancelledFailure,
  condition,
  continueAsNew,
  defineSignal,
  isCancellation,
  setCurrentDetails,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { RunState } from '../activities/steps.js';
import type { Answer, DueStep, End, News, Progress, Wait } from '../api/progress.js';
import { type Hint, type ObjectRef, WAKE_SIGNAL } from '../api/workflows.js';
import { activities, backOff, stepActivities } from './activities.js';
import { Alarm } from './alarm.js';
import { Details } from './details.js';
import { Timeline } from './timeline.js';

/** What a run that continues as new hands to the next one. */
export interface Handover {
  /** What has failed for good so far, even if the object has since recovered. */
  failure?: News['failure'];
  /** A cancellation that is not in status yet. */
  isCancelRequested?: boolean;
}

/** A worker that takes over replays the whole history, so it is kept short. */
const HISTORY_LIMIT = 1000;

/** Failures this close count as a streak. Success in between does not end it: a look can work while a write never does. */
const STREAK_MS = 60_000;

const UNKNOWN: Progress = { state: 'waiting', on: 'A fresh look', lookAgainMs: 0 };

/** One workflow run's view of its object. It keeps nothing that the object's work depends on: status has that. */
export class Run {
  progress: Progress = UNKNOWN;
  readonly #timeline = new Timeline();
  readonly #alarm = new Alarm();
  readonly #details = new Details();
  #woken = false;
  #hint: Hint | undefined;
  #failure: Handover['failure'];
  #cancellation: 'none' | 'requested' | 'recorded';
  #isWindingDown = false;
  #streak = { length: 0, lastAt: 0 };

  /** Must be called in the workflow's root scope, to hear of its cancellation. */
  constructor(
    private readonly ref: ObjectRef,
    { failure, isCancelRequested }: Handover = {},
  ) {
    this.#failure = failure;
    this.#cancellation = isCancelRequested ? 'requested' : 'none';
    setHandler(defineSignal<[Hint?]>(WAKE_SIGNAL), (hint) => {
      this.#woken = true;
      this.#hint = hint;
    });
    CancellationScope.current().cancelRequested.catch(() => (this.#cancellation = 'requested'));
  }

  get isCancelRequested(): boolean {
    return this.#cancellation === 'requested';
  }

  /** Temporal passes on only a run's first cancellation. Work that could be cancelled again therefore needs a new run. */
  get needsRenewal(): boolean {
    const { historyLength, continueAsNewSuggested } = workflowInfo();
    const isSpent = this.#cancellation === 'recorded' && !this.#isWindingDown && this.progress !== UNKNOWN;
    return isSpent || historyLength > HISTORY_LIMIT || continueAsNewSuggested;
  }

  /** Whether something has happened that the last look may have missed. */
  get #hasNews(): boolean {
    return this.#woken || this.isCancelRequested;
  }

  async look(): Promise<void> {
    this.#woken = false;
    const [current] = this.#timeline.open;
    await this.#act((state) =>
      current ? activities(`Check: ${current.title}`).checkStep(state) : activities('See what is due').look(state),
    );
  }

  async take(due: DueStep): Promise<void> {
    this.#alarm.clear();
    if (due.runner === 'job' || due.runner === 'objects') {
      await this.#act((state) => activities(`Start: ${due.title}`).startStep(state, due));
      return;
    }
    this.#timeline.show();
    const scope = new CancellationScope();
    let isOver = false;
    if (due.cancellable) void condition(() => isOver || this.isCancelRequested).then(() => scope.cancel());
    await this.#act((state) =>
      scope.run(() => stepActivities(due).runStep({ ...state, open: this.#timeline.open }, due)),
    );
    isOver = true;
  }

  /** Waits for a signal, or for as long as the last look said. */
  async wait(wait: Wait): Promise<void> {
    if (wait.lookAgainMs === 0 || this.#hasNews) return;
    this.#timeline.show();
    this.#alarm.set(wait, wait.title ?? (this.#timeline.open.length > 0 ? 'Next check' : wait.on));
    await condition(() => this.#hasNews || this.#alarm.hasRung);
  }

  async recordCancellation(): Promise<void> {
    const isRecorded = await this.#act((state) => activities('Record the cancellation').cancel(state));
    if (isRecorded) this.#cancellation = 'recorded';
    // Only a look can tell whether the object has anything left to do.
    if (isRecorded) await this.look();
  }

  /** Waiting for the rows also puts the last effects into the history before a late signal can fail the closing task. */
  async mayEnd(): Promise<boolean> {
    this.#alarm.clear();
    await this.#timeline.settle();
    return !this.#hasNews;
  }

  result({ failed, reason, message }: End): string {
    if (reason === 'Cancelled' && this.#cancellation === 'recorded') throw new CancelledFailure(message);
    const failure = failed ? { reason, message } : this.#failure;
    if (!failure) return message;
    throw Object.assign(ApplicationFailure.nonRetryable(failure.message, failure.reason), { stack: '' });
  }

  /** The next run begins with a look, so no signal is lost. */
  async continueAsNew(): Promise<void> {
    await this.#timeline.settle();
    const handover: Handover = { failure: this.#failure, isCancelRequested: this.isCancelRequested };
    await continueAsNew(this.ref, handover);
  }

  /** Runs one activity. If that fails, what it did is unknown, so the run backs off and then starts from status again. */
  async #act(activity: (state: RunState) => Promise<Answer>): Promise<boolean> {
    try {
      this.#hear(await activity({ ref: this.ref, open: this.#timeline.open, hint: this.#hint }));
      return true;
    } catch (error) {
      const cause = error instanceof ActivityFailure ? error.cause : error;
      const told = cause instanceof ApplicationFailure ? (cause.details?.[1] as Partial<Answer> & News) : undefined;
      this.#hear({ rows: [], ...told, progress: told?.progress ?? UNKNOWN });
      // A step that has failed, or was stopped, has said what follows. Trouble with the cluster has not.
      if (told?.progress || isCancellation(error)) return false;
      const length = Date.now() - this.#streak.lastAt > STREAK_MS ? 0 : this.#streak.length;
      this.#streak = { length: length + 1, lastAt: Date.now() };
      this.#timeline.show();
      await backOff(error, length);
      return false;
    }
  }

  #hear(answer: Answer): void {
    this.progress = answer.progress;
    this.#isWindingDown = answer.isWindingDown ?? false;
    for (const row of answer.rows) {
      this.#timeline.record(row);
      const { finalReason: reason, message = '' } = row.outcome ?? {};
      if (reason) this.#failure ??= { reason, message };
    }
    this.#failure ??= answer.failure;
    setCurrentDetails(this.#details.describe(answer, this.#timeline.open));
  }
}
