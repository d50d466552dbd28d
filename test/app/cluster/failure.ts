import { expect } from 'vitest';
import { configMaps, events, secrets } from '../../../api/objects.js';
import { cli } from '../../support/cli.js';
import { puppet } from '../app-box.js';
import { appTest as test } from '../fixture.js';

const WITH_DATA = `await this.claim('data'); await this.generatedSecret('password');`;

test('an App is rolled back to an earlier spec', async ({ apps }) => {
  await apps.install('app', puppet({ apply: `await this.note('one')` }));
  await apps.edit('app', { apply: `await this.note('two')` });
  await apps.status('app', 'Running', ({ phase }) => phase === 'Running');
  expect((await cli(apps.box, 'rollback app/app').result()).code).toBe(0);
  expect(apps.notes).toEqual(['one', 'two', 'one']);
});

test('bad input names its cause and changes nothing', async ({ apps }) => {
  const apply = `await this.config('made')`;
  await apps.kube.create(configMaps, { metadata: apps.box.at('theirs') });
  const dryRun = (name, data) =>
    `await this.dryRun({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: '${name}' }, data: ${data} })`;
  const cases = {
    unknown: [undefined, 'PackageForbidden', '@provisioner/unknown is not on the allow-list'],
    absent: [{ package: '@example/absent' }, 'PackageNotFound', '404'],
    shape: [{ services: { db: {} } }, 'InvalidSpec', 'services must be a list'],
    last: [
      puppet({ services: [{ db: puppet({ apply }) }], validate: 'throw Error("no size")' }),
      'ValidationFailed',
      'createValidate failed: no size',
    ],
    eager: [puppet({ validate: apply }), 'ValidationFailed', 'Only createApply'],
    typed: [puppet({ validate: dryRun('made', '{ port: 80 }') }), 'ValidationFailed', '.data.port'],
    taken: [puppet({ validate: dryRun('theirs', '{}') }), 'ValidationFailed', 'does not belong to this App'],
  };
  await Promise.all(
    Object.entries(cases).map(async ([name, [provisioner, reason, cause]]) => {
      await apps.add(name, provisioner);
      expect(await apps.reason(name, reason)).toMatchObject({
        phase: 'Error',
        message: expect.stringContaining(cause),
      });
      expect(await apps.config('made')).toBeUndefined();
      await apps.remove(name);
    }),
  );
  expect(await apps.objects()).toEqual(['ConfigMap/theirs']);
});

test('a failed create is retried and then compensated, sparing the data that was there before', async ({ apps }) => {
  const apply = `await this.note('apply'); ${WITH_DATA} await this.claim('new'); await this.config('made'); process.exit(3)`;
  const failing = puppet({
    guard: `if (this.spec.guarded) throw new Refusal('not backed up')`,
    guarded: true,
    apply,
    remove: `await this.delete('v1', 'PersistentVolumeClaim', 'data'); await this.note('remove')`,
  });
  const own = async () => (await apps.objects()).filter((object) => !/windlass-app|^ControllerRevision/.test(object));
  await apps.add('app', failing);
  const { phase, message } = await apps.reason('app', 'InstallFailed');
  expect([phase, message]).toEqual([
    'Error',
    expect.stringMatching(/exited with code 3 \(attempt 2 of 2\).*was removed/),
  ]);
  expect([apps.notes, await own()]).toEqual([['apply', 'apply', 'remove'], []]);

  await apps.edit('app', { apply: WITH_DATA, guarded: false });
  await apps.reason('app', 'Running');
  const password = await apps.secret('app-generated', 'password');
  await apps.remove('app');
  await apps.add('app', failing, { retry: { attempts: 1 } });
  await apps.reason('app', 'InstallFailed');
  expect(await own()).toEqual(['PersistentVolumeClaim/data', 'Secret/app-generated']);
  expect(await apps.secret('app-generated', 'password')).toBe(password);
});

