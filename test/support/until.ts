import { setTimeout } from 'node:timers/promises';

/** Lower it while working on a test that fails. */
const PATIENCE_MS = Number(process.env.TEST_PATIENCE_MS ?? 120_000);

/** Resolves to the first truthy answer of `look`. `what` may be a function, to describe the last thing seen. */
export async function until(what, look, timeoutMs = PATIENCE_MS) {
  const deadline = Date.now() + timeoutMs;
  for (let delay = 20; ; delay = Math.min(delay * 1.5, 200)) {
    const began = Date.now();
    const answer = await look();
    if (answer) return answer;
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${typeof what === 'function' ? what() : what}`);
    // A slow look means a busy machine, where the looking would crowd out what it waits for.
    await setTimeout(Math.max(delay, Math.min(10 * (Date.now() - began), 600)));
  }
}
