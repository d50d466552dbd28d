import { setTimeout } from 'node:timers/promises';

/** Sleeps, and returns early rather than throwing when the signal is aborted. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await setTimeout(ms, undefined, { signal }).catch(() => undefined);
}

/** Resolves once the signal is aborted. */
export function aborted(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => signal.addEventListener('abort', () => resolve(), { once: true }));
}

/** The delay before reconnecting: doubles up to 4 s, with jitter so that processes do not return in step. */
export function reconnectDelay(failures: number): number {
  return Math.min(100 * 2 ** failures, 4000) * (0.5 + Math.random() / 2);
}

/** Says how many milliseconds have passed since it was started. */
export type Stopwatch = () => number;

/** The monotonic clock stands still while a machine is suspended, and the wall clock can be set back, so it asks both. */
export function stopwatch(): Stopwatch {
  const [wall, monotonic] = [Date.now(), performance.now()];
  return () => Math.max(Date.now() - wall, performance.now() - monotonic);
}
