import { expect } from 'vitest';
import { controllerRevisions, deployments, namespaces } from '../../api/objects.js';
import { systems } from '../../api/system.js';
import { systemDeployments } from '../../api/system-deployment.js';
import { resourcePath } from '../../platform/kube/client.js';
import { cli, file } from '../support/cli.js';
import { fillQuota } from '../support/quota.js';
import { replace, replaceAndRecover } from '../support/replace.js';
import { grant } from '../support/rights.js';
import { until } from '../support/until.js';
import { systemTest as test } from './fixture.js';
import { ask } from './http.js';
import { oneApp } from './manifests.js';
import { idle, neverReady, SystemBox } from './support.js';

const generations = async (system: SystemBox) =>
  (await system.deployments()).map(({ metadata }) => `${metadata.uid} ${metadata.generation}`);

export function versionTests() {
  test('plan, apply, status and delete take a System with its versions', async ({ system }) => {
    const { box } = system;
    const object = (kind, name, spec) => ({ apiVersion: 'windlass.dev/v1alpha1', kind, metadata: { name }, spec });
    const version = (name) =>
      object('SystemDeployment', `order-${name}`, {
        system: 'order',
        version: name,
        apps: oneApp({ ui: idle(name), api: idle() }),
      });
    const all = file(box, 'all.yaml', object('System', 'order', { release: 'b' }), version('a'), version('b'));
    const run = async (line) => {
      const { code, output } = await cli(box, line).result();
      expect(code, output).toBe(0);
      return output;
    };
    const { steps } = JSON.parse(await run(`plan -f ${all} -o json`));
    expect(steps.map(({ name, action, what }) => `${name} ${action} ${what}`)).toEqual([
      'order-a run deploy api, ui',
      'order-b run deploy ui',
      'order run release b',
      'order-b reuse api',
    ]);
    await run(`apply -f ${all}`);
    expect((await system.get()).status.release).toBe('b');
    expect(await run('status system/order')).toMatch(/b +Released/);
    await run(`delete -f ${all}`);
    expect([await system.deployments(), await system.get('a')]).toEqual([[], undefined]);
  });

  test('finalizers are put back after kubectl replace, and a failed version does not run again', async ({ system }) => {
    const { box } = system;
    const recover = async (version, given = {}) => {
      await replaceAndRecover(box, systemDeployments, box.at(`order-${version}`));
      await replaceAndRecover(box, systems, box.at('order'), given);
    };
    await system.create({ release: 'a' });
    await system.deploy('a', oneApp({ ui: idle() }));
    await system.reason('SystemReady');
    const before = await generations(system);
    await recover('a');

    await system.add('b', oneApp({ ui: neverReady() }));
    await system.editVersion('b', {}, { annotations: { 'windlass.dev/retry': 'own' } });
    await system.edit({}, { annotations: { 'windlass.dev/retry': 'all' } });
    await until('b to be held', async () => (await system.get('b')).metadata.finalizers);
    await replaceAndRecover(box, systems, box.at('order'), { annotations: { 'windlass.dev/retry': 'all' } });
    await system.edit({ timeout: '1s' });
    await system.version('b', 'DeployFailed');
    await system.edit({ timeout: '10m' });
    await replace(box, systemDeployments, box.at('order-b'));
    await replace(box, systems, box.at('order'));
    await until('its finalizer', async () => (await system.get()).metadata.finalizers);
    await system.settled();
    expect((await system.get('b')).status.phase).toBe('Failed');

    const annotations = { 'windlass.dev/suspend': 'true' };
    await system.edit({}, { annotations });
    await system.reason('Suspended');
    await recover('a', { annotations });
    expect(await generations(system)).toEqual(before);
  });

  test("no version lowers an autoscaler's count", async ({ system }) => {
    await system.create();
    await system.deploy('a', oneApp({ ui: idle() }));
    const path = resourcePath(deployments, (await system.deployments())[0].metadata, 'scale');
    const scale = {
      body: { spec: { replicas: 3 } },
      query: { fieldManager: 'autoscaler' },
      contentType: 'application/merge-patch+json',
    };
    await system.kube.transport.json({ method: 'PATCH', path, ...scale });
    await system.deploy('b', oneApp({ ui: idle('', { replicas: 2 }) }));
    await system.editVersion('b', { deprecated: true });
    await system.version('b', 'Deprecated');
    expect((await system.deployments())[0].spec.replicas).toBe(3);
  });

  test('a namespace goes with its released System, and an abandoned System takes its Deployments along', async ({
    system,
  }) => {
    const abandoned = new SystemBox(system.box, 'abandoned');
    for (const one of [system, abandoned])
      await one.create({ release: 'a' }).then(() => one.add('a', oneApp({ ui: idle() })));
    await Promise.all([system.reason('SystemReady'), abandoned.reason('SystemReady')]);
    await abandoned.edit({}, { annotations: { 'windlass.dev/abandon': 'true' } });
    await abandoned.delete();
    await abandoned.version('a', 'WaitingForSystem');
    expect(await system.deployments()).toHaveLength(1);
    await system.kube.delete(namespaces, { name: system.box.namespace });
    await Promise.all([system.gone(), system.gone('a'), abandoned.gone('a')]);
  });

  test('an author who may not create Deployments can write neither kind', async ({ system: { box } }) => {
    const rule = { apiGroups: [systems.group], resources: ['systems', 'systemdeployments'], verbs: ['create'] };
    await grant(box.kube, box.namespace, 'author', [rule]);
    const author = Object.create(box, { kube: { value: box.kube.as('author') } });
    const system = new SystemBox(author);
    await expect(system.create()).rejects.toThrow('may not create deployments');
    await expect(system.add('a', oneApp({ ui: idle() }))).rejects.toThrow('may not create deployments');
  });

  test('a version that misses its deadline is Failed, undone and not released, until a retry', async ({ system }) => {
    await system.create({ release: 'a' });
    await system.deploy('a', oneApp({ ui: idle(), api: idle() }));
    await system.reason('SystemReady');
    const [before, pods] = [await generations(system), await system.podsOf('ui')];
    const broken = { ...neverReady(), image: 'example.com/missing' };
    await system.add('b', oneApp({ ui: idle(), api: broken }));
    expect((await system.version('b', 'PodBlocked')).message).toMatch(/^api: .*ErrImagePull/);

    // Another version passes it by.
    await system.deploy('c', oneApp({ ui: idle(), api: idle() }));
    await system.edit({ release: 'b', timeout: '1s' });
    expect(await system.version('b', 'DeployFailed')).toMatchObject({
      phase: 'Failed',
      message: expect.stringMatching(/after 1s.*api: /),
    });
    expect(await system.reason('ReleaseRefused')).toMatchObject({ release: 'a', latestVersion: 'c' });
    expect([await generations(system), await system.podsOf('ui')]).toEqual([before, pods]);

    await system.edit({ timeout: '10m' });
    await system.editVersion('b', {}, { annotations: { 'windlass.dev/retry': '1' } });
    await system.version('b', 'PodBlocked');
    await system.workflow().cancel();
    await system.version('b', 'Cancelled');
    expect(await generations(system)).toEqual(before);
  });

  test('a version that waits for a quota does not run into its deadline', async ({ system }) => {
    const { box } = system;
    await system.create({ release: 'a' });
    const lift = await fillQuota(box.kube, box.at('full'), 'pods');
    await system.add('a', oneApp({ ui: idle() }));
    expect((await system.version('a', 'WaitingForCluster')).message).toContain('exceeded quota');
    const queued = Date.now();
    await until('a second to pass', async () => Date.now() > queued + 1000);
    await system.edit({ timeout: '1s' });
    await system.reason('WaitingForCluster');
    await system.edit({ timeout: '10m' });
    await lift();
    await system.reason('SystemReady');
  });

  test("a crashed component's log outlives its Deployment, and goes with the System", async ({ system }) => {
    const { box } = system;
    await system.create();
    const command = ['sh', '-c', 'echo FATAL: no database; echo closing; exit 3'];
    await system.add('a', oneApp({ ui: { ...neverReady(), command } }));
    await until('the crash', async () => /exit code 3/.test(JSON.stringify((await system.get('a')).status ?? {})));
    await system.edit({ timeout: '1s' });
    expect((await system.version('a', 'DeployFailed')).message).toMatch(/exit code 3: FATAL: no database$/);
    await until('the undo', async () => (await system.deployments()).length === 0);
    for (const name of ['system/order/a', 'systemdeployment/order-a'])
      expect((await cli(box, `logs ${name}`).result()).stdout).toBe('FATAL: no database\nclosing\n');
    expect((await cli(box, 'delete system/order').result()).code).toBe(0);
    expect(await box.names(controllerRevisions)).toEqual([]);
  });

  test('bad input is refused or Stalled with its field named, and changes nothing', async ({ system }) => {
    await system.create({ release: 'a' });
    const good = oneApp({ ui: idle() });
    await system.deploy('a', good);
    await system.reason('SystemReady');
    const before = await generations(system);
    const ui = 'spec.apps.web.components.ui';
    const cases = [
      [oneApp({ ui: idle('new') }, { http: [{ component: 'typo' }] }), 'spec.apps.web.adapters.http[0].component'],
      [
        oneApp({ ui: idle('new') }, { cron: [{ schedule: '61 * * * *', component: 'ui' }] }),
        'spec.apps.web.adapters.cron[0].schedule',
      ],
      [oneApp({ ui: idle('new', { resources: { limit: {} } }) }), `${ui}.resources.limit`],
      [oneApp({ ui: idle('new', { env: [{ name: 'A', valueFrom: {} }] }) }), `${ui}.env[0].valueFrom`],
    ];
    await Promise.all(cases.map(([apps], index) => system.add(`bad${index}`, apps)));
    for (const [index, [, field]] of cases.entries())
      expect((await system.version(`bad${index}`, 'InvalidSpec')).message).toContain(field);
    await system.add('again', oneApp({ ui: idle('new') }), { version: 'a' });
    expect((await system.version('again', 'DuplicateVersion')).message).toMatch(/^spec.version: .* in order-a/);

    const probe = { apps: { web: { components: { ui: { readinessProbe: { periodSeconds: 5 } } } } } };
    await expect(system.editVersion('a', probe)).rejects.toThrow(/spec.apps: .*cannot be changed/);
    await expect(system.editVersion('a', { version: 'z' })).rejects.toThrow(/spec.version: .*cannot be changed/);
    await expect(system.add('typo', oneApp({ ui: { ...idle(), replica: 2 } }))).rejects.toThrow(`${ui}.replica`);
    expect(await system.reason('SystemReady')).toMatchObject({ release: 'a' });
    expect(await generations(system)).toEqual(before);
  });

  test('the release is kept from deprecation and deletion until it has moved, and the highest count wins', async ({
    system,
  }) => {
    await system.add('a', oneApp({ ui: system.echo('a'), api: idle('', { replicas: 2 }) }));
    await system.version('a', 'WaitingForSystem');
    await system.create({ release: 'a' });
    await system.deploy('b', oneApp({ api: idle() }));
    await system.version('a', 'Released');
    await system.editVersion('a', { deprecated: true });
    await system.version('a', 'ReleaseProtected');
    await system.delete('a');
    const { url, message } = await system.version('a', 'ReleaseProtected');
    expect([message, (await ask(url)).status]).toEqual([expect.stringContaining('deleted'), 200]);
    expect((await system.deployments()).map(({ spec }) => spec.replicas)).toEqual([2, 1]);

    await system.release('b');
    await system.gone('a');
    expect((await ask(url)).status).toBe(404);
    expect((await system.deployments()).map(({ spec }) => spec.replicas)).toEqual([1]);
  });

  test('a System of any name puts back its Deployments, unless it is suspended, and then has no run', async ({
    system: { box },
  }) => {
    const system = new SystemBox(box, `${'x'.repeat(62)}.`.repeat(4) + 'z');
    await system.create();
    expect((await system.deploy('v1.2.0', oneApp({ ui: idle() }))).url).toContain('//v1-2-0.xxx');
    const [first] = await system.deployments();
    await system.edit({}, { annotations: { 'windlass.dev/suspend': 'true' } });
    await system.reason('Suspended');
    await system.add('later', oneApp({ ui: idle() }));
    expect((await system.version('later', 'WaitingForSystem')).message).toMatch(/which is Suspended$/);
    await system.kube.delete(deployments, first.metadata);
    await system.edit({}, { annotations: { 'windlass.dev/suspend': null } });
    const [second] = await until(
      'a new Deployment',
      async () => (await system.deployments()).length > 0 && system.deployments(),
    );
    await system.kube.merge(deployments, second.metadata, { spec: { replicas: 0 } });
    await until('its count', async () => (await system.deployments())[0].spec.replicas === 1);
    await system.version('v1.2.0', 'VersionReady');
    await system.settled();
  });
}