test('a failed update is rolled back to the earlier spec and answers, and no secret shows', async ({ apps, site }) => {
  const answers = (name, token) => apps.kube.create(secrets, { metadata: apps.box.at(name), stringData: { token } });
  const apply = `await this.config('main', { token: this.secrets.token }); ${WITH_DATA}`;
  await apps.add('app', puppet({ apply }), { answersSecret: 'one' });
  await apps.reason('app', 'WaitingForSecret');
  await Promise.all([answers('one', 'first-token'), answers('two', 'second-token')]);
  await apps.reason('app', 'Running');
  const password = await apps.secret('app-generated', 'password');

  const leak = `const text = this.secrets.token + ' ' + await this.generatedSecret('password');
    this.warn(text); this.progress(text); console.log(text); throw new Refusal(text)`;
  await apps.edit('app', { apply: `${apply} await this.config('extra'); ${leak}` }, { answersSecret: 'two' });
  const status = await apps.reason('app', 'UpdateFailed');
  expect(status).toMatchObject({
    phase: 'Degraded',
    message: expect.stringMatching(/\[redacted\] \[redacted\]. It was rolled back/),
  });
  expect([await apps.config('main'), await apps.config('extra')]).toEqual([{ token: 'first-token' }, undefined]);
  expect(await apps.secret('app-generated', 'password')).toBe(password);
  expect(await apps.settled('app')).toMatchObject({ type: 'updateApp', status: { name: 'FAILED' } });

  const history = await apps.box.historyText.call({ workflow: () => apps.workflow('app') }, 'app');
  expect(history).toContain('[redacted]');
  const { stdout } = await cli(apps.box, 'logs app/app').result();
  expect(stdout).toMatch(/^\[redacted\] \[redacted\]$[^]*^ +at /m);
  const shown = JSON.stringify([stdout, status, await apps.box.list(events), history, site.stack.processes[0].output]);
  for (const secret of ['first-token', 'second-token', password]) expect(shown).not.toContain(secret);
  await apps.remove('app');
  expect(await apps.box.names(secrets)).toEqual(['app-generated', 'one', 'two']);
});

test('a timeout says what was being waited for, and Keep undoes nothing', async ({ apps }) => {
  const apply = `const labels = { is: 'web' };
    const template = { metadata: { labels }, spec: { containers: [{ name: 'web', image: 'busybox', envFrom: [{ secretRef: { name: 'absent' } }] }] } };
    await this.waitUntilReady(await this.apply({
      apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec: { selector: { matchLabels: labels }, template } }))`;
  await apps.add('app', puppet({ apply }), { onFailure: 'Keep', retry: { attempts: 1 } });
  expect((await apps.says('app', /Waiting for Deployment web to be ready: .*absent/)).phase).toBe('Installing');
  await apps.edit('app', {}, { timeout: '3s' });
  await apps.annotate('app', { 'windlass.dev/retry': 'now' });
  expect((await apps.reason('app', 'InstallFailed')).message).toMatch(/did not finish within 3s.*Nothing was undone/);
  expect(await apps.objects()).toContain('Deployment/web');
  await apps.remove('app');
  expect(await apps.objects()).toEqual([]);
});

test('if what was being waited for has crashed, its log outlives the undo', async ({ apps }) => {
  const apply = `const labels = { is: 'web' };
    const command = ['sh', '-c', 'echo "FATAL: $0 is refused"; echo closing; exit 3', await this.generatedSecret('password')];
    const web = { name: 'web', image: 'busybox', command, readinessProbe: { exec: { command: ['false'] } } };
    const template = { metadata: { labels }, spec: { containers: [web] } };
    await this.waitUntilReady(await this.apply({
      apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec: { selector: { matchLabels: labels }, template } }))`;
  await apps.add('app', puppet({ apply }), { retry: { attempts: 1 }, timeout: '20s' });
  const { message } = await apps.reason('app', 'InstallFailed');
  expect(message).toMatch(/exit code 3: FATAL: \[redacted\] is refused.*was removed/);
  expect(await apps.objects()).not.toContain('Deployment/web');
  expect((await cli(apps.box, 'logs app/app').result()).stdout).toBe('FATAL: [redacted] is refused\nclosing\n');
});

test('a provisioner is stopped before its successor starts, and a cancelled one is compensated', async ({ apps }) => {
  apps.hold('apply');
  await apps.add(
    'app',
    puppet({ apply: `await this.config('made'); await this.note('apply')`, remove: `await this.note('remove')` }),
  );
  await apps.noted('apply');
  await apps.workflow('app').terminate();
  await apps.noted('apply', 2);
  await apps.edit('app', { edited: true });
  await apps.noted('apply', 3);
  await apps.workflow('app').cancel();
  expect((await apps.reason('app', 'Cancelled')).message).toContain('was removed');
  expect([apps.overlap, apps.notes.at(-1), await apps.config('made')]).toEqual([1, 'remove', undefined]);
  expect((await apps.settled('app')).status.name).toBe('CANCELLED');
});

test('a removal that fails is reported and retried, until the App is abandoned', async ({ apps }) => {
  await apps.install('app', puppet({ apply: `await this.config('made')`, remove: 'throw Error("still in use")' }));
  await apps.delete('app');
  expect(await apps.reason('app', 'TeardownFailed')).toMatchObject({
    phase: 'Degraded',
    message: expect.stringContaining('still in use'),
  });
  await apps.annotate('app', { 'windlass.dev/abandon': 'true' });
  await apps.gone('app');
  expect(await apps.objects()).toEqual(['ConfigMap/made']);
});
