// Each kind of wait costs few timers, and ends soon after its cause. WAIT_SECONDS=90 makes each last that long.
import { setTimeout } from 'node:timers/promises';
import { expect } from 'vitest';
import { appDeployments } from '../../api/app-deployment.js';
import { tokenSecretName } from '../../api/gateway.js';
import { clusterResource, configMaps, resource, resourceQuotas, secrets, serviceAccounts } from '../../api/objects.js';
import { TASK_QUEUE, workflowId } from '../../api/workflows.js';
import { Environment } from '../operation/environment.js';
import { ChainBox, configMap, installCrd } from '../supply-chain/chain-box.js';
import { feature } from '../support/feature.js';
import { fillQuota } from '../support/quota.js';
import type { Sandbox } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { oneApp } from '../system/manifests.js';
import { idle, SystemBox } from '../system/support.js';

const WAIT_MS = Number(process.env.WAIT_SECONDS ?? 0) * 1000;
const priorityClasses = clusterResource('scheduling.k8s.io/v1', 'PriorityClass', 'priorityclasses');
const policies = clusterResource(
  'admissionregistration.k8s.io/v1',
  'ValidatingAdmissionPolicy',
  'validatingadmissionpolicies',
);
const bindings = clusterResource('admissionregistration.k8s.io/v1', 'ValidatingAdmissionPolicyBinding');
const webhooks = clusterResource('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration');

/** Waits until the run has slept for a few seconds on one timer of some minutes, which rules out any polling. */
async function expectAsleep({ stack }: Sandbox, id: string) {
  await setTimeout(WAIT_MS);
  const timers = await until(`${id} to sleep`, async () => {
    const { events } = await stack.temporal.workflow.getHandle(id).fetchHistory();
    const started = events.flatMap((event) => event.timerStartedEventAttributes ?? []);
    const isQuiet = Number(events.at(-1).eventTime.seconds) * 1000 < Date.now() - 3000;
    return isQuiet && Number(started.at(-1)?.startToFireTimeout.seconds) >= 240 && started;
  });
  if (WAIT_MS) console.log(`${id}: ${timers.length} timers`);
  expect(timers.length).toBeLessThanOrEqual(10);
}

async function expectCheapWait(box: Sandbox, kind: string, name: string, end, isOver) {
  await expectAsleep(box, workflowId({ kind, ...box.at(name) }));
  await end();
  const ended = Date.now();
  await isOver();
  if (WAIT_MS) console.log(`${kind} ${box.namespace}/${name}: over after ${Date.now() - ended} ms`);
  expect(Date.now() - ended).toBeLessThan(15_000);
}

/** For the AppDeployment `app`, until its Job has been created. */
async function expectJobToWait(box: Sandbox, pod: object, cause: RegExp, end) {
  await box.create('app', { provision: box.job('+app', '', { pod }) });
  const { blockedBy } = await box.says('app', cause);
  const hasStarted = () => box.status('app', 'started', ({ jobCounts }) => jobCounts?.provision);
  await expectCheapWait(box, 'AppDeployment', 'app', end, hasStarted);
  expect((await box.phase('app', 'Ready')).blockedBy).toBeUndefined();
  return blockedBy;
}

feature('a missing service account', async ({ box }) => {
  const create = () => box.kube.create(serviceAccounts, { metadata: box.at('late') });
  const blockedBy = await expectJobToWait(box, { serviceAccountName: 'late' }, /"late" not found/, create);
  expect(blockedBy).toMatchObject([{ kind: 'ServiceAccount', name: 'late', until: 'Created' }]);
});

feature('a full quota', async ({ box }) => {
  await fillQuota(box.kube, box.at('full'), 'pods');
  const raise = () => box.kube.merge(resourceQuotas, box.at('full'), { spec: { hard: { pods: '5' } } });
  const blockedBy = await expectJobToWait(box, {}, /exceeded quota/, raise);
  expect(blockedBy).toMatchObject([{ kind: 'ResourceQuota', name: 'full', resources: ['pods'] }]);
});

