import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { WakeQueue } from '../../watcher/wake-queue.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A queue between a cache that the test fills and a Temporal that notes whom it was asked to wake. */
function world() {
  const desired = new Map();
  const woken: string[] = [];
  const wake = async (_, { name }) => (woken.push(name), `run-${name}`);
  const queue = new WakeQueue({ wake, ensure: wake }, { debug() {}, error: expect.fail });
  queue.start({ desiredRun: ({ name }) => desired.get(name) });
  const want = (namespace: string, name: string, fields = {}) => {
    const ref = { kind: 'AppDeployment', namespace, name, uid: name };
    desired.set(name, { workflow: 'provision', ref, awaited: '', ...fields });
    queue.enqueue(ref);
  };
  return { woken, want };
}

test('a burst starts a few runs at a time, holds up no other namespace, and in the end starts them all', async () => {
  const { woken, want } = world();
  for (let index = 0; index < 40; index++) want('busy', `app-${index}`);
  want('other', 'lone');
  await vi.advanceTimersByTimeAsync(100);
  expect(woken).toHaveLength(17);
  expect(woken).toContain('lone');

  want('busy', 'app-0', { lastRun: { runId: 'run-app-0', type: 'provision' } });
  await vi.advanceTimersByTimeAsync(100);
  expect(woken.slice(17)).toEqual(['app-16']);

  await vi.advanceTimersByTimeAsync(7000);
  expect(new Set(woken).size).toBe(41);
  expect(woken).toHaveLength(41);
});

test('an obstacle that has gone and comes back wakes the workflow again', async () => {
  const { woken, want } = world();
  for (const outdatedReport of [undefined, 'no image', undefined, 'no image']) {
    want('team', 'app', { outdatedReport });
    await vi.advanceTimersByTimeAsync(1000);
  }
  expect(woken).toHaveLength(3);
});

test('a watcher that restarts beside many waiting objects is not held up by them', async () => {
  const { woken, want } = world();
  for (let index = 0; index < 100; index++)
    want('team', `app-${index}`, { lastRun: { runId: `run-app-${index}`, type: 'provision' } });
  await vi.advanceTimersByTimeAsync(1000);
  expect(woken).toHaveLength(100);
});

test('a teardown does not wait behind a burst of new objects', async () => {
  const { woken, want } = world();
  for (let index = 0; index < 100; index++) want('team', `app-${index}`);
  want('team', 'old', { workflow: 'teardown', lastRun: { runId: 'ended', type: 'provision' } });
  await vi.advanceTimersByTimeAsync(100);
  expect(woken).toContain('old');
});
