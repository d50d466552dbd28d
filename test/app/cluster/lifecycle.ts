import { join } from 'node:path';
import { pino } from 'pino';
import { expect } from 'vitest';
import { saveAnswers } from '../../../apps/answers.js';
import { runDirect } from '../../../workers/direct.js';
import { inquire } from '../../../apps/inquire.js';
import { apps as appKind } from '../../../api/app.js';
import { configMaps, secrets } from '../../../api/objects.js';
import { cli, file } from '../../support/cli.js';
import { until } from '../../support/until.js';
import { claims, puppet } from '../app-box.js';
import { PUPPET, appTest as test } from '../fixture.js';

const noting = (more = {}) =>
  puppet({
    apply: `await this.note(argument + ' ' + this.serviceName); await this.config(this.serviceName)`,
    remove: `await this.note('remove ' + this.serviceName)`,
    ...more,
  });

test('services run in order, once each, and are removed in reverse', async ({ apps }) => {
  const flaky = `await this.note('create app'); if (!(await this.get('v1', 'ConfigMap', 'app'))) { await this.config('app'); throw Error('once') }`;
  await apps.install('app', noting({ services: [{ db: noting() }, { cache: noting() }], apply: flaky }));
  expect(apps.notes.splice(0)).toEqual(['create db', 'create cache', 'create app', 'create app']);

  await apps.edit('app', noting({ services: [{ db: noting() }, { queue: noting() }] }));
  await apps.reason('app', 'Running');
  expect(apps.notes.splice(0)).toEqual(['update db', 'create queue', 'update app', 'remove cache']);
  expect(await apps.box.names(configMaps)).toEqual(['app', 'db', 'kube-root-ca.crt', 'queue']);

  await apps.remove('app');
  expect([apps.notes, await apps.objects()]).toEqual([['remove app', 'remove queue', 'remove db'], []]);
});

test('plan, apply, status and delete know an App by its provisioners', async ({ apps }) => {
  const { box } = apps;
  const save = (services) => file(box, 'app.yaml', apps.manifest('app', noting({ services })));
  const plan = async (services) => {
    const { stdout } = await cli(box, `plan -o json -f ${save(services)}`).result();
    return JSON.parse(stdout).steps.map(({ order, action, what }) => `${order} ${action} ${what}`);
  };
  expect(await plan([{ db: noting() }])).toEqual(['1 run db', '2 run app']);
  expect((await cli(box, 'apply -f app.yaml').result()).code).toBe(0);
  expect(apps.notes).toEqual(['create db', 'create app']);
  const [planned, status] = await Promise.all([plan([]), cli(box, 'status app/app').result()]);
  expect(planned).toEqual(['1 run app', '2 remove db']);
  expect(status.stdout).toMatch(/db +Installed[^]*configmap\/db[^]*app \(after db\) +Installed/);
  expect((await cli(box, 'delete -f app.yaml').result()).code).toBe(0);
  expect(await apps.objects()).toEqual([]);
});

test('an update prunes all but volumes, and what is deleted or edited is put back', async ({ apps }) => {
  const keep = `await this.config('kept', { size: 'small' }); this.warn('mind the gap');`;
  const secret = (keys) =>
    `await this.apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'keys' }, stringData: ${JSON.stringify(keys)} })`;
  const ingress = `await this.apply({ apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: { name: 'old' },
    spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } } });`;
  await apps.install(
    'app',
    puppet({ apply: `${keep} ${ingress} await this.claim('data'); ${secret({ a: '1', b: '2' })}` }),
  );
  await apps.edit('app', { apply: keep + secret({ a: '1' }) });
  const { inventory, warnings } = await apps.reason('app', 'Running');
  expect([inventory.map(({ name }) => name), warnings]).toEqual([['kept', 'data', 'keys'], ['mind the gap']]);
  expect(await apps.box.list(appKind.keeps.at(-1))).toEqual([]);
  expect(await apps.box.names(claims)).toEqual(['data']);

  expect([await apps.secret('keys', 'a'), await apps.secret('keys', 'b')]).toEqual(['1', undefined]);

  const isBack = async () => (await apps.config('kept'))?.size === 'small';
  await apps.kube.merge(configMaps, apps.box.at('kept'), { data: { size: 'large' } });
  await until('the edit to be undone', isBack);
  await apps.kube.delete(configMaps, apps.box.at('kept'));
  await until('it to be made again', isBack);
});

