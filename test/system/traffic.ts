import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { SYSTEM_ANNOTATION, SYSTEM_LABEL } from '../../api/gateway.js';
import { GATEWAY_ACCOUNT } from '../../api/manifests/gateway-rbac.js';
import { leases, pods } from '../../api/objects.js';
import { systems } from '../../api/system.js';
import { Command } from '../support/command.js';
import { Sandbox } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { systemTest as test } from './fixture.js';
import { ask, serve } from './http.js';
import { oneApp } from './manifests.js';
import { ANSWERS, changeUnderLoad, EXAMPLE } from './order-system.js';
import { idle, SystemBox } from './support.js';

export function trafficTests() {
  test('the walk-through of the example comes out exactly, and restarts no pod', async ({ stack }) => {
    const { kubeconfig, programs } = stack.cluster;
    const env = {
      KUBECONFIG: kubeconfig,
      KUBECACHEDIR: join(stack.dir, 'kubectl'),
      PATH: `${dirname(programs.kubectl)}:${process.env.PATH}`,
    };
    const { code, output } = await new Command('sh', [`${EXAMPLE}/walk-through.sh`], { env }).result();
    const { port, previewPort } = stack.gateways[0];
    const released = (version, visit) => [
      `Released ${version}`,
      `http://order.localhost:${port} -> ${ANSWERS[version]}`,
      `http://order.localhost:${port}/visit -> visit ${visit}`,
    ];
    expect(output.trim().split('\n')).toEqual([
      'a deployed ["api-srv","order-ui","worker"], apps {"fulfillment":"a","web-ui":"a"}',
      'b deployed ["order-ui"], apps {"fulfillment":"a","web-ui":"b"}',
      'c deployed ["api-srv"], apps {"fulfillment":"c","web-ui":"c"}',
      'd deployed ["order-ui","reviews"], apps {"fulfillment":"c","web-ui":"d"}',
      'Deployments: 7',
      ...Object.entries(ANSWERS).map(
        ([version, answer]) => `http://${version}.order.localhost:${previewPort} -> ${answer}`,
      ),
      ...released('c', 1),
      ...released('b', 2),
      ...released('d', 3),
      'Deprecated a, b and c',
      'Deployments: 4',
      `http://a.order.localhost:${previewPort} -> This version is deprecated.`,
    ]);
    expect(code).toBe(0);

    const { status } = await stack.kube.get(systems, { namespace: 'default', name: 'order' });
    expect(status.components.map(({ name, version }) => `${name}[${version}]`)).toEqual([
      'api-srv[c]',
      'order-ui[d]',
      'reviews[d]',
      'worker[a]',
    ]);
    expect([status.latestVersion, status.releases.map(({ version }) => version)]).toEqual(['d', ['d', 'b', 'c']]);
    const [worker] = await stack.kube.list(pods, {
      namespace: 'default',
      labelSelector: `${SYSTEM_LABEL.component}=worker`,
    });
    expect(worker.status.containerStatuses[0].restartCount).toBe(0);
    expect(Date.parse(worker.metadata.creationTimestamp)).toBeLessThanOrEqual(Date.parse(status.components[0].since));
  });

  test('no request fails or mixes versions across a deploy, a release, a rollback and a deprecation', async ({
    system,
  }) => {
    const answers = await changeUnderLoad(system, { connections: 2, pauseMs: 40 });
    expect(Object.keys(answers).sort()).toEqual(['b', 'c', 'd'].map((version) => `200 ${version} ${ANSWERS[version]}`));
  });

  test('a deprecated version ends its requests, their calls included, before its pods go', async ({ system }) => {
    await system.create({ drainTimeout: '10m' });
    const { url } = await system.deploy('a', oneApp({ ui: system.echo('ui'), api: system.echo('api') }));
    const held = ask(`${url}/call/api/held`);
    await system.box.noted('ui GET /call/api/held');
    await system.editVersion('a', { deprecated: true });
    await system.reason('Draining');
    expect((await ask(url)).status).toBe(410);
    expect(await system.deployments()).toHaveLength(2);
    system.box.open('go');
    expect(JSON.parse((await held).json().inner).build).toBe('api');
    await system.version('a', 'Deprecated');
    expect(await system.deployments()).toEqual([]);
  });

  test('nothing is pruned while a gateway is behind, even without its Lease, and a dead one is forgotten', async ({
    system,
  }) => {
    const { metadata } = await system.create({ drainTimeout: '0s' });
    await system.deploy('a', oneApp({ ui: idle() }));
    let isDead = false;
    const cutOff = await serve((request, response) => {
      const isOurs = request.url.includes(metadata.uid);
      if (isOurs && isDead) response.destroy();
      else response.end(JSON.stringify({ revision: isOurs ? 1 : 1e9, busy: [] }));
    });
    const at = { namespace: GATEWAY_ACCOUNT.namespace, name: 'cut-off' };
    await system.kube.create(leases, {
      metadata: {
        ...at,
        labels: { [SYSTEM_LABEL.gateway]: 'true' },
        annotations: { [SYSTEM_ANNOTATION.address]: `http://127.0.0.1:${cutOff.port}` },
      },
      spec: { holderIdentity: 'cut-off', leaseDurationSeconds: 15, renewTime: '2020-01-01T00:00:00.000000Z' },
    });
    await system.editVersion('a', { deprecated: true });
    expect((await system.reason('WaitingForGateways')).message).toContain('cut-off has older routes');
    expect(await system.deployments()).toHaveLength(1);
    isDead = true;
    await system.version('a', 'Deprecated').finally(cutOff.close);
    expect(await system.deployments()).toEqual([]);
    expect(await system.kube.get(leases, at)).toBeUndefined();
  });

  test('of Systems that race for a host one gets it, and another once it is free', async ({ stack, system }) => {
    const rivals = [system, new SystemBox(await Sandbox.create(stack))];
    await Promise.all(rivals.map((one) => one.create({ host: 'shop.example.com' })));
    const results = await Promise.all(rivals.map((one) => one.version(undefined, 'SystemReady', 'HostConflict')));
    expect(results.map(({ host }) => host).sort()).toEqual(['shop.example.com', undefined]);
    const [winner, loser] = results[0].host ? rivals : rivals.toReversed();
    expect((await loser.reason('HostConflict')).message).toMatch(
      /^spec.host: shop.example.com is taken by a System in another namespace/,
    );
    await winner.edit({ host: null });
    await until('the host to pass on', async () => (await loser.get()).status.host === 'shop.example.com');
    await winner.edit({ host: 'b.shop.example.com' });
    expect((await winner.reason('HostConflict')).host).toBeUndefined();
  });

  test('the gateway may read no Secret and change no workload', async ({ stack }) => {
    const as = `--as=system:serviceaccount:${GATEWAY_ACCOUNT.namespace}:${GATEWAY_ACCOUNT.name}`;
    const { stdout } = await stack.kubectl(['auth', 'can-i', '--list', '-n', 'default', as]);
    const rights = stdout.split('\n').filter((line) => /^[a-z]/.test(line) && !line.startsWith('selfsubject'));
    expect(rights.map((line) => line.replace(/\s+(\[\]\s+)*/g, ' ').trim()).sort()).toEqual([
      // Every user of the cluster may read these.
      'blueprintoffers.windlass.dev [get list watch]',
      'pods [list watch]',
      'systemdeployments.windlass.dev [list watch]',
      'systems.windlass.dev [list watch]',
    ]);
  });
}
