import { setTimeout } from 'node:timers/promises';

/** Sleeps, and resolves to true. When the signal is aborted it resolves to false at once, rather than throwing. */
export function pause(ms: number, signal?: AbortSignal): Promise<boolean> {
  return setTimeout(ms, true, { signal }).catch(() => false);
}

/** Resolves to whether the condition came to hold in time. It is asked at least once. */
export async function pollUntil(holds: () => Promise<boolean>, timeoutMs: number, intervalMs = 100): Promise<boolean> {
  for (const deadline = Date.now() + timeoutMs; !(await holds()); await pause(intervalMs)) {
    if (Date.now() >= deadline) return false;
  }
  return true;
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
