import { once } from 'node:events';
import { Agent, get } from 'node:http';
import { expect, test } from 'vitest';
import { Listener } from '../../gateway/listener.js';

test('a request that is on its way on an idle connection when the listener closes is answered', async () => {
  const listener = new Listener({ request: (_request, response) => response.end(), upgrade: () => {} });
  const port = await listener.listen('127.0.0.1', 0);
  const agent = new Agent({ keepAlive: true });
  const ask = async () => {
    const request = get({ host: '127.0.0.1', port, agent });
    const [response] = await once(request, 'response');
    await once(response.resume(), 'end');
    return [request.reusedSocket, response.headers.connection];
  };
  const freed = once(agent, 'free');
  expect(await ask()).toEqual([false, 'keep-alive']);
  await freed;

  const [answer, closed] = [ask(), listener.close(Date.now() + 60_000)];
  expect(await answer).toEqual([true, 'close']);
  await closed;
});