feature('a missing PriorityClass', async ({ box }) => {
  const create = () => box.kube.create(priorityClasses, { metadata: { name: box.namespace }, value: 1 });
  await expectJobToWait(box, { priorityClassName: box.namespace }, /no PriorityClass/, create);
});

/** Resolves to what removes the webhook again. */
async function breakWebhook(box: Sandbox, resources: string[], operation: string) {
  const webhook = {
    name: `${box.namespace}.waits.windlass.dev`,
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    clientConfig: { service: box.at('absent') },
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': box.namespace } },
    rules: [
      { apiGroups: ['*'], apiVersions: ['*'], resources, operations: [operation] },
      { apiGroups: [''], apiVersions: ['*'], resources: ['configmaps'], operations: ['CREATE'] },
    ],
  };
  const { metadata } = await box.kube.create(webhooks, { metadata: { name: box.namespace }, webhooks: [webhook] });
  const tryOne = () => box.kube.create(configMaps, { metadata: box.at('probe') }, { dryRun: true });
  await until('the webhook to be called', () => tryOne().then(() => false, Boolean));
  return () => box.kube.delete(webhooks, metadata);
}

feature.for(['jobs', 'controllerrevisions'])('a webhook for %s that is down', async (plural, { box }) => {
  await expectJobToWait(box, {}, /failed calling webhook/, await breakWebhook(box, [plural], 'CREATE'));
});

feature('a policy that forbids deleting an Operation that has expired', async ({ box }) => {
  const environment = new Environment(box);
  await environment.provisioned([environment.app('db')], { ttl: '1h' });
  const metadata = { name: box.namespace };
  const matchConstraints = {
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': box.namespace } },
    resourceRules: [{ apiGroups: ['*'], apiVersions: ['*'], resources: ['operations'], operations: ['DELETE'] }],
  };
  const validations = [{ expression: 'false', message: 'frozen' }];
  await box.kube.create(policies, { metadata, spec: { matchConstraints, validations } });
  await box.kube.create(bindings, { metadata, spec: { policyName: metadata.name, validationActions: ['Deny'] } });
  await until('the policy to apply', () => environment.delete({ dryRun: ['All'] }).then(() => false, Boolean));
  await environment.edit({ ttl: '1s' });
  expect((await environment.reason('WaitingForCluster')).message).toMatch(/Expired: delete the Operation.*frozen/);
  const allow = () => box.kube.delete(bindings, metadata);
  await expectCheapWait(box, 'Operation', 'env', allow, () => box.noted('-db'));
});

feature('a Secret that a teardown needs', async ({ box }) => {
  const container = { envFrom: [{ secretRef: { name: 'late' } }] };
  await box.provisioned('app', { teardown: box.job('-app', '', { container }) });
  await box.delete('app');
  await box.says('app', /the Secret late/);
  const create = () => box.kube.create(secrets, { metadata: box.at('late') });
  await expectCheapWait(box, 'AppDeployment', 'app', create, () => box.noted('-app'));
});

feature("a name that an Operation's application needs", async ({ box }) => {
  const environment = new Environment(box);
  await environment.create([environment.app('db')], {}, { annotations: { 'windlass.dev/suspend': 'true' } });
  const id = await until('its ID', async () => (await environment.get()).status?.operationId);
  await box.create(`${id}-db`, {}, { annotations: { 'windlass.dev/suspend': 'true', 'windlass.dev/abandon': 'true' } });
  await environment.annotate('suspend', null);
  await environment.reason('ObjectConflict');
  const remove = () => box.kube.delete(appDeployments, box.at(`${id}-db`));
  await expectCheapWait(box, 'Operation', 'env', remove, () => box.noted('+db'));
});

