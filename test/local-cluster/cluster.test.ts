import { once } from 'node:events';
import { mkdirSync, readdirSync, readlinkSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Client, Connection } from '@temporalio/client';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { configMaps, secrets } from '../../api/objects.js';
import { type LocalCluster, startLocalCluster, startLocalTemporal } from '../../local-cluster/cluster/index.js';
import { Kube } from '../../platform/kube/client.js';
import { eventually, isRunning, linesOf, mainOf, scratchDirectory, shell, User } from './support.js';

const root = scratchDirectory();
const options = { dir: join(root, 'state'), searchAttributes: ['Colour'] };

let cluster: LocalCluster;
let user: User;

beforeAll(async () => {
  cluster = await startLocalCluster(options);
  user = new User(cluster);
});
afterAll(async () => {
  user?.kube.close();
  await cluster?.stop();
  rmSync(root, { recursive: true });
});

/** Servers and pods all work in a directory under the cluster's. */
function processesIn(dir: string): number[] {
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  return pids.filter((pid) => target(`/proc/${pid}/cwd`).startsWith(dir) && isRunning(pid));
}

function target(link: string): string {
  try {
    return readlinkSync(link);
  } catch {
    return '';
  }
}

/** The addresses, in the kernel's hexadecimal, on which these processes listen. */
function listenersOf(pids: number[]): string[] {
  const open = pids.flatMap((pid) => readdirSync(`/proc/${pid}/fd`).map((fd) => target(`/proc/${pid}/fd/${fd}`)));
  return ['tcp', 'tcp6']
    .flatMap((table) => linesOf(`/proc/net/${table}`).map((line) => line.trim().split(/\s+/)))
    .filter((fields) => fields[3] === '0A' && open.includes(`socket:[${fields[9]}]`))
    .map((fields) => fields[1]!.split(':')[0]!);
}

async function withWorkflows<T>(use: (workflows: Client['workflow']) => Promise<T>, { address } = cluster.temporal) {
  const connection = await Connection.connect({ address });
  return use(new Client({ connection }).workflow).finally(() => connection.close());
}

function startWorkflow(workflowId: string, attribute = 'Colour', temporal = cluster.temporal) {
  const settings = { workflowId, taskQueue: 'nobody', searchAttributes: { [attribute]: ['red'] } };
  return withWorkflows((workflows) => workflows.start('any', settings), temporal);
}

function describeWorkflow(workflowId: string) {
  return withWorkflows((workflows) => workflows.getHandle(workflowId).describe());
}

test('Temporal is ready, with its UI and search attributes', async () => {
  await startWorkflow('first');
  expect(await (await fetch(cluster.temporal.uiUrl)).text()).toContain('<html');
});

