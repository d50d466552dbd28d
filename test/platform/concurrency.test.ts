import { setImmediate as tick } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { FairQueue, mapConcurrently } from '../../platform/concurrency.js';

test('after a failure, mapConcurrently starts nothing more and waits for what runs', async () => {
  const ended: number[] = [];
  const mapped = mapConcurrently([...Array(20).keys()], async (item) => {
    if (item === 0) throw new Error('the first');
    await tick();
    ended.push(item);
  });
  await expect(mapped).rejects.toThrow('the first');
  expect(ended).toEqual([1, 2, 3, 4, 5, 6, 7]);
  expect(await mapConcurrently([1, 2], async (item) => item * 2)).toEqual([2, 4]);
});

test('a namespace takes only its share of the slots', async () => {
  const queue = new FairQueue({ total: 3, perNamespace: 2 });
  const started: string[] = [];
  for (const namespace of ['a', 'a', 'a', 'b']) void queue.acquire(namespace).then(() => started.push(namespace));
  await tick();
  expect(started).toEqual(['a', 'a', 'b']);
  expect([queue.isContended('a'), queue.isContended('b')]).toEqual([true, false]);
});

test("one namespace's backlog does not stand in front of another", async () => {
  const queue = new FairQueue({ total: 1, perNamespace: 1 });
  const started: string[] = [];
  await Promise.all([...'aaaab'].map((namespace) => queue.run(namespace, () => tick(started.push(namespace)))));
  expect(started.join('')).toBe('abaaa');
});

test('a wait that is aborted takes no slot, and a task that is aborted is waited for', async () => {
  const queue = new FairQueue({ total: 1, perNamespace: 1 });
  const stop = new AbortController();
  const running = queue.run('a', () => tick().then(() => tick('ended')), stop.signal);
  const waits = Promise.allSettled(['a', 'b'].map((namespace) => queue.acquire(namespace, stop.signal)));
  await tick();
  stop.abort();
  expect((await waits).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  expect([await running, await queue.run('b', async () => 'free')]).toEqual(['ended', 'free']);
});