feature('a cancellation that a webhook keeps out of status is recorded afterwards', async ({ box }) => {
  await box.create('app', { provision: box.job('+app', box.gate('never')) });
  await box.noted('+app');
  const mend = await breakWebhook(box, ['appdeployments/status'], 'UPDATE');
  await box.workflow('app').cancel();
  await until('the refusal', async () => /Try again after.*calling webhook/.test(await box.historyText('app')));
  await mend();
  await box.reason('app', 'Cancelled');
});

feature('a System that waits for the name of its token can be cancelled', async ({ box }) => {
  const system = new SystemBox(box);
  await box.kube.create(secrets, { metadata: box.at(tokenSecretName(system.name)) });
  await system.create();
  await system.reason('ObjectConflict');
  await system.workflow().cancel();
  await expect(system.workflow().result()).rejects.toThrow('cancelled');
  await system.reason('Cancelled');
});

feature("a System's pod that cannot start", async ({ box }) => {
  const system = new SystemBox(box);
  await system.create();
  await system.add('a', oneApp({ api: idle('', { envFrom: [{ configMapRef: { name: 'late' } }] }) }));
  await system.version('a', 'PodBlocked');
  const create = () => box.kube.create(configMaps, { metadata: box.at('late') });
  await expectCheapWait(box, 'System', 'order', create, () => system.version('a', 'VersionReady', 'Released'));
});

feature("a Workload's rights, its CRD, and a name that it needs", async ({ box }) => {
  const chain = new ChainBox(box);
  const gadgets = resource(`${box.namespace}.windlass.dev/v1`, 'Gadget');
  const gadget = { apiVersion: gadgets.apiVersion, kind: gadgets.kind, metadata: { name: 'gadget' } };
  await box.kube.create(configMaps, { metadata: box.at('taken') });
  await chain.chain([chain.step('config', { template: configMap('taken') })]);
  await chain.workload();
  await chain.says(/cannot get resource/);
  const expectWait = (end, isOver) => expectCheapWait(box, 'Workload', 'app', end, isOver);
  await expectWait(
    () => chain.grantAll(),
    () => chain.says(/belongs to someone else/),
  );
  await expectWait(
    () => box.kube.delete(configMaps, box.at('taken')),
    () => chain.reason('Ready'),
  );
  await chain.chain([chain.step('gadget', { template: gadget })]);
  await chain.says(/once its CRD is installed/);
  await expectWait(
    () => installCrd(box.kube, gadgets),
    () => chain.reason('Ready'),
  );
});

feature('applyResource, while its object waits', async ({ box }) => {
  const provision = box.job('+app', '', { pod: { serviceAccountName: 'late' } });
  const options = { taskQueue: TASK_QUEUE, workflowId: box.namespace, args: [box.manifest('app', { provision })] };
  const run = await box.stack.temporal.workflow.start('applyResource', options);
  await box.says('app', /"late" not found/);
  await expectAsleep(box, run.workflowId);
  await box.kube.create(serviceAccounts, { metadata: box.at('late') });
  await box.phase('app', 'Ready');
  const ready = Date.now();
  expect(await run.result()).toMatchObject({ phase: 'Ready' });
  expect(Date.now() - ready).toBeLessThan(15_000);
});

feature('an Operation is not woken for each write to its AppDeployments', async ({ box }) => {
  const environment = new Environment(box);
  await environment.provisioned([environment.app('a'), environment.app('b', ['a']), environment.app('c', ['b'])]);
  const run = box.stack.temporal.workflow.getHandle(workflowId({ kind: 'Operation', ...environment.at }));
  const { events } = await run.fetchHistory();
  const signals = events.filter((event) => event.workflowExecutionSignaledEventAttributes).length;
  if (WAIT_MS) console.log(`${signals} signals`);
  // One to start. Then for each application, at most: created, started, and Ready.
  expect(signals).toBeLessThanOrEqual(1 + 3 * 3);
});
