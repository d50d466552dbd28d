import { expect } from 'vitest';
import { apps as appKind } from '../../../api/app.js';
import { secrets } from '../../../api/objects.js';
import { until } from '../../support/until.js';
import { AppBox, puppet } from '../app-box.js';
import { appTest as test } from '../fixture.js';

const target = puppet({
  apply: `await this.note(this.spec.version ?? 'first');
    await this.config('links', { all: this.links.map(({ from, data }) => from.name + '=' + data).join() })`,
  accept: `if (argument.data === 'bad') throw new Error('that will not do')`,
  serve: `return [argument, this.caller.namespace, (await this.get('v1', 'ConfigMap', 'links')).metadata.namespace]`,
});
const consumer = (data) =>
  puppet({ data, apply: `if (this.spec.data) await this.link({ name: 'hub' }, this.spec.data)` });

test("a link replaces its own consumer's contribution only, and waits its turn behind an update", async ({ apps }) => {
  await Promise.all([
    apps.install('hub', target),
    apps.install('app', consumer('a')),
    apps.install('app2', consumer('b')),
  ]);
  expect(await apps.config('links')).toEqual({ all: 'app=a,app2=b' });

  const release = apps.hold('second');
  await apps.edit('hub', { version: 'second' });
  await apps.noted('second');
  await apps.edit('app', { data: 'c' });
  await apps.reason('app', 'WaitingForLink');
  release();
  await apps.reason('app', 'Running');
  expect([await apps.config('links'), apps.overlap]).toEqual([{ all: 'app=c,app2=b' }, 1]);

  await apps.edit('app2', { data: 'bad' });
  expect((await apps.reason('app2', 'UpdateFailed')).message).toMatch(
    /refuses the link: that will not do.*rolled back/,
  );
  await apps.edit('app', { data: '$unset' });
  await until('one link', async () => (await apps.config('links')).all === 'app2=b');

  await apps.delete('hub');
  await apps.reason('hub', 'StillLinked');
  await apps.remove('app2');
  await apps.gone('hub');
});

test('a target never sees the link of an update that fails, and Apps that wait for each other are told so', async ({
  apps,
}) => {
  await apps.add('app', consumer('good'));
  expect((await apps.reason('app', 'WaitingForDependencies')).message).toMatch(/There is no App .*hub/);
  await apps.add('hub', puppet({ apply: `await this.link({ name: 'app' }, 'back')` }), { onFailure: 'Keep' });
  const said = async () => JSON.stringify((await apps.box.list(appKind)).map(({ status }) => status.failure));
  await until('the cycle to be named', async () => (await said()).includes('wait for each other'));
  await apps.edit('hub', target);
  await apps.reason('hub', 'Running');
  await apps.annotate('app', { 'windlass.dev/retry': 'now' });
  await apps.reason('app', 'Running');

  const release = apps.hold('linked');
  await apps.edit('app', {
    apply: `await this.link({ name: 'hub' }, 'new'); await this.note('linked'); throw new Refusal('no')`,
  });
  await apps.noted('linked');
  await apps.edit('hub', { version: 'second' });
  await apps.reason('hub', 'Running');
  release();
  await apps.reason('app', 'UpdateFailed');
  expect(await apps.config('links')).toEqual({ all: 'app=good' });
  expect(await apps.box.names(secrets)).toHaveLength(1);
});

test('another namespace finds and calls an App only once that has opted in, and the call runs as it', async ({
  apps,
  site,
}) => {
  const other = await AppBox.create(site.stack);
  const labels = { 'system.codezero.io/interface-hub': 'true' };
  await apps.install('hub', target, {}, { labels });
  const apply = `const hub = { namespace: '${apps.namespace}', name: 'hub' };
    const tried = (method) => this.call(hub, method, 'hello').catch((error) => error.message);
    const found = await this.findApps({ interface: 'hub', namespace: hub.namespace });
    await this.config('seen', { seen: JSON.stringify([found, await tried('serve'), await tried('claim')]) });
    if (found.length > 0) await this.link(hub, 'far')`;
  const seen = async () => JSON.parse((await other.config('seen')).seen);
  await other.install('caller', puppet({ apply }));
  expect((await seen()).slice(0, 2)).toEqual([[], expect.stringContaining('allowCallsFrom')]);

  await apps.edit('hub', {}, { allowCallsFrom: [other.namespace] });
  await apps.reason('hub', 'Running');
  await other.annotate('caller', { 'system.codezero.io/update-signal': 'true' });
  await other.status('caller', 'linked', ({ reason, links }) => reason === 'Running' && links.length > 0);
  expect(await seen()).toEqual([
    [{ namespace: apps.namespace, name: 'hub', interfaces: ['hub'], ready: true }],
    ['hello', other.namespace, apps.namespace],
    expect.stringContaining('declares no method claim'),
  ]);
  expect(await apps.config('links')).toEqual({ all: 'caller=far' });

  await apps.edit('hub', {}, { allowCallsFrom: [] });
  await until('the link to go', async () => (await apps.config('links')).all === '');
  other.close();
});

test("a secret that crosses to another App, in a result or a link, stays out of that one's status", async ({
  apps,
}) => {
  const password = `await this.generatedSecret('password', { alphabet: 'ab/:' })`;
  const hub = puppet({
    apply: `${password}; for (const { data } of this.links) this.warn('linked by ' + data.login)`,
    serve: `return { login: ${password} }`,
  });
  const app = puppet({
    apply: `const { login } = await this.call({ name: 'hub' }, 'serve');
      this.warn(['got', login, btoa(login), encodeURIComponent(login)].join(' '));
      await this.link({ name: 'hub' }, { login: 'user:' + ${password} })`,
  });
  await apps.install('hub', hub);
  expect((await apps.install('app', app)).warnings).toEqual(['got [redacted] [redacted] [redacted]']);
  expect((await apps.reason('hub', 'Running')).warnings).toEqual(['linked by user:[redacted]']);
});
