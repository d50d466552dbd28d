// `windlass install`, `run`, `watcher` and `worker` as processes. These tests follow on from each other.
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { appDeployments } from '../../api/app-deployment.js';
import { ANNOTATION } from '../../api/labels.js';
import { crdName, crds, isEstablished } from '../../api/manifests/crds.js';
import { ACCOUNT, BINDING_LEASE, WATCHER_LEASE } from '../../api/manifests/rbac.js';
import { leases, namespaces, roleBindings, roles } from '../../api/objects.js';
import { startLocalTemporal } from '../../local-cluster/cluster/index.js';
import { install } from '../../cli/install.js';
import { cli } from '../support/cli.js';
import { Command, MAIN } from '../support/command.js';
import { untilAllowed } from '../support/rights.js';
import { Sandbox } from '../support/sandbox.js';
import { type Stack, startStack } from '../support/stack.js';
import { until } from '../support/until.js';

let stack: Stack;
let box: Sandbox;
let asAccount;
const crd = { name: crdName(appDeployments) };

beforeAll(async () => {
  stack = await startStack({ installed: false, searchAttributes: [] });
  box = await Sandbox.create(stack);
});
afterEach(() => Promise.all(stack.processes.map((command) => command.stop())));
afterAll(() => stack?.stop());

const findings = async (line = 'doctor') => {
  const { code, stdout } = await cli(box, `${line} -o json`).result();
  const results = JSON.parse(stdout).items.map(({ check, result, remedy = '' }) => [
    check,
    `${result} ${remedy}`.trim(),
  ]);
  return { code, ...Object.fromEntries(results) };
};

test('before anything is installed or running, doctor gives each remedy', async () => {
  expect(await findings()).toMatchObject({
    code: 1,
    Cluster: 'ok',
    CRDs: 'failed Run `windlass install`.',
    'Admission policies': 'failed Run `windlass install`.',
    Temporal: 'ok',
    'Search attributes': expect.stringMatching(/^warning .*search-attribute create/),
    Workers: expect.stringMatching(/^failed Start `windlass worker`/),
  });
});

test("it waits for missing CRDs, and will neither run on nor replace another operator's unless told to", async () => {
  const run = stack.launch(['run']);
  await run.says(/is missing\. Run `windlass install`/);

  const { group, version, kind, plural } = appDeployments;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const versions = [{ name: version, served: true, storage: true, schema }];
  await stack.kube.create(crds, {
    metadata: crd,
    spec: { group, scope: 'Namespaced', names: { kind, plural }, versions },
  });
  await until('the CRD', async () => isEstablished(await stack.kube.get(crds, crd)));
  const { metadata } = await box.create('existing');
  expect(await run.result()).toMatchObject({
    code: 1,
    output: expect.stringContaining('Another operator installed the CRD'),
  });

  expect(await stack.launch(['install']).result()).toMatchObject({
    code: 1,
    output: expect.stringContaining('--replace-crds'),
  });
  expect((await stack.kube.get(crds, crd)).metadata.generation).toBe(1);
  expect((await stack.kubectl(['get', 'validatingadmissionpolicies', '-o', 'name'])).stdout).toBe('');

  expect((await stack.launch(['install', '--replace-crds']).result()).code).toBe(0);
  expect(await stack.kube.exists(namespaces, { name: BINDING_LEASE.namespace })).toBe(true);
  expect((await stack.launch(['install', '--rbac']).result()).code).toBe(0);
  expect((await box.get('existing')).metadata.uid).toBe(metadata.uid);
  asAccount = { KUBECONFIG: await stack.cluster.serviceAccountKubeconfig(ACCOUNT.namespace, ACCOUNT.name) };
});

test('the manifests in deploy/ are what install applies', async () => {
  const diff = await stack.kubectl([
    'diff',
    '--server-side',
    '--field-manager=windlass',
    '-f',
    'deploy',
    '-f',
    'deploy/crds',
  ]);
  expect(diff).toMatchObject({ code: 0, stdout: '' });
});

test('watcher and worker run apart, without search attributes, log JSON, and stop on SIGTERM', async () => {
  const [watcher, worker] = await Promise.all([stack.serve('watcher', asAccount), stack.serve('worker', asAccount)]);
  await box.phase('existing', 'Ready');
  await worker.says(/"Provisioned"/);
  expect(await Promise.all([watcher.stop(), worker.stop()])).toEqual([0, 0]);

  for (const resource of [leases, roles, roleBindings]) {
    const there = await stack.kube.list(resource, { namespace: 'kube-system' });
    expect(there.filter(({ metadata }) => metadata.name.includes('windlass'))).toEqual([]);
  }

  const lines = (watcher.output + worker.output).trim().split('\n');
  const object = `appdeployment/${box.namespace}/existing`;
  const logged = lines.map((line) => JSON.parse(line));
  expect(logged).toContainEqual(
    expect.objectContaining({ object, workflowId: `windlass/${object}`, msg: 'Provisioned' }),
  );
  expect(logged.filter(({ level }) => level >= 40).map(({ msg }) => msg)).toEqual([
    expect.stringContaining('search attributes'),
  ]);
});

