// Where a write can wait between being decided on and leaving, and that the fence is asked after each such place.
import { once } from 'node:events';
import http from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { KubeConfig } from '@kubernetes/client-node';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { configMaps } from '../../api/objects.js';
import { EffectDue, NO_EFFECTS } from '../../controllers/effects.js';
import { Kube } from '../../platform/kube/client.js';
import { PremiseFence, StaleWriteError } from '../../platform/kube/fence.js';
import { Transport } from '../../platform/kube/transport.js';
import { until } from '../support/until.js';

const at = { namespace: 'default', name: 'one' };
const POOL_SIZE = 64;

afterEach(() => void vi.useRealTimers());

/** Moves the wall clock and no timer, which is how a process that has just woken finds things. */
const pass = (ms: number) => vi.setSystemTime(Date.now() + ms);

async function setUp() {
  const world = {
    holds: true,
    latencyMs: 0,
    connections: 0,
    requests: [] as string[],
    slow: [] as http.ServerResponse[],
  };
  const server = http.createServer((request, response) => {
    if (request.url.endsWith('/slow')) return void world.slow.push(response);
    world.requests.push(request.method);
    if (world.latencyMs) pass(world.latencyMs);
    response.end(JSON.stringify({ holds: world.holds }));
  });
  server.on('connection', () => world.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const config = new KubeConfig();
  const cluster = { name: 'test', server: `http://127.0.0.1:${server.address().port}`, skipTLSVerify: true };
  config.loadFromClusterAndUser(cluster, { name: 'test' });
  const kube = new Kube(new Transport(() => config));
  onTestFinished(() => (kube.close(), void server.close()));
  const fence = new PremiseFence(async () => {
    if (!(await kube.unqueued().get(configMaps, at)).holds) throw new StaleWriteError('overtaken');
  });
  const write = (options = {}) => kube.behind(fence).as('someone').create(configMaps, { metadata: at }, options);
  const overtake = () => ((world.holds = false), pass(15_000));
  return { world, config, kube, fence, write, overtake };
}

test('a write soon after a read costs no further request, and later ones share one', async () => {
  const { world, fence, write } = await setUp();
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  await fence.reopen();
  await write();
  expect(world.requests).toEqual(['GET', 'POST']);
  pass(3000);
  await Promise.all(Array.from({ length: 2 * POOL_SIZE }, () => write()));
  expect(world.requests.filter((method) => method === 'GET')).toHaveLength(2);
});

test('a write is held back if it is overtaken while its credentials load', async () => {
  const { world, config, fence, write, overtake } = await setUp();
  await fence.confirmBy(async () => {});
  vi.spyOn(config, 'applyToHTTPSOptions').mockImplementationOnce(async () => void (await setTimeout(0), overtake()));
  await expect(write()).rejects.toThrow(StaleWriteError);
  expect(world.requests).toEqual(['GET']);
});

test('a write is held back if it is overtaken while it waits for a connection', async () => {
  const { world, kube, fence, write, overtake } = await setUp();
  const reads = Array.from({ length: POOL_SIZE }, (_, n) => kube.get(configMaps, { namespace: `n${n}`, name: 'slow' }));
  await until('the pool to fill', () => world.slow.length === POOL_SIZE);
  await fence.confirmBy(async () => {});
  const writing = write();
  await setTimeout(0);
  overtake();
  for (const response of world.slow) response.end('{}');
  await expect(writing).rejects.toThrow(StaleWriteError);
  await Promise.all(reads);
  expect(world.requests).toEqual(['GET']);
});

test('slow requests about one namespace leave connections for the others', async () => {
  const { world, kube } = await setUp();
  const slow = { namespace: 'busy', name: 'slow' };
  const reads = Array.from({ length: POOL_SIZE }, () => kube.get(configMaps, slow));
  await until('its share to fill', () => world.slow.length >= POOL_SIZE / 2);
  await kube.get(configMaps, at);
  expect(world.slow).toHaveLength(POOL_SIZE / 2);
  for (const response of world.slow.splice(0)) response.end('{}');
  await until('the rest', () => world.slow.length === POOL_SIZE / 2);
  for (const response of world.slow) response.end('{}');
  await Promise.all(reads);
});

test('a write is held back if it is overtaken while it connects', async () => {
  const { world, fence, write, overtake } = await setUp();
  await fence.confirmBy(async () => {});
  const { createConnection } = http.Agent.prototype;
  const spy = vi.spyOn(http.Agent.prototype, 'createConnection').mockImplementationOnce((...args) => {
    return createConnection(...args).once('connect', overtake);
  });
  await expect(write().finally(() => spy.mockRestore())).rejects.toThrow(StaleWriteError);
  expect(world.requests).toEqual(['GET']);
});

test('an answer that lay unread through a pause confirms nothing', async () => {
  const { fence, write, overtake } = await setUp();
  await fence.confirmBy(async () => overtake());
  await expect(write()).rejects.toThrow(StaleWriteError);
});

test('a server that takes 6 s over every request is still written to', async () => {
  const { world, fence, write } = await setUp();
  world.latencyMs = 6000;
  await fence.reopen();
  await write();
  await write();
  expect(world.requests).toEqual(['GET', 'GET', 'POST', 'GET', 'POST']);
});

test('a write that is held back from the start costs no connection', async () => {
  const { world, kube } = await setUp();
  for (let looks = 0; looks < 3; looks++) {
    await kube.get(configMaps, at);
    await setTimeout(0);
    await expect(kube.behind(NO_EFFECTS).create(configMaps, { metadata: at })).rejects.toThrow(EffectDue);
  }
  expect(world).toMatchObject({ connections: 1, requests: ['GET', 'GET', 'GET'] });
});

test('a dry run is not held back', async () => {
  const { world, write, overtake } = await setUp();
  overtake();
  await write({ dryRun: true });
  expect(world.requests).toEqual(['POST']);
});
