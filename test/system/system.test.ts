// One cluster for all of them. The modules' tests run side by side.
import { describe, expect } from 'vitest';
import { SYSTEM_LABEL } from '../../api/gateway.js';
import { GATEWAY_ACCOUNT } from '../../api/manifests/gateway-rbac.js';
import { leases } from '../../api/objects.js';
import { adapterTests } from './adapters.js';
import { systemTest as test } from './fixture.js';
import { ask } from './http.js';
import { oneApp } from './manifests.js';
import { trafficTests } from './traffic.js';
import { versionTests } from './versions.js';

describe.concurrent('systems', () => {
  trafficTests();
  adapterTests();
  versionTests();
});

test('a gateway gives up its Lease when it stops, and serves on with the API server and Temporal down', async ({
  stack,
  system,
}) => {
  const { url } = await system
    .create({ release: 'a' })
    .then(() => system.deploy('a', oneApp({ ui: system.echo('a') })));
  await system.reason('SystemReady');
  const [outer, inner] = stack.gateways;
  expect(await inner.command.stop()).toBe(0);
  expect(
    await stack.kube.list(leases, { namespace: GATEWAY_ACCOUNT.namespace, labelSelector: SYSTEM_LABEL.gateway }),
  ).toHaveLength(1);

  await Promise.all([stack.cluster.apiServer.stop('SIGKILL'), stack.cluster.temporal.stop('SIGKILL')]);
  await outer.command.says(/Waiting for the watch on pods/);
  const { build, gateway, headers } = (await ask(url.replace(/:\d+$/, `:${outer.port}`))).json();
  expect(build).toBe('a');
  const inside = gateway.replace(/:\d+/, `:${outer.internalPort}`);
  expect((await ask(`${inside}/ui/`, { headers: { baggage: headers.baggage } })).json().build).toBe('a');
});
