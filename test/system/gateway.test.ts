// The gateway's listeners over real sockets, with its watches played by the test.
import { once } from 'node:events';
import { request } from 'node:http';
import { pino } from 'pino';
import { Registry } from 'prom-client';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { internalUrl, SYSTEM_LABEL, tokenDigest } from '../../api/gateway.js';
import { Listener } from '../../gateway/listener.js';
import { Router } from '../../gateway/router.js';
import { digestOf, usesOf } from '../../plan/system/components.js';
import { until } from '../support/until.js';
import { ask, serve } from './http.js';
import { systemObject, versionObject } from './manifests.js';

const STATES = { a: 'Ready', 'b.1': 'Ready', old: 'Deprecated', leaving: 'Draining', coming: 'Deploying' };
const CONTEXT = 'windlass-system=shop/order,windlass-version=a,windlass-app=web';

const router = new Router(pino({ level: 'silent' }));
const listeners = ['public', 'preview', 'internal'].map((side) => new Listener(router.handler(side)));
const versions = Object.keys(STATES).map((version) => {
  const components = { ui: { image: version }, api: { image: version }, hidden: { image: version } };
  const http = [{ component: 'ui' }, { pathPrefix: '/api/', component: 'api' }];
  return versionObject(version, {
    web: { components, adapters: { http } },
    back: { components: { other: { image: 'other' } } },
  });
});
let system, backend, outside, preview, inside;
/** What the pods do besides echoing, by path. */
const handlers = {};

function publish(spec = {}, status = {}) {
  const records = versions.map((one) => ({
    version: one.spec.version,
    uid: one.metadata.uid,
    state: STATES[one.spec.version],
    digest: digestOf(one),
  }));
  const routes = { revision: 1 };
  const next = systemObject(spec, {
    host: 'order.test',
    release: 'a',
    versions: records,
    tokenDigests: [tokenDigest('token')],
    routes,
    ...status,
  });
  router.table.setSystem(system, (system = next));
}

function podOf({ deployment }, port: number, { ready = 'True', ...metadata } = {}) {
  return {
    metadata: {
      namespace: 'shop',
      uid: `${deployment} ${port}`,
      labels: { [SYSTEM_LABEL.deployment]: deployment },
      ...metadata,
    },
    spec: { containers: [{ ports: [{ name: 'http', containerPort: port }] }] },
    status: { podIP: '127.0.0.1', conditions: [{ status: ready }] },
  };
}

const servers = [];
beforeAll(async () => {
  for (const version of versions) {
    router.table.setVersion(undefined, version);
    for (const use of usesOf(version).filter(({ app }) => app === 'web')) {
      const pod = `${use.name}[${version.spec.version}]`;
      const echo = async (got, response) =>
        response.end(JSON.stringify({ pod, url: got.url, headers: got.headers, body: (await got.toArray()).join('') }));
      servers.push(await serve((got, response) => (handlers[got.url] ?? echo)(got, response)));
      router.backends.setPod(undefined, podOf(use, servers.at(-1).port));
    }
  }
  [backend] = servers;
  const ports = await Promise.all(listeners.map((listener) => listener.listen('127.0.0.1', 0)));
  [outside, preview] = ports.map((port) => `order.test:${port}`);
  inside = internalUrl(`http://gateway:${ports[2]}`, { namespace: 'shop', name: 'order' }, 'token');
  expect((await ask(`http://${outside}`)).status).toBe(503);
  router.phase = 'serving';
  publish();
});
afterAll(async () => {
  await Promise.all(listeners.map((listener) => listener.close(0)));
  for (const part of [router, ...servers]) part.close();
});

const who = async (url, options?) =>
  ask(url, options).then((answer) => (answer.status === 200 ? answer.json().pod : answer.status));
const header = (version) => ({ headers: { 'windlass-version': version } });
const busy = () => router.table.progress('system').busy;

test('the version comes from the host, else the query, else the header, else the release', async () => {
  expect(await who(`http://A.${preview}/?windlass-version=b.1`, header('b.1'))).toBe('ui[a]');
  expect(await who(`http://b-1.${preview}`)).toBe('ui[b.1]');
  expect(await who(`http://${preview}/?windlass-version=b.1`, header('a'))).toBe('ui[b.1]');
  expect(await who(`http://${preview}`, header('b.1'))).toBe('ui[b.1]');
  expect(await who(`http://${preview}`)).toBe('ui[a]');
  expect((await ask(`http://${preview}/?x=%20+&windlass-version=a&y`)).json().url).toBe('/?x=%20+&y');
});

