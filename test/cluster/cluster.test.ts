// The life of one installation, on real containers. These tests follow on from each other.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeEach, describe, expect, test } from 'vitest';
import { isReady, isStalled } from '../../api/conditions.js';
import { DEFINITIONS, KINDS } from '../../api/kinds.js';
import { crdName, crds } from '../../api/manifests/crds.js';
import { WATCHER_LEASE } from '../../api/manifests/rbac.js';
import { deployments, leases, pods } from '../../api/objects.js';
import { checkRights } from '../../cli/doctor/cluster.js';
import { metricsUsed } from '../deploy/monitoring.js';
import { ROOT } from '../support/command.js';
import { until } from '../support/until.js';
import {
  apply,
  describeCluster,
  helm,
  jobsAndPods,
  kill,
  kube,
  kubectl,
  logs,
  metricsOf,
  podsOf,
  reaches,
} from './cluster.js';
import { HOME, IMAGE, LATER, PROVIDERS, WORK } from './cluster.js';
import { ask, EXAMPLES, GATEWAY, release } from './examples.js';
import { appDeployment, ledger, openGate, recorded, work } from './ledger.js';

const CHART = join(ROOT, 'deploy/chart');
const STAND_INS = 'examples/micropets/stand-ins/crds.yaml';
const PARTS = ['watcher', 'worker', 'gateway'];
const apps = KINDS.AppDeployment;

const [, repository, tag] = /^(.*):(.*)$/.exec(IMAGE);
const VALUES = {
  image: { repository, tag },
  temporal: { evaluation: { enabled: true } },
  providers: { namespace: PROVIDERS },
  gateway: { stateStore: { secret: 'state-store' } },
  supplyChains: { ytt: { image: 'busybox:1.37', path: '/bin/true' } },
};

let isOurs = false;

// Nothing may be deleted on a cluster where the first test found its names taken.
beforeEach(({ task, skip }) => skip(!isOurs && task !== task.file.tasks[0], 'nothing was installed'));
afterEach(async ({ task }) => {
  if (task.result.state === 'fail') console.error(task.result.errors[0].message, '\n', await describeCluster());
});
afterAll(() => kube.close());

const leader = async () => (await kube.get(leases, { namespace: HOME, name: WATCHER_LEASE })).spec.holderIdentity;
/** kubectl refuses objects of other namespaces than one that is named. */
const everywhere = (line: string, input = '') => kubectl(`--namespace= ${line}`, input);
const everyObject = async () => (await Promise.all(DEFINITIONS.map((kind) => kube.list(kind)))).flat();
const podOf = (holder: string) => holder.split('_')[0];
const descriptionOfCrd = async () =>
  (await kube.get(crds, { name: crdName(apps) })).spec.versions[0].schema.openAPIV3Schema.description;

async function expectNoRefusals() {
  expect((await logs()).split('\n').filter((line) => /forbidden|"level":[56]0/i.test(line))).toEqual([]);
}

test('one helm install, limited to two namespaces, is ready under the restricted Pod Security level', async () => {
  // `create` fails on whatever is there already, so that no test touches what is not its own.
  for (const name of [HOME, WORK, PROVIDERS, LATER]) await kubectl(`create namespace ${name}`);
  await kubectl(`create -f ${STAND_INS}`);
  await kubectl(`label namespace ${HOME} pod-security.kubernetes.io/enforce=restricted`);
  await kubectl(`-n ${HOME} create secret generic state-store --from-literal=url=redis://helpers.${WORK}.svc:6379`);
  await kubectl('apply -f test/cluster/manifests/helpers.yaml');

  // An older chart, as far as one CRD goes.
  const older = mkdtempSync(join(tmpdir(), 'windlass-chart-'));
  cpSync(CHART, older, { recursive: true });
  const data = join(older, 'generated/appDeployments.yaml');
  writeFileSync(data, readFileSync(data, 'utf8').replace(apps.description, 'As it was.'));
  await helm(['install', HOME, older], { ...VALUES, namespaces: [WORK, PROVIDERS] });
  rmSync(older, { recursive: true });
  isOurs = true;
  for (const part of PARTS) {
    await reaches(deployments, `windlass-${part}`, ({ status }) => status.availableReplicas === 2, HOME);
  }

  expect(await descriptionOfCrd()).toBe('As it was.');
  const look = 'id -u; command -v ytt; touch /opt/windlass/file 2>&1 || true';
  const inWorker = await kubectl(['-n', HOME, 'exec', 'deployment/windlass-worker', '--', 'sh', '-c', look]);
  expect(inWorker).toMatch(/^65532\n\/opt\/ytt\/ytt\n.*Read-only file system$/);
  await kube.create(apps, { ...appDeployment('outsider'), metadata: { name: 'outsider', namespace: LATER } });
});

