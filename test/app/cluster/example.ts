import { expect } from 'vitest';
import { pods } from '../../../api/objects.js';
import { ROOT, windlass } from '../../support/command.js';
import { until } from '../../support/until.js';
import { claims, puppet } from '../app-box.js';
import { appTest as test } from '../fixture.js';

test('the example from a registry is installed, reconfigured, linked, removed and reinstalled', async ({
  apps,
  site,
}) => {
  const publish = (version) => site.registry.publish({ version }, {}, `${ROOT}examples/provisioner`);
  const read = async (name) => {
    const serving = ({ metadata }) => metadata.labels.noticeboard === name && !metadata.deletionTimestamp;
    const pod = (await apps.box.list(pods)).find(serving);
    return fetch(`http://${pod.status.podIP}:8080`).then((response) => response.text(), String);
  };
  const data = async () => [
    (await apps.kube.get(claims, apps.box.at('hall'))).metadata.uid,
    await apps.secret('hall', 'ADMIN_PASSWORD'),
  ];
  const board = { package: '@example/noticeboard@^1' };

  await publish('1.0.0');
  const installed = await apps.install('hall', { ...board, title: 'Hall' });
  expect(installed).toMatchObject({ phase: 'Running', message: 'Installed by @example/noticeboard@1.0.0' });
  expect(await read('hall')).toBe('Hall\n');
  expect(await apps.settled('hall')).toMatchObject({ type: 'createApp', status: { name: 'COMPLETED' } });
  const before = await data();
  expect(before[1]).toMatch(/^\w{32}$/);

  await publish('1.1.0');
  await apps.edit('hall', { title: 'Town $(PORT) hall' });
  await apps.install('club', { ...board, title: 'Club', postTo: 'hall' });
  expect((await apps.reason('hall', 'Running')).packages).toMatchObject([{ version: '1.0.0' }]);
  expect((await apps.get('club')).status.packages).toMatchObject([{ version: '1.1.0' }]);
  expect(await read('hall')).toBe(`Town $(PORT) hall\nClub is at http://club.${apps.namespace}:8080\n`);

  await apps.delete('hall');
  expect((await apps.reason('hall', 'StillLinked')).message).toContain(`${apps.namespace}/club`);
  await apps.remove('hall', { force: 'yes' });
  expect(await apps.says('club', /link to .*hall is not in effect, because that App is gone/)).toMatchObject({
    phase: 'Degraded',
    reason: 'LinkBroken',
  });
  const left = (await apps.objects()).filter((object) => /\/(windlass-app-)?hall/.test(object));
  expect(left).toEqual(['PersistentVolumeClaim/hall', 'Secret/hall-generated']);

  await apps.install('hall', { ...board, title: 'New hall' });
  expect(await data()).toEqual(before);
  await apps.reason('club', 'Running');
  expect(await read('hall')).toContain('New hall\nClub is at');

  await apps.remove('club', { 'keep-vol': false });
  await until('the notice to go', async () => (await read('hall')) === 'New hall\n');
  await apps.remove('hall', { 'keep-vol': 'no' });
  expect(await apps.objects()).toEqual([]);
});

test('a new range upgrades, and another package replaces the version that installed', async ({ apps, site }) => {
  const publish = (version) => {
    const index = `import { ProvisionerBase } from 'windlass/provisioner';
      export class Provisioner extends ProvisionerBase {
        createApply() { return fetch(this.spec.notes + '/apply-${version}') }
        removeApply() { return fetch(this.spec.notes + '/remove-${version}') } }`;
    return site.registry.publish({ name: '@example/versions', version }, { 'index.js': index });
  };
  await publish('1.0.0');
  await publish('2.0.0');
  await apps.install('app', { package: '@example/versions@1' });
  await apps.edit('app', { package: '@example/versions' });
  await apps.says('app', /Installed by .*@2.0.0/);
  await publish('3.0.0');
  await apps.edit('app', { package: '@example/versions@9' });
  expect((await apps.reason('app', 'PackageNotFound')).phase).toBe('Degraded');
  await apps.edit('app', puppet({ apply: 'await this.note(argument)', remove: `await this.note('remove')` }));
  await apps.says('app', /Installed by @test/);
  await apps.remove('app');
  expect(apps.notes).toEqual(['apply-1.0.0', 'apply-2.0.0', 'remove-2.0.0', 'create', 'remove']);
});

test('the example runs from its folder, as the docs show', async ({ apps, site: { stack } }) => {
  const env = {
    KUBECONFIG: stack.cluster.kubeconfig,
    WINDLASS_PROVISIONER_FOLDERS: `${ROOT}examples/provisioner`,
    WINDLASS_PROVISIONER_CACHE: `${stack.dir}/provisioners`,
  };
  const run = (line) => windlass(`app ${line} -n ${apps.namespace}`.split(' '), { env }).result();
  const said = (text) => ({ code: 0, output: expect.stringContaining(text) });
  expect(await run('install examples/noticeboard.yaml --direct --set title=Hall')).toMatchObject(
    said('hall is Running'),
  );
  expect(await run(`remove ${apps.namespace}/hall --direct`)).toMatchObject(said('Kept: the volume hall.'));
});
