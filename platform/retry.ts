import { UserError } from './errors.js';
import type { Outage } from './log.js';
import { pause, reconnectDelay } from './time.js';

/** Tries until it works, saying what it waits for. It gives up only on a UserError, or when the signal is aborted. */
export async function untilReached<R>(outage: Outage, signal: AbortSignal, attempt: () => Promise<R>): Promise<R> {
  for (let failures = 0; ; failures++) {
    signal.throwIfAborted();
    try {
      const result = await attempt();
      outage.recovered();
      return result;
    } catch (error) {
      if (error instanceof UserError) throw error;
      outage.failed(error);
      await pause(reconnectDelay(failures), signal);
    }
  }
}
