// Notifications, against receivers on loopback, with a worker that is killed and a receiver that is down.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { secrets } from '../../api/objects.js';
import { Environment } from '../operation/environment.js';
import { awaited, planJob } from '../safe-changes/support.js';
import { MAIN } from '../support/command.js';
import { Sandbox } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { type Rig, startRig } from './rig/rig.js';

const TOKEN = 'T0-secret-path';
const urlSecret = (key) => ({ name: 'hooks', key });
const SETTINGS = {
  WINDLASS_RECEIVERS: JSON.stringify([
    { name: 'events', format: 'cloudevents', urlSecret: urlSecret('events') },
    {
      name: 'chat',
      format: 'slack',
      urlSecret: urlSecret('chat'),
      namespaces: ['shop'],
      matchLabels: { tier: 'gold' },
    },
    {
      name: 'good-news',
      format: 'cloudevents',
      urlSecret: urlSecret('good-news'),
      reasons: ['Provisioned'],
      namespaces: ['shop'],
    },
  ]),
};

let rig: Rig;
const requests = [];
/** Requests that name one of these namespaces are refused. */
const downFor = new Set<string>();
const receiver = createServer(async (request, response) => {
  const body = await json(request);
  const status = downFor.has(body.data?.namespace) ? 503 : 200;
  requests.push({ to: request.url.split('/').at(-1), type: request.headers['content-type'], body, status });
  response.writeHead(status).end();
});

const sent = (to: string, { namespace }: Sandbox) =>
  requests.filter((one) => one.to === to && JSON.stringify(one.body).includes(`${namespace}/`));
const delivered = (box: Sandbox, count: number) =>
  until(`${count} notifications`, () => {
    const events = sent('events', box).flatMap(({ status, body }) => (status === 200 ? [body] : []));
    return events.length >= count && events;
  });

beforeAll(async () => {
  [rig] = await Promise.all([startRig(), once(receiver.listen(0, '127.0.0.1'), 'listening')]);
  const urls = ['events', 'chat', 'good-news'].map((key) => [
    key,
    `http://127.0.0.1:${receiver.address().port}/${TOKEN}/${key}\n`,
  ]);
  await rig.stack.kube.create(secrets, {
    metadata: { namespace: 'windlass', name: 'hooks' },
    stringData: Object.fromEntries(urls),
  });
  await Promise.all([rig.start('worker', MAIN, SETTINGS), rig.start('watcher')]);
});

afterAll(async () => {
  receiver.close();
  await rig?.stop();
});

test.concurrent("each receiver gets what passes its filters, and a user's text stays text", async () => {
  const box = await Sandbox.create(rig.stack, 'shop');
  const summary = '<!channel> <https://evil.example|click> @here';
  await box.create('db', { plan: planJob(box, 'db', summary), approval: 'Always' }, { labels: { tier: 'gold' } });
  await box.create('cache', { plan: planJob(box, 'cache'), drift: { every: '5s' } });
  await new Environment(box).create([new Environment(box).running('api', '+api', 'exit 1')]);
  const events = await delivered(box, 3);
  expect(events.map(({ type, subject }) => `${type} ${subject}`).sort()).toEqual([
    'dev.windlass.AwaitingApproval AppDeployment shop/db',
    'dev.windlass.Drifted AppDeployment shop/cache',
    'dev.windlass.ProvisionFailed Operation shop/env',
  ]);
  expect(events[0]).toMatchObject({ specversion: '1.0', source: expect.stringMatching(/^\/windlass\//) });
  expect(sent('events', box)[0].type).toBe('application/cloudevents+json');

  await box.status('cache', 'checked again', ({ jobCounts, work }) => jobCounts.plan > 1 && !work);
  expect(['events', 'chat', 'good-news'].map((to) => sent(to, box).length)).toEqual([3, 1, 1]);
  const [{ body: message }] = sent('chat', box);
  expect(message.text).toBe('AppDeployment shop/db: AwaitingApproval');
  expect(message.blocks[0].text).toMatchObject({
    type: 'plain_text',
    text: expect.stringContaining('&lt;!channel&gt;'),
  });
  expect(JSON.stringify(message)).not.toMatch(/[<>]/);
});

test.concurrent('a receiver that is down delays no step, and gets the same ID once it is back', async () => {
  const box = await Sandbox.create(rig.stack);
  downFor.add(box.namespace);
  await box.create('db', { provision: box.job('+db', 'exit 1') });
  await box.reason('db', 'ProvisionFailed');
  await box.deleted('db');
  await until('a second try', () => sent('events', box).length > 1);
  downFor.delete(box.namespace);
  const [{ id }] = await delivered(box, 1);
  expect(new Set(sent('events', box).map(({ body }) => body.id))).toEqual(new Set([id]));
  const history = await rig.stack.temporal.workflow.getHandle(`notify/events/${id}`).fetchHistory();
  const payloads = JSON.stringify(history).replace(/"data":"([^"]*)"/g, (_, data) => atob(data));
  expect([payloads.includes(id), (payloads + rig.stack.output()).includes(TOKEN)]).toEqual([true, false]);
});

test('a worker that dies just after it has recorded a notification loses none', async () => {
  const box = await Sandbox.create(rig.stack);
  let killed;
  rig.proxy.intercept(({ url, body }) =>
    !killed && url.href.includes(box.namespace) && String(body).includes('"unsent"')
      ? { lost: true, meanwhile: () => (killed = rig.kill('worker')) }
      : undefined,
  );
  await box.create('db', { approval: 'Always' });
  const plan = await awaited(box, 'db');
  await until('the kill', () => killed && killed.then(() => true));
  expect(sent('events', box)).toEqual([]);
  await rig.start('worker', MAIN, SETTINGS);
  expect((await delivered(box, 1))[0].data.message).toContain(plan.id);
});

test('a bad list of receivers stops the worker with the field named', async () => {
  const { code, output } = await rig.stack
    .launch(['worker'], { WINDLASS_RECEIVERS: '[{ name: a, format: email }]' })
    .result();
  expect([code, output]).toEqual([1, expect.stringMatching(/receivers\.0\.format.*receivers\.0\.urlSecret/)]);
});
