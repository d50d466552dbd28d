// Histories that a real etcd cannot be made to produce on demand.
import { once } from 'node:events';
import http from 'node:http';
import { KubeConfig } from '@kubernetes/client-node';
import { expect, onTestFinished, test, vi } from 'vitest';
import { configMaps } from '../../api/objects.js';
import { Kube } from '../../platform/kube/client.js';
import { Reflector } from '../../platform/kube/reflector.js';
import { Transport } from '../../platform/kube/transport.js';
import { until } from '../support/until.js';

/** One object that is always at the same version, and watches that say nothing. */
async function setUp() {
  const world = { value: 'before', lists: 0, watches: [] as http.ServerResponse[], changes: [] as string[] };
  const server = http.createServer((request, response) => {
    if (request.url.includes('watch=')) return (world.watches.push(response), response.flushHeaders());
    world.lists += 1;
    const metadata = { name: 'one', uid: '1', resourceVersion: '7' };
    response.end(JSON.stringify({ metadata, items: [{ metadata, data: { value: world.value } }] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const config = new KubeConfig();
  const cluster = { name: 'test', server: `http://127.0.0.1:${server.address().port}`, skipTLSVerify: true };
  config.loadFromClusterAndUser(cluster, { name: 'test' });
  const kube = new Kube(new Transport(() => config));
  const stopping = new AbortController();
  onTestFinished(() => (stopping.abort(), kube.close(), server.close(), void vi.useRealTimers()));
  let opened = 0;
  const onChange = (_before, after) => world.changes.push(after.data.value);
  void new Reflector(kube, configMaps, { onChange, onWatching: () => opened++ }).run(stopping.signal);
  await until('a watch', () => opened === 1);
  return { world, renewed: () => until('the next watch', () => opened === 2) };
}

const endAfter = (ms: number) => (watch) => (vi.setSystemTime(Date.now() + ms), watch.end());

test.for([
  ['breaks', (watch) => watch.destroy()],
  ['is closed early', endAfter(0)],
  ['ended while the process was paused', endAfter(60_000)],
])('after a watch that %s, other content under the same version is noticed', async ([, end]) => {
  const { world, renewed } = await setUp();
  world.value = 'after';
  end(world.watches[0]);
  await renewed();
  expect(world.changes).toEqual(['before', 'after']);
});

test('a list that finds the same content reports no change', async () => {
  const { world, renewed } = await setUp();
  world.watches[0].destroy();
  await renewed();
  expect(world).toMatchObject({ lists: 2, changes: ['before'] });
});

test('a watch that ran its full length is renewed without a list', async () => {
  const { world, renewed } = await setUp();
  endAfter(9000)(world.watches[0]);
  await renewed();
  expect(world.lists).toBe(1);
});