test('the API server accepts the optional objects', async () => {
  const tls = [{ hosts: ['*.example.com'], secretName: 'tls' }];
  const peers = [{ ipBlock: { cidr: '10.244.0.0/24' } }];
  const rendered = await helm(
    [
      'template',
      HOME,
      CHART,
      '--show-only=templates/gateway.yaml',
      '--show-only=templates/network-policies.yaml',
      '--show-only=templates/monitoring.yaml',
    ],
    {
      ...VALUES,
      gateway: {
        url: 'https://example.com',
        ingress: { enabled: true, className: 'outside', hosts: tls[0].hosts, tls },
        previewIngress: { enabled: true, className: 'inside' },
      },
      networkPolicy: { publicFrom: peers, previewFrom: peers, temporalFrom: peers, egress: [{ to: peers }] },
      monitoring: { dashboard: { enabled: true } },
    },
  );
  const accepted = await kubectl(`-n ${HOME} apply --server-side --force-conflicts --dry-run=server -f -`, rendered);
  expect(accepted.match(/^(ingress|networkpolicy|configmap)\b/gm)).toHaveLength(7);
});

describe.concurrent('examples', () => {
  for (const [name, example] of Object.entries(EXAMPLES)) test(name, example);
});

let ofExamples: string[] = [];

test('that was every kind, and no process lacked a right', async () => {
  ofExamples = (await jobsAndPods()).map(({ uid }) => uid);
  const { items } = JSON.parse(await kubectl('get windlass -A -o json'));
  expect(new Set(items.map(({ kind }) => kind))).toEqual(new Set(DEFINITIONS.map(({ kind }) => kind)));
  await expectNoRefusals();
  const { result, message } = await checkRights(kube, {});
  expect([result, ...(message.match(/windlass-\w+(?= has all)/g) ?? [])], message).toEqual([
    'ok',
    'windlass-gateway',
    'windlass-watcher',
    'windlass-worker',
  ]);
});

test('the pods serve every metric that the alerts and the dashboard use', async () => {
  const others = [...(await podsOf('worker')), ...(await podsOf('gateway'))].map(({ metadata }) => metadata.name);
  const served = (await Promise.all([podOf(await leader()), ...others].map(metricsOf))).join('\n');
  expect(served).toContain('windlass_objects{kind="AppDeployment",state="failed"} 1\n');
  expect(metricsUsed().filter((name) => !new RegExp(`^${name}[{ ]`, 'm').test(served))).toEqual([]);
  const resident = [...served.matchAll(/^process_resident_memory_bytes (\d+)/gm)].map(([, bytes]) => bytes >> 20);
  console.log(`MiB resident in the leading watcher, the workers and the gateways: ${resident.join(', ')}`);
});

