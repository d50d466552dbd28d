import { expect } from 'vitest';
import { tokenSecretName } from '../../api/gateway.js';
import { events, secrets } from '../../api/objects.js';
import { scheduleSpecOf } from '../../controllers/system/calendar.js';
import { scheduleId } from '../../plan/system/cron.js';
import { Sandbox } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { systemTest as test } from './fixture.js';
import { ask } from './http.js';
import { oneApp } from './manifests.js';
import { idle, neverReady, SystemBox } from './support.js';

/** Calls the internal listener as the component behind this URL would. */
async function asComponent(url: string, app = 'web') {
  const { gateway, headers } = (await ask(url)).json();
  const baggage = headers.baggage.replace('app=web', `app=${app}`);
  const call = (path, options = {}) =>
    ask(`${gateway}/${path}`, { ...options, headers: { baggage, ...options.headers } });
  return Object.assign(call, { gateway, baggage });
}

export function adapterTests() {
  test('state has ETags, belongs to one app of one System, and outlives versions', async ({ stack, system }) => {
    const other = new SystemBox(await Sandbox.create(stack));
    const side = (stateStore) => ({ components: { side: idle() }, adapters: { stateStore } });
    const apps = (box) => ({
      ...oneApp({ ui: box.echo('ui') }, { stateStore: {} }),
      own: side({ scope: 'Version' }),
      none: side(undefined),
    });
    await Promise.all([system.create(), other.create()]);
    const [a, b, foreign] = await Promise.all([
      system.deploy('a', apps(system)),
      system.deploy('b', apps(system)),
      other.deploy('a', apps(other)),
    ]);
    const [inA, inB, outsider] = await Promise.all([a, b, foreign].map(({ url }) => asComponent(url)));
    const put = (call, body, headers = {}) => call('_state/cart/caf%C3%A9', { method: 'PUT', body, headers });
    const get = (call) => call('_state/cart/caf%C3%A9');

    const first = await put(inA, 'one', { 'if-none-match': '*', 'content-type': 'text/x-cart' });
    expect([first.status, (await put(inB, 'late', { 'if-none-match': '*' })).status]).toEqual([201, 412]);
    expect(await get(inB)).toMatchObject({
      text: 'one',
      headers: { etag: first.headers.etag, 'content-type': 'text/x-cart' },
    });
    const racing = await Promise.all(
      [inA, inB, inA, inB].map((call) => put(call, 'two', { 'if-match': first.headers.etag })),
    );
    expect(racing.map(({ status }) => status).sort()).toEqual([204, 412, 412, 412]);
    expect((await put(inA, '', { 'content-length': 2 ** 20 + 1 })).status).toBe(413);

    const [ownA, ownB, none] = await Promise.all([
      asComponent(a.url, 'own'),
      asComponent(b.url, 'own'),
      asComponent(a.url, 'none'),
    ]);
    expect((await put(ownA, 'private')).status).toBe(201);
    const statuses = await Promise.all([ownA, ownB, none, outsider].map(async (call) => (await get(call)).status));
    expect(statuses).toEqual([200, 404, 403, 404]);
    for (const path of ['_state/cart/caf%C3%A9', 'ui/'])
      expect((await outsider(path, { headers: { baggage: inA.baggage } })).status).toBe(403);

    await system.editVersion('a', { deprecated: true });
    await system.version('a', 'Deprecated');
    expect((await get(inB)).text).toBe('two');
    const remove = (headers) => inB('_state/cart/caf%C3%A9', { method: 'DELETE', headers });
    expect((await remove({ 'if-match': first.headers.etag })).status).toBe(412);
    expect([(await remove({})).status, (await get(inB)).status]).toEqual([204, 404]);
    await system.editVersion('a', { deprecated: false });
    await system.version('a', 'VersionReady');
    expect((await get(ownA)).text).toBe('private');
  });

  test('cron calls the released version, is put back when its Schedule is lost, and goes with the System', async ({
    stack,
    system,
  }) => {
    const cron = [
      { schedule: '*/2 * * * * *', component: 'worker', path: '/tick' },
      { schedule: '*/3 * * * * *', component: 'worker', path: '/missing' },
    ];
    await system.create();
    await Promise.all(
      ['a', 'b'].map((build) => system.deploy(build, oneApp({ worker: system.echo(build) }, { cron }))),
    );
    expect((await system.get()).status.schedules).toBeUndefined();
    const { schedules } = await system.release('a');
    await system.box.noted('a POST /tick');
    expect(system.box.ledger()).not.toContain('b POST /tick');

    expect((await system.box.event('CronFailed')).message).toMatch(/\/missing .* answered 404/);

    const schedule = stack.temporal.schedule.getHandle(scheduleId(system.box.at('order'), schedules[0]));
    expect((await system.release('b')).schedules).toEqual(schedules);
    await system.box.noted('b POST /tick');
    await schedule.delete();
    await until('the Schedule to be put back', () => schedule.describe().catch(() => false));

    await system.delete();
    await system.gone();
    await expect(schedule.describe()).rejects.toThrow(/not found|already completed/i);
    expect([await system.deployments(), await system.box.leftovers()]).toEqual([[], []]);
    expect((await system.version('b', 'WaitingForSystem')).url).toBeUndefined();
    await system.delete('b');
    await system.gone('b');
  });

  test.for([
    ['America/New_York', '30 2 * * *', '2060-03-13', ['03-13T07:30', '03-15T06:30']],
    ['America/New_York', '30 1 * * *', '2060-11-06', ['11-06T05:30', '11-07T05:30', '11-07T06:30', '11-08T06:30']],
    ['Europe/Paris', '30 2 * * *', '2060-03-27', ['03-27T01:30', '03-29T00:30']],
    ['Europe/Paris', '30 2 * * *', '2060-10-30', ['10-30T00:30', '10-31T01:30', '11-01T01:30']],
  ])(
    'in %s, "%s" follows the clock through its change after %s',
    async ([timeZone, schedule, from, ticks], { stack }) => {
      const handle = await stack.temporal.schedule.create({
        scheduleId: `daylight-saving-${from}`,
        spec: { ...(await scheduleSpecOf({ schedule, timeZone, field: 'cron' })), startAt: new Date(from) },
        action: { type: 'startWorkflow', workflowType: 'never', taskQueue: 'none' },
      });
      const { info } = await handle.describe().finally(() => handle.delete());
      expect(info.nextActionTimes.slice(0, ticks.length).map((time) => time.toISOString().slice(5, 16))).toEqual(ticks);
    },
  );

  test('the token is in no status, Event or history, and deleting its Secret replaces it', async ({
    stack,
    system,
  }) => {
    await system.create();
    const { url } = await system.deploy('a', oneApp({ ui: system.echo('ui') }));
    const before = await asComponent(url);
    const token = before.gateway.split('.').at(-1);
    const command = ['sh', '-c', 'echo "cannot reach $WINDLASS_GATEWAY"; exit 1'];
    await system.add('crash', oneApp({ ui: { ...neverReady(), command } }));
    await system.version('crash', 'PodBlocked');
    await system.edit({ timeout: '1s' });
    expect((await system.version('crash', 'DeployFailed')).message).toContain('cannot reach http');
    const history = await system.workflow().fetchHistory();
    const payloads = JSON.stringify(history).replace(/"data":"([^"]*)"/g, (_, data) => atob(data));
    expect(payloads).toContain('deploy');
    const told = [
      await system.get(),
      await system.deployments(),
      await system.box.list(events),
      stack.processes.map(({ output }) => output),
    ];
    expect(JSON.stringify(told) + payloads).not.toContain(token);

    await system.kube.delete(secrets, system.box.at(tokenSecretName('order')));
    await until('the old token to be refused', async () => (await before('ui/')).status === 401);
    expect((await (await asComponent(url))('ui/')).status).toBe(200);
  });
}