test('nothing runs for an App that is suspended or ignored, or that the original left running', async ({ apps }) => {
  await apps.add('ignored', 'ignore');
  await apps.add('held', noting(), {}, { annotations: { 'windlass.dev/suspend': 'true' } });
  const direct = { 'windlass.dev/direct': 'true' };
  const { metadata } = await apps.add(
    'old',
    noting(),
    {},
    { annotations: direct, finalizers: appKind.inheritedFinalizers },
  );
  await apps.kube.merge(appKind, metadata, { status: { phase: 'Running' } }, 'status');
  const ownerReferences = [{ apiVersion: appKind.apiVersion, kind: 'App', name: 'old', uid: metadata.uid }];
  const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  await apps.kube.create(claims, { metadata: { ...apps.box.at('data'), ownerReferences }, spec });
  await apps.kube.create(configMaps, { metadata: { ...apps.box.at('old'), ownerReferences } });
  await apps.annotate('old', { 'windlass.dev/direct': null });
  await Promise.all([
    apps.reason('ignored', 'Unmanaged'),
    apps.reason('held', 'Suspended'),
    apps.says('old', /Taken over/),
  ]);
  expect(apps.notes).toEqual([]);

  await apps.edit('old', { edited: true });
  await apps.says('old', /Installed by/);
  await Promise.all(['ignored', 'held', 'old'].map((name) => apps.remove(name)));
  expect([apps.notes, await apps.objects()]).toEqual([['update old', 'remove old'], ['PersistentVolumeClaim/data']]);
  expect((await apps.box.list(claims))[0].metadata.ownerReferences).toBeUndefined();
});

test('inquire gathers answers, and the direct manager carries them out with no workflow', async ({ apps, site }) => {
  const { kube } = apps;
  const settings = { provisionerFolders: [PUPPET], provisionerCache: join(site.stack.dir, 'provisioners') };
  const provisioner = puppet({
    inquire: `this.spec.size = await this.ask({ name: 'size', type: 'number', required: true });
      this.secrets.token = await this.ask({ name: 'token', type: 'password' })`,
    apply: `await this.config('made', { all: this.spec.size + this.secrets.token })`,
  });
  const given = apps.manifest('app', provisioner, {}, { annotations: { 'windlass.dev/direct': 'true' } });
  const ask = (more) => inquire({ kube, settings, action: 'create', app: given, secrets: {}, answers: {}, ...more });
  await expect(ask({})).rejects.toMatchObject({
    reason: 'ValidationFailed',
    message: expect.stringContaining('size is required'),
  });
  const typed = ['many', '3'];
  const inquiry = await ask({ answers: { token: 'abcd', typo: 'x' }, prompt: async () => typed.shift() });
  expect(inquiry).toMatchObject({ secrets: { token: 'abcd' }, unusedAnswers: ['typo'] });

  const own = { ...given, spec: { answersSecret: 'mine' } };
  expect(await saveAnswers(kube, own, {})).toBe('mine');
  await expect(saveAnswers(kube, own, { token: 'abcd' })).rejects.toThrow('your own Secret mine. Set token there');

  const run = () => runDirect({ kube, settings, log: pino({ enabled: false }), app: apps.box.at('app') });
  const { app } = inquiry;
  await kube.create(appKind, {
    ...app,
    spec: { ...app.spec, answersSecret: await saveAnswers(kube, app, inquiry.secrets) },
  });
  expect(await run()).toMatchObject({ failed: false, reason: 'Running' });
  const answersSecret = await saveAnswers(kube, await apps.get('app'), { token: 'efgh' });
  await apps.edit('app', {}, { answersSecret });
  await run();
  expect([await apps.config('made'), await apps.box.names(secrets)]).toEqual([{ all: '3efgh' }, [answersSecret]]);
  await apps.delete('app');
  await run();
  expect([await apps.get('app'), await apps.objects()]).toEqual([undefined, []]);
  await expect(apps.workflow('app').describe()).rejects.toThrow(/not found/);
});
