import { type Logger } from '../platform/log.js';
import { temporalMessage } from '../platform/temporal.js';
import { pause } from '../platform/time.js';
import type { Runs } from './runs.js';
import type { QueueEntry, WakeQueue } from './wake-queue.js';

const ROUND_MS = 2500;
/** Equal counts can hide one run too many and one too few, so the runs are listed this often regardless. */
const LIST_AT_LEAST_EVERY_MS = 30_000;
const LONGEST_RESTART_DELAY_MS = 5 * 60_000;

/**
 * Keeps "unsettled" and "has a running workflow" the same set of objects, when no event in the cluster says that they
 * differ: a run was terminated, Temporal lost its database, or someone removed a finalizer by hand.
 */
export class Resync {
  #listedAt = 0;
  #listCostMs = 0;
  #surplus = new Set<string>();

  constructor(
    private readonly queue: WakeQueue,
    private readonly runs: Runs,
    private readonly log: Logger,
  ) {}

  async run(signal: AbortSignal): Promise<void> {
    for (await pause(ROUND_MS, signal); !signal.aborted; await pause(ROUND_MS, signal)) {
      const began = Date.now();
      try {
        if (await this.#isWorthListing()) await this.#compare(began);
      } catch (error) {
        this.log.debug(`Cannot list running workflows: ${temporalMessage(error)}`);
        this.#restartMissing(new Set(), began - LIST_AT_LEAST_EVERY_MS);
      }
      this.queue.forgetSettled(began - ROUND_MS);
    }
  }

  async #isWorthListing(): Promise<boolean> {
    const age = Date.now() - this.#listedAt;
    if (age > LIST_AT_LEAST_EVERY_MS) return true;
    // In a large burst the counts always differ, and listing must not take the time that the work needs.
    if (age < this.#listCostMs * 20) return false;
    const unsettled = [...this.queue.entries.values()].filter(isStarted).length;
    return (await this.runs.countRunning()) !== unsettled;
  }

  async #compare(began: number): Promise<void> {
    const running = await this.runs.listRunning();
    this.#listedAt = Date.now();
    this.#listCostMs = this.#listedAt - began;
    this.#restartMissing(running, began);

    // Temporal's list lags, so a run is told to look only when it has seemed needless twice.
    const surplus = [...running].filter((id) => !this.queue.entries.get(id)?.desired);
    const confirmed = surplus.filter((id) => this.#surplus.has(id));
    this.#surplus = new Set(surplus);
    for (const id of confirmed) await this.runs.signalIfRunning(id);
  }

  #restartMissing(running: Set<string>, asOf: number): void {
    for (const [id, entry] of this.queue.entries) {
      if (!isStarted(entry) || entry.retries > 0 || running.has(id) || entry.since + restartDelay(entry) > asOf)
        continue;
      entry.since = Date.now();
      entry.restarts += 1;
      this.queue.enqueue(entry.ref, 'ensure');
    }
  }
}

/** One that waits for its turn in the start window has no run yet. */
function isStarted({ desired, turn }: QueueEntry): boolean {
  return desired !== undefined && (!turn || turn.leave !== undefined);
}

function restartDelay({ restarts }: QueueEntry): number {
  return Math.min(ROUND_MS * 2 ** restarts, LONGEST_RESTART_DELAY_MS);
}