test('every listener is on loopback, and the credentials are private', () => {
  const listeners = listenersOf([process.pid, ...processesIn(options.dir)]);
  expect(listeners.length).toBeGreaterThan(7);
  expect(new Set(listeners)).toEqual(new Set(['0100007F']));
  for (const file of [cluster.kubeconfig, cluster.tls.key]) expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('a ServiceAccount is known, and has only the rights that it was given', async () => {
  const kube = Kube.connect({ kubeconfig: await cluster.serviceAccountKubeconfig('default', 'default') });
  onTestFinished(() => kube.close());
  await expect(kube.list(secrets)).rejects.toThrow(/system:serviceaccount:default:default" cannot list/);
});

test('a watch that names no resourceVersion works, though other resources have changed since', async () => {
  for (const name of ['quiet-1', 'quiet-2', 'quiet-3']) {
    await user.kube.create(secrets, { metadata: { namespace: 'default', name } });
    await user.kube.create(configMaps, { metadata: { namespace: 'default', name } });
    const query = { watch: 'true', fieldSelector: `metadata.name=${name}` };
    const events = await user.kube.transport.stream({ method: 'GET', path: '/api/v1/secrets', query });
    const [line] = await once(createInterface(events), 'line').finally(() => events.destroy());
    expect(JSON.parse(line)).toMatchObject({ type: 'ADDED', object: { metadata: { name } } });
  }
});

test('a directory that is in use, of another format or full of something else is refused', async () => {
  await expect(startLocalCluster(options)).rejects.toThrow(`is in use by process ${process.pid}`);
  const dir = join(root, 'other');
  mkdirSync(join(dir, 'logs'), { recursive: true });
  await expect(startLocalCluster({ dir })).rejects.toThrow('is not a local cluster');
  writeFileSync(join(dir, 'cluster.json'), '{"format":99}');
  await expect(startLocalCluster({ dir })).rejects.toThrow('in format 99');
});

test('a pod that ends while the API server is away is reported afterwards', async () => {
  await user.createPod('outage', shell(`until [ -e ${root}/go ]; do sleep 0.05; done; echo done > ${root}/outage`));
  await user.inPhase('outage', 'Running');
  await cluster.apiServer.stop('SIGKILL');
  expect(cluster.apiServer.pid).toBeUndefined();
  writeFileSync(join(root, 'go'), '');
  await eventually(() => expect(linesOf(join(root, 'outage'))).toEqual(['done']));
  await cluster.apiServer.start();
  await user.inPhase('outage', 'Succeeded');
});

test('a crash is reported, and Temporal comes back with its workflows unless it is wiped', async () => {
  const { temporal } = cluster;
  await startWorkflow('crash');
  process.kill(temporal.pid!, 'SIGKILL');
  expect((await cluster.crashed).message).toMatch(/^temporal exited unexpectedly with code 137.*temporal\.log/);
  await temporal.start();
  expect((await describeWorkflow('crash')).status.name).toBe('RUNNING');

  await expect(temporal.wipe()).rejects.toThrow('Stop Temporal');
  await temporal.stop('SIGKILL');
  await temporal.wipe();
  await temporal.start();
  await expect(describeWorkflow('crash')).rejects.toThrow(/not found/);
});

test('stopping leaves no process, and starting again is like a reboot', async () => {
  const note = (name: string) => shell(`echo ran >> ${root}/${name}; sleep 600`);
  await user.createPod('never', note('never'));
  await user.createPod('always', note('always'), { restartPolicy: 'Always' });
  await Promise.all([user.inPhase('never', 'Running'), user.inPhase('always', 'Running'), startWorkflow('reboot')]);
  const before = cluster;
  await cluster.stop();
  expect(processesIn(options.dir)).toEqual([]);

  const squatter = createServer().listen(Number(before.temporal.address.split(':')[1]), '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  cluster = await startLocalCluster({ ...options, searchAttributes: ['Colour', 'Added'] });
  expect(cluster.server).toBe(before.server);
  expect(cluster.temporal.address).not.toBe(before.temporal.address);
  await startWorkflow('added', 'Added');
  expect((await describeWorkflow('reboot')).status.name).toBe('RUNNING');

  expect(mainOf(await user.inPhase('never', 'Failed')).state?.terminated).toMatchObject({ exitCode: 255 });
  await user.until('always', (status) => status.containerStatuses?.[0]?.restartCount === 1);
  await eventually(() => expect(linesOf(join(root, 'always'))).toHaveLength(2));
  expect(linesOf(join(root, 'never'))).toHaveLength(1);
});

test('an interrupted start stops what it had started, and frees the directory for Temporal alone', async () => {
  await cluster.stop();
  const interrupt = new AbortController();
  const starting = startLocalCluster({ ...options, signal: interrupt.signal });
  await eventually(() => expect(processesIn(options.dir).length).toBeGreaterThan(2));
  interrupt.abort(new Error('interrupted'));
  await expect(starting).rejects.toThrow('interrupted');
  expect(processesIn(options.dir)).toEqual([]);

  const temporal = await startLocalTemporal(options);
  onTestFinished(() => temporal.close());
  expect(processesIn(options.dir)).toEqual([temporal.pid]);
  await startWorkflow('alone', 'Colour', temporal);
});
