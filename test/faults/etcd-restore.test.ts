// etcd is put back to a snapshot with the real etcdctl, under processes that go on running.
import { execFile } from 'node:child_process';
import { readFileSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { configMaps } from '../../api/objects.js';
import { Kube } from '../../platform/kube/client.js';
import { Reflector } from '../../platform/kube/reflector.js';
import { Sandbox } from '../support/sandbox.js';
import { type Stack, startStack } from '../support/stack.js';
import { until } from '../support/until.js';

let stack: Stack;

beforeAll(async () => {
  stack = await startStack();
  await stack.serve();
});

afterAll(() => stack?.stop());

/** Saves a snapshot, and gives a function that restores it as Kubernetes documents: with the control plane stopped. */
async function snapshot() {
  const { etcd, apiServer, controllerManager } = stack.cluster;
  const argvOf = ({ pid }) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
  const [program, ...args] = [...argvOf(etcd), ...argvOf(apiServer)];
  const flag = (name: string) => args.find((arg) => arg.startsWith(`--${name}=`)).slice(name.length + 3);
  const etcdctl = (...more: string[]) =>
    promisify(execFile)(join(dirname(realpathSync(program)), 'etcdctl'), more, {
      env: { ETCDCTL_API: '3' },
      timeout: 30_000,
    });
  const [file, restored] = ['snapshot.db', 'restored'].map((name) => join(stack.dir, name));
  const tls = ['--cacert', flag('etcd-cafile'), '--cert', flag('etcd-certfile'), '--key', flag('etcd-keyfile')];
  await etcdctl('--endpoints', flag('etcd-servers'), ...tls, 'snapshot', 'save', file);
  return async () => {
    await Promise.all([controllerManager.stop('SIGKILL'), apiServer.stop('SIGKILL')]);
    await etcd.stop();
    const member = ['name', 'initial-cluster', 'initial-advertise-peer-urls'].map((name) => `--${name}=${flag(name)}`);
    await etcdctl('snapshot', 'restore', file, '--data-dir', restored, ...member);
    rmSync(flag('data-dir'), { recursive: true });
    renameSync(restored, flag('data-dir'));
    for (const part of [etcd, apiServer, controllerManager]) await part.start();
  };
}

test('after a restore to an earlier revision, work goes on and every copy is right', async () => {
  const box = await Sandbox.create(stack);
  const write = (name: string, value: unknown) =>
    box.kube.apply(configMaps, { metadata: box.at(name), data: { value: String(value) } });

  // This one can reconnect only once the revision has caught up with the one that it knows.
  const kube = Kube.connect({ kubeconfig: stack.cluster.kubeconfig });
  const stream = kube.transport.stream.bind(kube.transport);
  let isCutOff = false;
  kube.transport.stream = (request) => (isCutOff ? Promise.reject(new Error('cut off')) : stream(request));
  const late = new Reflector(kube, configMaps, { namespace: box.namespace, onChange: () => {} });
  const stopping = new AbortController();
  onTestFinished(() => (stopping.abort(), kube.close()));
  void late.run(stopping.signal);
  const seen = (name: string) => late.get(box.at(name))?.data.value;

  await write('kept', 'old');
  await box.create('midway', { provision: box.job('+midway', box.gate('go')) });
  await box.noted('+midway');
  const restore = await snapshot();
  let last;
  for (let count = 0; count < 600; count++) last = await write('lost', count);
  await write('kept', 'lost');
  await box.provisioned('lost');
  await until('the last write to be seen', () => seen('kept') === 'lost');
  isCutOff = true;
  await restore();

  box.open('go');
  await box.phase('midway', 'Ready');
  await box.provisioned('later');
  const lostVersion = Number(last.metadata.resourceVersion);
  expect(Number((await write('new', 'early')).metadata.resourceVersion)).toBeLessThan(lostVersion);
  for (let count = 0; Number((await write('filler', count)).metadata.resourceVersion) < lostVersion + 200; count++);
  isCutOff = false;
  await until('the late watch to catch up', () => seen('new') === 'early');
  expect([seen('kept'), seen('lost')]).toEqual(['old', undefined]);
  expect(box.ledger()).toEqual(['+midway', '+lost', '+later']);
});
