import { expect, onTestFinished, test, vi } from 'vitest';
import { inSlot } from '../../controllers/system/cron-slots.js';

test("a call beyond its namespace's share is put off, and holds up no other namespace", async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const call = (namespace, send) => inSlot({ system: { namespace }, timeoutMs: 30_000 }, send);
  const slow = () => new Promise((resolve) => setTimeout(resolve, 20_000, 200));
  const underWay = Promise.all(Array.from({ length: 100 }, () => call('busy', slow)));
  const refusal = call('busy', slow).catch((error) => error);
  expect(await call('other', async () => 204)).toBe(204);

  await vi.advanceTimersByTimeAsync(20_000);
  expect(await refusal).toMatchObject({ nonRetryable: false, nextRetryDelay: 30_000 });
  expect(await underWay).toEqual(Array(100).fill(200));
});
