import { expect, test } from 'vitest';
import { appDeployments } from '../../api/app-deployment.js';
import { follow } from '../../cli/objects/follow.js';
import { Kube } from '../../platform/kube/client.js';

test('an object is not taken for gone when the time is up before the API server has answered', async () => {
  const silent = new Kube({ json: () => new Promise(() => {}) });
  const target = { kind: appDeployments, namespace: 'team', name: 'db' };
  const [outcome] = await follow(silent, [target], { until: 'gone', timeoutMs: 1 });
  expect(outcome.result).toBe('timedOut');
});