test('on a terminal the log is pretty', async () => {
  // `script` gives the command a terminal.
  const env = { ...asAccount, TEMPORAL_ADDRESS: stack.cluster.temporal.address, NODE: process.execPath, MAIN };
  const terminal = new Command('script', ['-qec', 'exec "$NODE" "$MAIN" watcher', '/dev/null'], { env });
  stack.processes.push(terminal);
  await terminal.says(/Watcher ready/);
  expect(stripVTControlCharacters(terminal.output)).toMatch(/^\[[\d:.]+\] INFO: Watcher ready/m);
});

test('with the API server and Temporal away at the start, it says so, waits and recovers', async () => {
  const { apiServer, temporal } = stack.cluster;
  await Promise.all([apiServer.stop('SIGKILL'), temporal.stop('SIGKILL')]);
  const run = stack.launch(['run'], asAccount);
  await run.says(/Waiting for the cluster: cannot reach the API server/);
  await apiServer.start();
  await run.says(new RegExp(`Waiting for Temporal at ${temporal.address}`));
  await temporal.start();
  await box.provisioned('after-start');

  run.output = '';
  await Promise.all([apiServer.stop('SIGKILL'), temporal.stop('SIGKILL')]);
  await run.says(/Waiting for the API server/);
  await run.says(/Waiting for Temporal/);
  await apiServer.start();
  await box.create('during');
  await temporal.start();
  await box.phase('during', 'Ready');
  await run.says(/Reached Temporal/);
  expect(box.ledger()).toEqual(['+existing', '+after-start', '+during']);
});

test('with Windlass and Temporal down, abandon lets an object go, and doctor says what is wrong', async () => {
  await stack.cluster.temporal.stop('SIGKILL');
  onTestFinished(() => Promise.all([stack.cluster.temporal.start(), install(stack.kube, { rbac: true })]));
  await box.delete('during');
  await box.create('unseen');
  await stack.kube.delete(roleBindings, { namespace: ACCOUNT.namespace, name: WATCHER_LEASE });
  await untilAllowed(
    stack.kube,
    ACCOUNT,
    { ...BINDING_LEASE, group: 'coordination.k8s.io', resource: 'leases', verb: 'create' },
    false,
  );
  const [abandoned, found] = await Promise.all([cli(box, 'abandon appdeployment/during --yes').result(), findings()]);
  expect(abandoned).toMatchObject({ code: 0, output: 'appdeployment/during abandoned\n' });
  expect(await box.get('during')).toBeUndefined();
  expect((await box.leftovers()).filter((name) => name.includes('during'))).toEqual([]);
  expect(box.ledger()).not.toContain('-during');
  expect((await box.event('Abandoned')).type).toBe('Warning');
  expect(found).toMatchObject({
    code: 1,
    CRDs: 'ok',
    Rights: expect.stringMatching(/^failed Run `windlass install --rbac`/),
    Temporal: expect.stringMatching(/^failed Start Temporal/),
    Workers: 'skipped',
    Watcher: expect.stringMatching(/^warning Start `windlass watcher`/),
  });
});

test('a second Temporal is refused while the first one is in use, and accepted after', async () => {
  const other = await startLocalTemporal({ dir: join(stack.dir, 'other') });
  try {
    const onOther = { ...asAccount, TEMPORAL_ADDRESS: other.address };
    const first = await stack.serve('watcher', asAccount);
    const refused = await stack.launch(['watcher'], onOther).result();
    expect(refused).toMatchObject({
      code: 1,
      output: expect.stringContaining(`default at ${stack.cluster.temporal.address}`),
    });
    expect(first.running).toBe(true);
    await first.stop();
    const second = await stack.serve('watcher', onOther);

    // As if the chart had been installed in another namespace, and its pod had created a Lease at the same moment.
    await second.stop();
    const home = { ...BINDING_LEASE, namespace: box.namespace };
    await stack.kube.merge(crds, crd, { metadata: { annotations: { [ANNOTATION.leaseNamespace]: home.namespace } } });
    const { namespaceInfo } = await stack.temporal.workflowService.describeNamespace({ namespace: 'default' });
    await stack.kube.create(leases, { metadata: home, spec: { holderIdentity: namespaceInfo.id } });
    const [ofChart, byHand] = [asAccount, onOther].map((env) => stack.launch(['watcher'], env));
    expect(await byHand.result()).toMatchObject({
      code: 1,
      output: expect.stringContaining('This cluster is served by'),
    });
    await ofChart.says(/Watcher ready/);
    expect(byHand.output).not.toContain('Watcher ready');
  } finally {
    await other.close();
  }
});

test('a Temporal namespace that serves another cluster is refused', async () => {
  const other = await startStack({ node: 'none' });
  try {
    await other.serve('worker');
    const refused = await stack
      .launch(['run'], { ...asAccount, TEMPORAL_ADDRESS: other.cluster.temporal.address })
      .result();
    expect(refused).toMatchObject({ code: 1, output: expect.stringContaining('serves another cluster') });
  } finally {
    await other.stop();
  }
});
