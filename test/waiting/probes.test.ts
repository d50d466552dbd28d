// What the worker's probes may and may not do.
import { expect, test, vi } from 'vitest';
import { configMaps, RBAC_GROUP, roleBindings } from '../../api/objects.js';
import { Prober } from '../../controllers/prober.js';
import { feature } from '../support/feature.js';
import { until } from '../support/until.js';

test('runs that wait for the same thing share one request, and are signalled only when its answer changes', async () => {
  const signalled = [];
  const temporal = {
    withDeadline: (_deadline, call) => call(),
    workflow: { getHandle: (id) => ({ signal: async () => signalled.push(id) }) },
  };
  const stop = new AbortController();
  const prober = new Prober(temporal, console, stop.signal);
  const hasChanged = vi.fn().mockResolvedValueOnce(false).mockResolvedValue(true);
  const ids = Array.from({ length: 300 }, (_, index) => `run-${index}`);
  for (const id of [...ids, 'no-longer-waiting']) prober.add(id, { key: 'one cause', hasChanged });
  prober.add('another', { key: 'another cause', hasChanged: async () => false });
  prober.forget('no-longer-waiting');
  await until('the signals', () => signalled.length >= ids.length).finally(() => stop.abort());
  expect(hasChanged).toHaveBeenCalledTimes(2);
  expect(signalled.sort()).toEqual(ids.sort());
});

feature('a refused write that is repeated has no effect, once it is allowed', async ({ box }) => {
  await box.kube.create(configMaps, { metadata: box.at('kept'), data: { by: 'hand' } });
  const account = box.kube.as(`system:serviceaccount:${box.namespace}:default`);
  const writes = [
    account.delete(configMaps, box.at('kept')),
    account.merge(configMaps, box.at('kept'), { data: { by: 'probe' } }),
    account.create(configMaps, { metadata: box.at('made') }),
  ];
  const refusals = await Promise.all(writes.map((write) => write.catch((error) => error)));
  await box.kube.create(roleBindings, {
    metadata: box.at('edit'),
    roleRef: { apiGroup: RBAC_GROUP, kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ kind: 'ServiceAccount', ...box.at('default') }],
  });
  for (const { request } of refusals) await until('it to be allowed', () => request.dryRun().catch(() => false));
  expect((await box.kube.get(configMaps, box.at('kept'))).data).toEqual({ by: 'hand' });
  expect(await box.kube.get(configMaps, box.at('made'))).toBeUndefined();
});
