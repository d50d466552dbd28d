// How the gateway's listeners stop. A test that waits for the clock moves it.
import { EventEmitter, once } from 'node:events';
import { Agent, get } from 'node:http';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { closeInOrder, Listener } from '../../gateway/listener.js';

const MINUTE = 60_000;

// Only the date stands still. The listener's sweeps go on, and each reads it.
beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'] }));
afterEach(() => void vi.useRealTimers());

async function sweptAfter(ms: number) {
  vi.setSystemTime(Date.now() + ms);
  const now = vi.spyOn(Date, 'now');
  while (now.mock.calls.length < 4) await new Promise((resolve) => setTimeout(resolve, 10));
  now.mockRestore();
}

/** A listener, and a client that keeps its connections. The test ends the answer to `/held`. */
async function listening() {
  const held = new EventEmitter();
  const listener = new Listener({
    request: (request, response) => (request.url === '/held' ? held.emit('answer', response) : response.end()),
    upgrade: () => {},
  });
  const port = await listener.listen('127.0.0.1', 0);
  const agent = new Agent({ keepAlive: true });
  const ask = async (path = '/') => {
    const request = get({ host: '127.0.0.1', port, path, agent });
    const [response] = await once(request, 'response');
    await response.toArray();
    return { reused: request.reusedSocket, connection: response.headers.connection };
  };
  const hold = async () => {
    const answer = ask('/held');
    const [response] = await once(held, 'answer');
    return { answer, response };
  };
  return { listener, ask, hold, freed: () => once(agent, 'free') };
}

test('a request that is on its way on an idle connection when the listener closes is answered', async () => {
  const { listener, ask, freed } = await listening();
  expect(await Promise.all([ask(), freed()])).toContainEqual({ reused: false, connection: 'keep-alive' });

  const [answer, closed] = [ask(), listener.close(Date.now() + MINUTE)];
  expect(await answer).toEqual({ reused: true, connection: 'close' });
  await closed;
});

test('the answer to a request that was under way tells its client to close', async () => {
  const { listener, hold } = await listening();
  const { answer, response } = await hold();
  const closed = listener.close(Date.now() + MINUTE);
  response.end();
  expect(await answer).toMatchObject({ connection: 'close' });
  await closed;
});

test('a long answer that had promised to keep its connection is followed by one more', async () => {
  const { listener, ask, hold, freed } = await listening();
  const { answer, response } = await hold();
  response.write('begun');
  const closed = listener.close(Date.now() + MINUTE);
  await sweptAfter(10_000);
  response.end();
  expect(await Promise.all([answer, freed()])).toContainEqual({ reused: false, connection: 'keep-alive' });

  await sweptAfter(1000);
  expect(await ask()).toEqual({ reused: true, connection: 'close' });
  await closed;
});

test('an idle connection does not hold a listener until its deadline', async () => {
  const { listener, ask, freed } = await listening();
  const [, [socket]] = await Promise.all([ask(), freed()]);
  const closed = listener.close(Date.now() + MINUTE);
  vi.setSystemTime(Date.now() + 2000);
  await Promise.all([closed, once(socket, 'close')]);
  await expect(ask()).rejects.toMatchObject({ code: 'ECONNREFUSED' });
});

test('while a stream uses up the grace, internal callers are sent elsewhere, and their last calls end', async () => {
  const [outside, inside] = await Promise.all([listening(), listening()]);
  const stream = await outside.hold();
  const closed = closeInOrder([outside.listener], inside.listener, MINUTE);
  expect(await inside.ask()).toMatchObject({ connection: 'close' });

  const call = await inside.hold();
  vi.setSystemTime(Date.now() + MINUTE);
  await expect(stream.answer).rejects.toMatchObject({ code: 'ECONNRESET' });
  call.response.end();
  expect(await call.answer).toMatchObject({ connection: 'close' });
  await closed;
});
