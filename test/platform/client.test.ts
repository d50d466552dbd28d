import { getEventListeners } from 'node:events';
import { expect, test } from 'vitest';
import { Windlass } from '../../sdk/client.js';

test('following progress piles up no listeners on a signal', async () => {
  const signals: AbortSignal[] = [];
  let finish;
  const handle = {
    result: () => new Promise((resolve) => (finish = resolve)),
    query: async () => ({ phase: `Phase ${signals.length}` }),
  };
  const temporal = {
    workflow: { start: async () => handle },
    // As the SDK does it: the listener stays.
    withAbortSignal(signal, call) {
      signal.addEventListener('abort', () => undefined);
      if (signals.push(signal) === 3) finish();
      return call();
    },
  };
  await new Windlass(temporal).delete({ kind: 'AppDeployment', name: 'db' }, { onProgress: () => undefined });
  expect(signals.map((signal) => getEventListeners(signal, 'abort').length)).toEqual([1, 1, 1]);
});
