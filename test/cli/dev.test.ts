import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { appDeployments } from '../../api/app-deployment.js';
import { Kube } from '../../platform/kube/client.js';
import { windlass } from '../support/command.js';
import { startStack } from '../support/stack.js';

const dir = mkdtempSync(join(tmpdir(), 'windlass-test-'));
afterAll(() => rmSync(dir, { recursive: true, force: true }));

function processesUsing(path) {
  const commandLine = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
    } catch {
      return '';
    }
  };
  return readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && commandLine(pid).includes(path));
}

const order = (output, pattern) => [...output.matchAll(pattern)].map(([, name]) => name);

test('dev brings the quick start up, stops on Ctrl-C, and with --once finds it again and tears it down', async () => {
  const state = join(dir, 'state');
  const ownKubeconfig = join(dir, 'own-kubeconfig');
  writeFileSync(ownKubeconfig, 'unreadable: [');
  const env = { KUBECONFIG: ownKubeconfig };
  const dev = windlass(['dev', '--dir', state], { env });
  onTestFinished(() => dev.stop());
  await dev.says(/Press Ctrl-C/);

  expect(order(dev.output, /(\w+) +Ready /g)).toEqual(['network', 'database', 'web']);
  expect(dev.output.match(/^ {2}kubectl /gm)).toHaveLength(3);
  expect(dev.output).toMatch(/^ {2}alias windlass=.*dist\/cli\/main\.js/m);
  expect((await fetch((await dev.says(/Temporal UI: (\S+)/))[1])).status).toBe(200);
  const kube = Kube.connect({ kubeconfig: (await dev.says(/KUBECONFIG=(\S+)/))[1] });
  const web = await kube.get(appDeployments, { namespace: 'default', name: 'web' });
  kube.close();
  expect(web.status.outputs).toEqual({ url: 'https://www.shop.internal' });
  const [, origin, token] = await dev.says(/Console: +(http:\S+)\/#token=(\S+)/);
  expect((await fetch(`${origin}/api/session`, { headers: { authorization: `Bearer ${token}` } })).status).toBe(200);
  const gateway = await fetch(`http://127.0.0.1:${(await dev.says(/Gateway: +\S+:(\d+)/))[1]}`);
  expect([gateway.status, await gateway.text()]).toEqual([404, 'No System has this host.\n']);
  expect(readFileSync(join(state, 'logs', 'valkey.log'), 'utf8')).toContain('Ready to accept connections');
  expect(processesUsing(state).length).toBeGreaterThan(3);
  expect(await dev.stop('SIGINT')).toBe(0);
  expect(processesUsing(state)).toEqual([]);

  // As the first release left it, which had neither Valkey nor a gateway.
  rmSync(join(state, 'valkey'), { recursive: true });
  const saved = JSON.parse(readFileSync(join(state, 'cluster.json'), 'utf8'), (key, value) =>
    /^(valkey|gateway)/.test(key) ? undefined : value,
  );
  writeFileSync(join(state, 'cluster.json'), JSON.stringify({ ...saved, format: 1 }));
  const { code, output } = await windlass(['dev', '--once', '--dir', state], { env }).result();
  expect(output).not.toMatch(/Job provision-|Warning/);
  expect(order(output, /Running Job teardown-(\w+)/g)).toEqual(['web', 'database', 'network']);
  expect(code).toBe(0);
  expect(processesUsing(state)).toEqual([]);
  expect(readFileSync(ownKubeconfig, 'utf8')).toBe('unreadable: [');
});

test('dev --context uses that cluster, and starts only Temporal', async () => {
  const stack = await startStack({ installed: false });
  onTestFinished(() => stack.stop());
  const context = (await stack.kubectl(['config', 'current-context'])).stdout.trim();
  const state = join(dir, 'context');
  const { code, output } = await stack.launch(['dev', '--once', '--context', context, '--dir', state]).result();
  expect(order(output, /(\w+) +Ready /g)).toEqual(['network', 'database', 'web']);
  expect(code).toBe(0);
  expect(readdirSync(state).filter((name) => /etcd|kubeconfig/.test(name))).toEqual([]);
  expect((await stack.kubectl(['-n', 'windlass-quickstart', 'get', 'events'])).stdout).toContain('TornDown');
});
