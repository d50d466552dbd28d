import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadKubeConfig } from '../../platform/kube/config.js';
import { windlass } from '../support/command.js';

const dir = mkdtempSync(join(tmpdir(), 'windlass-test-'));
afterAll(() => rmSync(dir, { recursive: true }));

function file(name, text) {
  writeFileSync(join(dir, name), text);
  return join(dir, name);
}

const kubeconfig = (server, context = 'a') => `
current-context: ${context}
clusters: [{name: c, cluster: {server: "${server}"}}]
users: [{name: u, user: {token: t}}]
contexts: [{name: ${context}, context: {cluster: c, user: u}}]
`;

test.for([
  [['run', '--temporal-address', 'http://x:1'], {}, /without a scheme/],
  [['worker'], { WINDLASS_LOG_LEVEL: 'loud' }, /WINDLASS_LOG_LEVEL.*Allowed choices/],
  [['install'], {}, /^error: The kubeconfig \/nonexistent\/kubeconfig does not exist\.\n$/],
  [['watcher'], { KUBECONFIG: '', HOME: dir }, /No cluster is configured/],
  [['dev', '--once', '--no-examples'], {}, /cannot be used with/],
])('%j is refused with the cause', async ([args, env, message]) => {
  expect(await windlass(args, { env }).result()).toMatchObject({ code: 1, output: expect.stringMatching(message) });
});

test('of several kubeconfigs the first wins, and a missing or empty one is passed over', () => {
  const files = [
    join(dir, 'absent'),
    file('empty', '\n'),
    file('one', kubeconfig('https://127.0.0.1:1')),
    file('two', kubeconfig('https://127.0.0.1:2', 'b')),
  ];
  const config = loadKubeConfig({ kubeconfig: files.join(':') });
  expect([config.currentContext, config.getCurrentCluster().server]).toEqual(['a', 'https://127.0.0.1:1']);
  expect(() => loadKubeConfig({ kubeconfig: files.join(':'), context: 'c' })).toThrow(
    'no usable context "c". It has: a, b.',
  );
});

test('a kubeconfig with a byte order mark and CRLF reads like a clean one', () => {
  const path = file('windows', `\ufeff${kubeconfig('https://127.0.0.1:1').trim().replaceAll('\n', '\r\n')}`);
  expect(loadKubeConfig({ kubeconfig: path }).getCurrentCluster().server).toBe('https://127.0.0.1:1');
});

test('a broken kubeconfig is named, without its credentials', () => {
  const path = file('broken', 'users:\n- user: {token: hunter22\nclusters: [');
  expect(() => loadKubeConfig({ kubeconfig: path })).toThrow(
    /^The kubeconfig \S+broken cannot be read: (?![^]*hunter22)/,
  );
  expect(() => loadKubeConfig({ kubeconfig: file('bare', kubeconfig('127.0.0.1:1')) })).toThrow(
    /127\.0\.0\.1:1.*https:\/\//,
  );
});

test('reading a kubeconfig uses nothing that later versions of Node.js warn of', async () => {
  const env = { KUBECONFIG: '/nonexistent/kubeconfig', NODE_PENDING_DEPRECATION: '1' };
  expect((await windlass(['install'], { env }).result()).output).toMatch(/^error: The kubeconfig .*\n$/);
});
