// A process can be paused between deciding on a write and sending it, while another takes its work over.
import { type Stopwatch, stopwatch } from '../time.js';

/** A write was not sent, because what it was decided on no longer holds. */
export class StaleWriteError extends Error {
  override readonly name = 'StaleWriteError';
}

/** Stands between a client and its writes. It goes by clocks and not by timers, which fire late after a pause. */
export interface Fence {
  isOpen(): boolean;
  /** Finds out whether it may open again, and rejects if not. */
  reopen(): Promise<void>;
}

/** Calls `send` in the same turn of the event loop in which every fence was found open. */
export async function passFences(fences: Fence[], send?: () => void): Promise<void> {
  const findClosed = (): Fence | undefined => fences.find((fence) => !fence.isOpen());
  for (let closed = findClosed(); closed; closed = findClosed()) await closed.reopen();
  send?.();
}

/** Temporal renews a workflow task 2 s before it would give the task to another worker. */
const TRUSTED_MS = 2000;
const MOST_LATENCY_MS = 8000;

/** Open for a short time after a premise, such as "the object is unchanged", was last found to hold. */
export class PremiseFence implements Fence {
  /** Runs from when the question was asked, since its answer may have lain unread through a pause. */
  #age: Stopwatch = () => Infinity;
  #latencies = [0, 0];
  #checking: Promise<void> | undefined;

  /** `check` rejects if the premise no longer holds. */
  constructor(public check: () => Promise<void>) {}

  isOpen(): boolean {
    // A slow server delays every answer, and is allowed for. A pause delays only one.
    return this.#age() < TRUSTED_MS + Math.min(...this.#latencies, MOST_LATENCY_MS);
  }

  reopen(): Promise<void> {
    return (this.#checking ??= this.confirmBy(this.check).finally(() => (this.#checking = undefined)));
  }

  /** Makes a request whose success shows that the premise holds. */
  async confirmBy<T>(request: () => Promise<T>): Promise<T> {
    const age = stopwatch();
    const answer = await request();
    this.#latencies = [age(), this.#latencies[0] ?? 0];
    if (age() < this.#age()) this.#age = age;
    return answer;
  }
}