test('with work in flight, the leading watcher and a worker are killed', async () => {
  const applications = [
    { name: 'base', ...work('base', { gate: 'killed' }) },
    { name: 'top', ...work('top', { gate: 'upgrading', dependencies: ['base'] }) },
  ];
  await apply(
    appDeployment('first', { gate: 'killed' }),
    appDeployment('second', { gate: 'upgrading', dependencies: ['first'] }),
    appDeployment('third', { gate: 'upgraded', dependencies: ['second'] }),
    appDeployment('doomed', { gate: 'killed', exitCode: 1 }),
    { apiVersion: apps.apiVersion, kind: 'Operation', metadata: { name: 'stack' }, spec: { applications } },
  );
  await recorded('+first', '+doomed', '+base');

  const holder = await leader();
  const victims = [podOf(holder), (await podsOf('worker'))[0].metadata.name];
  const began = performance.now();
  await Promise.all(victims.map(kill));
  await openGate('killed');
  await until('another leader', async () => ![holder, ''].includes(await leader()));
  const seconds = (performance.now() - began) / 1000;
  console.log(`Another watcher led ${seconds.toFixed(1)} s after the kill`);
  expect(seconds).toBeLessThan(20);

  const wasKilled = ({ status }) => status.containerStatuses[0].lastState.terminated?.exitCode === 137;
  for (const pod of victims) await reaches(pods, pod, wasKilled, HOME);
  await recorded('+second', '+top', '-doomed');
});

test('helm upgrade replaces every pod and upgrades the CRDs, while work goes on and no request fails', async () => {
  const windlassPods = async () => (await Promise.all(PARTS.map(podsOf))).flat();
  const old = (await windlassPods()).map(({ metadata }) => metadata.uid);
  const isNew = ({ metadata }) => !old.includes(metadata.uid);
  expect((await kube.get(apps, { namespace: LATER, name: 'outsider' })).status.conditions).toBeUndefined();

  const request = `wget -q -O - --header 'Host: order.localhost' ${GATEWAY} 2>&1`;
  const loop = `for i in $(seq 1500); do [ -e /tmp/upgraded ] && break; ${request}; sleep 0.2; done; ${request}`;
  const traffic = kubectl(['exec', 'helpers', '-c', 'ledger', '--', 'sh', '-c', loop]);
  const meanwhile = async () => {
    await until(
      'the first old worker to be stopped',
      async () => (await podsOf('worker')).filter((pod) => !isNew(pod)).length < 2,
    );
    await Promise.all([openGate('upgrading'), release('b')]);
  };
  await Promise.all([helm(['upgrade', HOME, CHART, '--wait', '--timeout=100s'], VALUES), meanwhile()]);
  await until('the old pods to be gone', async () => (await kube.list(pods, { namespace: HOME })).every(isNew));
  await openGate('upgraded');

  const answers = (await traffic).split('\n');
  console.log(`${answers.length} requests went through the gateway during the upgrade`);
  expect(new Set(answers)).toEqual(new Set(['order-ui[a] api-srv[a]', 'order-ui[b] api-srv[a]']));
  expect(await ask(`${GATEWAY}/visit`, 'order.localhost')).toBe('visit 3');
  expect(await descriptionOfCrd()).toBe(apps.description);
});

test('nothing was lost or repeated', async () => {
  await reaches(apps, 'third', isReady);
  await reaches(KINDS.Operation, 'stack', isReady);
  await reaches(apps, 'doomed', isStalled);
  await reaches(apps, 'outsider', isReady, LATER);
  const entries = await ledger();
  const inOrder = [['+first', '+second', '+third'], ['+base', '+top'], ['+doomed', '-doomed'], ['+outsider']];
  expect(entries.toSorted()).toEqual(inOrder.flat().sort());
  for (const steps of inOrder) expect(entries.filter((entry) => steps.includes(entry))).toEqual(steps);
  // Nor was any of the examples' Jobs or pods replaced.
  const since = (await jobsAndPods()).filter(({ uid }) => !ofExamples.includes(uid)).map(({ name }) => name);
  expect(since.filter((name) => !/-(first|second|third|doomed|base|top|order-ui)\b/.test(name))).toEqual([]);
});

