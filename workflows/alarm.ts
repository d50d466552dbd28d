// The timer of a wait. Each timer is a billed action and a row in the timeline, so one serves for as long as it can.
import { CancellationScope, sleep } from '@temporalio/workflow';
import type { Wait } from '../api/progress.js';
import { summarize } from './activities.js';

/** The watcher's signal is the real wake-up. This only bounds the harm of one that is lost. */
const BACKSTOP_MS = 20 * 60_000;
/** A timer that is this much later than asked for is not worth replacing. */
const SLACK_MS = 100;

export class Alarm {
  hasRung = false;
  #timer: { title: string; at: number; scope: CancellationScope } | undefined;
  /** So that runs which began together do not all look together. */
  readonly #backstopMs = BACKSTOP_MS * (1 + Math.random() / 2);

  set({ lookAgainMs = Infinity, isWatched }: Wait, title: string): void {
    if (isWatched) return this.clear();
    const ms = Math.ceil(Math.min(this.#backstopMs, lookAgainMs));
    const at = Date.now() + ms;
    if (!this.hasRung && this.#timer?.title === title && this.#timer.at <= at + SLACK_MS) return;

    this.clear();
    const scope = new CancellationScope();
    this.#timer = { title, at, scope };
    const ring = (): boolean => (this.hasRung = true);
    scope.run(() => sleep(ms, { summary: summarize(title) })).then(ring, () => undefined);
  }

  clear(): void {
    this.#timer?.scope.cancel();
    this.#timer = undefined;
    this.hasRung = false;
  }
}