test('there is never a silent fallback', async () => {
  for (const [version, status] of Object.entries({
    nope: 404,
    '': 404,
    constructor: 404,
    old: 410,
    leaving: 410,
    coming: 503,
  })) {
    const ways = [
      who(`http://${version}.${preview}`),
      who(`http://${preview}/?windlass-version=${version}`),
      who(`http://${preview}`, header(version)),
    ];
    expect(await Promise.all(ways), version).toEqual([status, status, status]);
  }
  expect(await who(`http://x.a.${outside}`)).toBe(404);
});

test('unreleased versions answer in public only with exposeVersions, and without a release nothing does', async () => {
  onTestFinished(() => publish());
  const all = () => Promise.all(['', 'a.', 'b-1.', 'coming.', 'old.'].map((label) => who(`http://${label}${outside}`)));
  expect([await all(), await who(`http://${outside}`, header('b.1'))]).toEqual([
    ['ui[a]', 'ui[a]', 404, 404, 410],
    404,
  ]);
  publish({ exposeVersions: true });
  expect(await all()).toEqual(['ui[a]', 'ui[a]', 'ui[b.1]', 503, 410]);
  expect((await ask(`http://${outside}`)).headers.vary).toBe('windlass-version');
  publish({}, { release: undefined });
  expect(await all()).toEqual([404, 404, 404, 404, 410]);
});

test('the longest prefix wins, by whole segments, and an unrouted component is out of reach', async () => {
  const paths = [
    '/api',
    '/api/x',
    '/apix',
    '/api/../x',
    '/x/%2e%2E/api/y',
    '/hidden',
    '//api',
    new URL(inside).pathname + '/hidden',
  ];
  const pods = await Promise.all(paths.map((path) => who(`http://${outside}${path}`)));
  expect(pods.map((pod) => pod.slice(0, -3))).toEqual(['api', 'api', 'ui', 'ui', 'api', 'ui', 'ui', 'ui']);
});

test("an outside caller's context is replaced, and the rest of its baggage is kept", async () => {
  const baggage = 'windlass-version=b.1, Windlass-App = back;p=1,windlass%2Dsystem=x/y,user=7;p';
  const { headers } = (
    await ask(`http://${outside}`, {
      headers: { baggage, connection: 'baggage, x-hop', 'x-hop': '1', 'windlass-cron-id': 'x' },
    })
  ).json();
  expect([headers.baggage, headers['x-hop'] ?? headers['windlass-cron-id'], headers['x-forwarded-for']]).toEqual([
    `${CONTEXT},user=7;p`,
    undefined,
    '127.0.0.1',
  ]);
});

test("a call stays in its caller's version and app, and needs the System's credential", async () => {
  const from = (change = ['', '']) => ({ headers: { baggage: CONTEXT.replace(...change) } });
  expect((await ask(`${inside}/hidden/x/y?z`, from(['/', '%2F']))).json()).toMatchObject({
    pod: 'hidden[a]',
    url: '/x/y?z',
    headers: { baggage: CONTEXT },
  });
  const inVersion = (version) => who(`${inside}/api`, from(['version=a', `version=${version}`]));
  expect(await Promise.all(['b.1', 'leaving', 'old', 'nope'].map(inVersion))).toEqual([
    'api[b.1]',
    'api[leaving]',
    410,
    404,
  ]);
  expect(await who(`${inside}/other`, from())).toBe(404);
  expect(await who(`${inside}/api`, from(['shop', 'another']))).toBe(403);
  expect(await who(`${inside}x/api`, from())).toBe(401);
  const bare = `${inside.replace(/token$/, '')}/api`;
  const { pod, headers } = (await ask(bare, { headers: { ...from().headers, 'windlass-token': 'token' } })).json();
  expect([pod, headers['windlass-token'], await who(bare, from())]).toEqual(['api[a]', undefined, 401]);
  expect(await ask(`${inside}/api`)).toMatchObject({
    status: 400,
    text: expect.stringContaining('Forward the baggage header'),
  });
});

test('bodies stream both ways, and count as under way until they end', async () => {
  handlers['/stream'] = (got, response) => got.pipe(response);
  const sent = request({
    host: '127.0.0.1',
    port: outside.split(':')[1],
    method: 'POST',
    path: '/stream',
    headers: { host: outside },
  });
  sent.write('one');
  const [answer] = await once(sent, 'response');
  expect([String((await once(answer, 'data'))[0]), busy()]).toEqual(['one', ['a']]);
  sent.end('two');
  expect((await answer.toArray()).join('')).toBe('two');
  await until('the version to be idle', () => busy().length === 0);
});