test("a backup is restored by the manual's commands, on another Temporal namespace, and nothing is torn down", async () => {
  const upgrade = (values: string) =>
    helm(['upgrade', HOME, CHART, '--reset-then-reuse-values', `--set=${values}`, '--wait', '--timeout=100s']);
  const phases = async () =>
    (await everyObject()).map(({ kind, metadata, status }) => `${kind} ${metadata.name}: ${status?.phase}`).sort();
  const [before, earlier] = [await phases(), (await ledger()).length];
  const backup = await kubectl('get windlass -A -o yaml');

  // What is left is what a tool restores of the namespaces: all but finished Jobs and references to owners.
  await kubectl(`-n ${HOME} delete deployment windlass-watcher windlass-worker --cascade=foreground`);
  await everywhere('patch -f - --type=merge -p {"metadata":{"finalizers":null}}', backup);
  await everywhere('delete windlass --all -A --cascade=orphan');
  for (const namespace of [WORK, PROVIDERS, LATER]) await kubectl(`-n ${namespace} delete jobs --all`);

  await upgrade('temporal.namespace=rebuilt,watcher.replicas=0');
  const unowned = 'patch --local -f - --type=merge -p {"metadata":{"ownerReferences":null}} -o json';
  await everywhere('create -f -', await everywhere(unowned, backup));
  await upgrade('watcher.replicas=2');

  let now = [];
  await until(
    () => `the phases of before, and not ${now.filter((one) => !before.includes(one))}`,
    async () => (now = await phases()).join() === before.join(),
  );
  const again = ['+base', '+doomed', '+first', '+outsider', '+second', '+third', '+top'];
  expect((await ledger()).slice(earlier).sort()).toEqual(again);
  expect(await ask(`${GATEWAY}/visit`, 'order.localhost')).toBe('visit 4');
  await expectNoRefusals();
});

test('a namespace that owes a teardown is guarded, and everything is torn down in reverse', async () => {
  await expect(kubectl(`delete namespace ${WORK} --dry-run=server`)).rejects.toThrow('still owes a teardown');
  const earlier = (await ledger()).length;
  await everywhere('delete windlass --all --all-namespaces --wait=false');

  let left = [];
  await until(
    () => `these to go: ${left.map(({ metadata }) => metadata.name)}`,
    async () => (left = await everyObject()).length === 0,
    100_000,
  );
  const entries = (await ledger()).slice(earlier);
  const inOrder = [['-third', '-second', '-first'], ['-top', '-base'], ['-outsider'], ['-doomed']];
  expect(entries.toSorted()).toEqual(inOrder.flat().sort());
  for (const steps of inOrder) expect(entries.filter((entry) => steps.includes(entry))).toEqual(steps);
  await expectNoRefusals();
});

test('helm uninstall keeps the CRDs, their objects and the policies on authors', async () => {
  await kubectl('apply -f examples/micropets/workload.yaml');
  await helm(['uninstall', HOME]);
  for (const kind of DEFINITIONS) {
    expect((await kube.get(crds, { name: crdName(kind) })).metadata.deletionTimestamp).toBeUndefined();
  }
  expect(await kube.get(KINDS.Workload, { namespace: WORK, name: 'dogs' })).toBeDefined();
  const policies = await kubectl('get validatingadmissionpolicybindings -o name');
  expect(policies).toContain('appdeployments-author.windlass.dev');
  expect(policies).not.toContain('namespace-guard');
  expect(await kubectl('get clusterrolebindings,rolebindings -A -o name')).not.toMatch(
    /windlass-(watcher|worker|gateway)/,
  );

  // The manual removes what is left by this label.
  const left = await kubectl('get crd -l app.kubernetes.io/name=windlass -o name');
  expect(left.split('\n')).toHaveLength(DEFINITIONS.length);

  await kubectl(`delete namespace ${HOME} ${WORK} ${PROVIDERS} ${LATER} --wait=false`);
  await kubectl(`delete -f ${STAND_INS} --wait=false`);
});
