// The state store's connection, with two real Valkey servers behind one address.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { Redis } from 'iovalkey';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { StateStore } from '../../gateway/state.js';
import { findPrograms } from '../../local-cluster/programs/index.js';
import { Command } from '../support/command.js';
import { until } from '../support/until.js';
import { ask, serve } from './http.js';

async function startValkey() {
  const dir = mkdtempSync(join(tmpdir(), 'windlass-test-'));
  const socket = join(dir, 'socket');
  const program = (await findPrograms(['valkey-server']))['valkey-server'];
  const server = new Command(program, ['--port', '0', '--unixsocket', socket, '--save', ''], { cwd: dir });
  onTestFinished(async () => (await server.stop('SIGKILL'), rmSync(dir, { recursive: true })));
  await server.says(/Ready to accept/i);
  const client = new Redis(socket);
  onTestFinished(() => client.disconnect());
  return { socket, client };
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

async function open(url: string) {
  const store = await StateStore.open(url, pino({ level: 'silent' }));
  onTestFinished(() => store.close());
  return store;
}

test('after a failover, writes go to the new primary', async () => {
  const [old, promoted] = await Promise.all([startValkey(), startValkey()]);
  let primary = old;
  const address = createServer((client) => {
    const upstream = connect(primary.socket).on('error', () => client.destroy());
    client.on('error', () => upstream.destroy());
    client.pipe(upstream).pipe(client);
  });
  const port = await listen(address);
  const store = await open(`redis://127.0.0.1:${port}`);
  const gateway = await serve((request, response) => store.serve(request, response, { prefix: '', key: 'cart' }));
  onTestFinished(gateway.close);
  const put = async (body) => (await ask(`http://gateway:${gateway.port}/`, { method: 'PUT', body })).status;
  expect(await put('before')).toBe(201);

  primary = promoted;
  await old.client.replicaof('127.0.0.1', port);
  expect(await put('refused')).toBe(503);
  await until('a write to be accepted', async () => (await put('after')) === 201, 20_000);
  expect(await promoted.client.hget('cart', 'value')).toBe('after');
});

test.for([
  ['localhost', ['localhost']],
  ['127.0.0.1', []],
])('over TLS, the host %s is sent for SNI as %j', async ([host, expected]) => {
  const names = [];
  const server = createTlsServer({ SNICallback: (name, done) => (names.push(name), done(null)) });
  const handshake = once(server, 'tlsClientError');
  await open(`rediss://${host}:${await listen(server)}`);
  await handshake;
  expect(names).toEqual(expected);
});