test('a large answer arrives whole with its cookies, a caller that leaves ends it, and idle connections are closed', async () => {
  handlers['/large'] = (_, response) =>
    response.writeHead(200, { 'set-cookie': ['a=1', 'b=2'] }).end('x'.repeat(2 ** 23));
  const { text, headers } = await ask(`http://${outside}/large`);
  expect([text.length, headers['set-cookie']]).toEqual([2 ** 23, ['a=1', 'b=2']]);

  const leaving = new AbortController();
  const ended = new Promise(
    (resolve) => (handlers['/endless'] = (_, response) => (response.on('close', resolve), leaving.abort())),
  );
  await expect(ask(`http://${outside}/endless`, { signal: leaving.signal })).rejects.toThrow(/abort/);
  await ended;

  expect(await who(`http://${outside}`)).toBe('ui[a]');
  await until(
    'no connection',
    () => new Promise((resolve) => backend.server.getConnections((_, open) => resolve(open === 0))),
    4000,
  );
  expect(await who(`http://${outside}`)).toBe('ui[a]');
});

test('answers are counted by listener and status', async () => {
  const registry = new Registry();
  router.counts.register(registry);
  const gone = async () => Number(/listener="preview",code="410"\} (\d+)/.exec(await registry.metrics())?.[1] ?? 0);
  const before = await gone();
  await ask(`http://old.${preview}`);
  await until('the count', async () => (await gone()) === before + 1);
});

test('an answer that breaks off does not pass for a whole one', async () => {
  handlers['/broken'] = (_, response) => response.write('half', () => response.destroy());
  await expect(ask(`http://${outside}/broken`)).rejects.toThrow(/aborted|hang up/);
});

test('WebSockets are passed on with their context, and refused like any request', async () => {
  new WebSocketServer({ server: backend.server }).on('connection', (peer, { headers }) =>
    peer.on('message', (text) => peer.send(`${text} ${headers.baggage}`)),
  );
  const open = (host) => new WebSocket(`ws://127.0.0.1:${outside.split(':')[1]}/`, { headers: { host } });
  const socket = open(outside);
  await once(socket, 'open');
  socket.send('hello');
  expect([String((await once(socket, 'message'))[0]), busy()]).toEqual([`hello ${CONTEXT}`, ['a']]);
  socket.terminate();
  await until('the version to be idle', () => busy().length === 0);
  await expect(once(open(`old.${outside}`), 'open')).rejects.toThrow('410');
});

test('an offer of h2c is declined, and a body that the library would misframe is refused', async () => {
  const headers = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' };
  const echoed = (await ask(`http://${outside}/api`, { method: 'POST', body: 'text', headers })).json();
  expect([echoed.body, echoed.headers.upgrade]).toEqual(['text', undefined]);
  expect(
    await who(`http://${outside}`, { method: 'DELETE', body: 'x', headers: { 'transfer-encoding': 'chunked' } }),
  ).toBe(411);
});

test('only ready pods get requests, a dead one is passed over, and a request waits for a first one', async () => {
  const use = usesOf(versions[0]).find(({ name }) => name === 'other');
  const named = async (pod) =>
    servers[servers.push(await serve((_, response) => response.end(JSON.stringify({ pod })))) - 1].port;
  const call = () => who(`${inside}/other`, { headers: { baggage: CONTEXT.replace('web', 'back') } });
  router.backends.setPod(undefined, podOf(use, await named('unready'), { ready: 'False' }));
  router.backends.setPod(undefined, podOf(use, await named('deleted'), { deletionTimestamp: 'now' }));
  const early = call();
  await until('the request to wait', () => busy().length > 0);
  const dying = await serve((got) => got.socket.destroy());
  onTestFinished(dying.close);
  for (const port of [await named('one'), dying.port, await named('two')])
    router.backends.setPod(undefined, podOf(use, port));
  const answers = [await early];
  for (let count = 0; count < 6; count++) answers.push(await call());
  expect([...new Set(answers)].sort()).toEqual(['one', 'two']);
});

test('it owns to a revision only once it has the spec of each version that is being published', async () => {
  onTestFinished(() => publish());
  const late = versionObject('late', { web: { components: { ui: { image: 'late' } } } });
  publish(
    {},
    { routes: { revision: 2 }, versions: [{ version: 'late', uid: late.metadata.uid, state: 'Publishing' }] },
  );
  expect(router.table.progress('system').revision).toBe(0);
  const asked = ask(`${new URL(inside).origin}/progress/system?revision=2`);
  await until('the question', () => router.table.listenerCount('change') > 0);
  router.table.setVersion(undefined, late);
  expect((await asked).json()).toEqual({ revision: 2, busy: [] });
});
