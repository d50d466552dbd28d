import { crds, isEstablished } from '../../api/manifests/crds.js';
import { controllerRevisions, deployments, resource, roleBindings, serviceAccounts } from '../../api/objects.js';
import { resourcePath } from '../../platform/kube/client.js';
import { feature as test } from '../support/feature.js';
import { ProviderBox, version } from '../support/provider-box.js';
import { replace, replaceAndRecover } from '../support/replace.js';
import { until } from '../support/until.js';

const eventually = { timeout: 30_000 };

test('its Deployment, accounts and binding are put back when deleted', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  const { inventory } = await provider.installed({ metrics: {} });
  expect(inventory.map(({ kind }) => kind)).toEqual([
    'ServiceAccount',
    'ServiceAccount',
    'RoleBinding',
    'Deployment',
    'Service',
  ]);
  for (const entry of inventory) {
    const kind = resource(entry.apiVersion, entry.kind);
    await box.kube.delete(kind, entry);
    await until(`${entry.kind} to be back`, () => box.kube.get(kind, entry));
  }
  await box.noted('run 1', 2);
  await provider.ready();
  expect(box.ledger()).toEqual(['init 1', 'run 1', 'run 1']);
  await provider.event('Repaired', /Put back Deployment .* deleted/);
});

test('its marks are put back after kubectl replace, and nothing runs again', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  const recover = (given = {}) => replaceAndRecover(box, provider.resource, { name: provider.name }, given);
  await provider.create({ initCommand: provider.init(box.gate('go')), retry: { attempts: 1 } });
  await box.noted('init 1');
  await recover();
  box.open('go');
  await provider.ready();
  await recover();
  await replace(box, deployments, provider.at());
  await until('its labels', async () => (await provider.deployment()).metadata.labels?.['windlass.dev/owner']);

  await provider.edit({ initCommand: provider.init('exit 1'), onFailure: 'Keep' });
  await provider.reason('InitFailed');
  await recover();
  const annotations = { 'windlass.dev/suspend': 'true' };
  await provider.patch({ metadata: { annotations } });
  await recover({ annotations });
  expect(box.ledger()).toEqual(['init 1', 'run 1', 'init 1']);
});

test('edits by hand are undone, additions and removed labels too', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  const target = `deployment/${provider.names.deployment}`;
  await provider.installed();
  const shape = async () => {
    const { metadata, spec } = await provider.deployment();
    return [metadata.labels, spec.paused, spec.replicas, spec.template.spec];
  };
  const before = await shape();
  for (const edit of [
    ['set', 'image', target, '*=busybox:9'],
    ['set', 'env', target, 'EXTRA=1'],
    ['scale', target, '--replicas=0'],
    ['rollout', 'pause', target],
    [
      'patch',
      target,
      '--field-manager=dashboard',
      '--type=json',
      '-p',
      JSON.stringify([
        {
          op: 'replace',
          path: '/spec/template/spec/containers/0/env/0',
          value: { name: 'V', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
        },
      ]),
    ],
    ['label', target, 'windlass.dev/owner-kind-'],
  ]) {
    expect((await provider.kubectl(edit)).code).toBe(0);
    await expect.poll(shape, eventually).toEqual(before);
  }
  const [binding] = await provider.list(roleBindings);
  await box.kube.merge(roleBindings, binding.metadata, {
    subjects: [...binding.subjects, { kind: 'User', name: 'sam' }],
  });
  await expect.poll(async () => (await provider.list(roleBindings))[0].subjects, eventually).toEqual(binding.subjects);
});

test("a rollout restart and an autoscaler's replicas are left alone, until runReplicas changes", async ({
  box,
  expect,
}) => {
  const provider = new ProviderBox(box);
  await provider.installed();
  await provider.kubectl(['rollout', 'restart', `deployment/${provider.names.deployment}`]);
  await box.noted('run 1', 2);
  const scale = {
    path: resourcePath(deployments, provider.at(), 'scale'),
    query: { fieldManager: 'kube-controller-manager' },
  };
  await box.kube.transport.json({
    method: 'PATCH',
    ...scale,
    body: { spec: { replicas: 2 } },
    contentType: 'application/merge-patch+json',
  });
  await box.noted('run 1', 3);
  await provider.edit({ env: version(2) });
  await provider.ready();
  const { spec } = await provider.deployment();
  expect([spec.replicas, Object.keys(spec.template.metadata.annotations)]).toEqual([
    2,
    ['kubectl.kubernetes.io/restartedAt'],
  ]);
  await provider.edit({ runReplicas: 3 });
  await provider.ready();
  expect((await provider.deployment()).spec.replicas).toBe(3);
});

test('the serving version is put back while a new init runs, and after it has failed', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  await provider.installed();
  await provider.edit({
    env: version(2),
    initCommand: provider.init(`${box.gate('go')}; exit 1`),
    retry: { attempts: 1 },
  });
  await box.noted('init 2');
  await box.kube.delete(deployments, provider.at());
  await box.noted('run 1', 2);
  box.open('go');
  await provider.reason('InitFailed');
  await box.kube.delete(deployments, provider.at());
  await box.noted('run 1', 3);
  expect(box.ledger()).not.toContain('run 2');
});

test('losing its revision restarts nothing', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  const { revision } = await provider.installed();
  await box.kube.delete(controllerRevisions, provider.at(revision));
  await provider.edit({ timeout: '2h' });
  await provider.ready();
  expect([(await provider.deployment()).metadata.generation, box.ledger()]).toEqual([1, ['init 1', 'run 1']]);
});

test("someone else's object with one of its names is never taken or deleted", async ({ box, expect }) => {
  const [provider, first] = [new ProviderBox(box), new ProviderBox(box, 'ClusterProvider')];
  await first.installed();
  const theirs = await box.kube.create(serviceAccounts, { metadata: provider.at(provider.names.initAccount) });
  await provider.create();
  expect((await provider.reason('ObjectConflict')).is('Stalled')).toBe('True ObjectConflict');
  await provider.deleted();
  expect((await box.kube.get(serviceAccounts, theirs.metadata)).metadata.resourceVersion).toBe(
    theirs.metadata.resourceVersion,
  );
});

test('deletion stops the pods, and only then removes their rights and all else', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  await provider.installed({
    metrics: {},
    runCommand: provider.run(`trap 'echo stopping >> ledger; ${box.gate('go')}; exit' TERM; echo up >> ledger`),
  });
  await box.noted('up');
  await provider.delete();
  await box.noted('stopping');
  const status = await provider.says(/Waiting for its pods to stop/);
  expect([status.phase, status.is('Uninstalled')]).toEqual(['Uninstalling', 'False Uninstalling']);
  expect(status.conditions.map(({ type }) => type)).not.toContain('Initialized');
  expect(await provider.can(provider.names.runAccount, 'update', 'leases')).toBe(true);
  box.open('go');
  await provider.gone();
  await expect.poll(() => provider.objects(), eventually).toEqual([]);
  expect((await provider.settled()).type).toBe('removeProvider');
});

test('deletion lets a working init finish, and starts nothing after it', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  await provider.create({ initCommand: provider.init(`${box.gate('go')}; echo done >> ledger`) });
  await box.noted('init 1');
  await provider.delete();
  await provider.status('Uninstalling', ({ phase }) => phase === 'Uninstalling');
  box.open('go');
  await provider.gone();
  expect(box.ledger()).toEqual(['init 1', 'done']);
  await expect.poll(() => provider.objects(), eventually).toEqual([]);
});

test('a ServiceProvider keeps running until the objects that it serves are gone', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  const group = `${box.namespace}.example.com`;
  const versions = [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }];
  const crd = {
    metadata: { name: `mice.${group}` },
    spec: { group, scope: 'Namespaced', names: { kind: 'Mouse', plural: 'mice' }, versions },
  };
  const mice = resource(`${group}/v1`, 'Mouse', 'mice');
  await box.kube.create(crds, crd);
  await until('the CRD', async () => isEstablished(await box.kube.get(crds, crd.metadata)));
  await box.kube.create(mice, { metadata: box.at('jerry') });
  await provider.installed();
  await provider.patch({ status: { resources: [{ group, version: 'v1', kind: 'Mouse' }] } }, 'status');

  await provider.delete();
  await provider.says(/Cannot tell whether Mouse objects remain/);
  await provider.kubectl(['create', 'clusterrole', group, '--verb=list', `--resource=mice.${group}`]);
  await provider.kubectl([
    'create',
    'clusterrolebinding',
    group,
    `--clusterrole=${group}`,
    `--serviceaccount=windlass-system:${provider.names.runAccount}`,
  ]);
  await provider.says(new RegExp(`Mouse objects .* first: ${box.namespace}/jerry$`));
  expect((await provider.deployment()).metadata.deletionTimestamp).toBeUndefined();
  await box.kube.delete(deployments, provider.at());
  await box.noted('run 1', 2);
  await box.kube.delete(mice, box.at('jerry'));
  await provider.gone();
});

test('a suspended provider stays Ready and is not repaired until it is resumed', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  await provider.installed();
  await provider.patch({ metadata: { annotations: { 'windlass.dev/suspend': 'true' } }, spec: { timeout: '2h' } });
  await provider.ready();
  await provider.settled();
  await box.kube.delete(deployments, provider.at());
  await provider.reason('ProviderNotReady');
  expect(await provider.deployment()).toBeUndefined();
  await provider.annotate('windlass.dev/suspend', null);
  await box.noted('run 1', 2);
});

test('a Deployment that was replaced with another selector is Stalled until it is deleted', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  await provider.installed();
  await provider.annotate('windlass.dev/suspend', 'true');
  await provider.settled();
  const {
    metadata: { name, namespace, labels, annotations },
    spec,
  } = await provider.deployment();
  spec.selector.matchLabels.other = spec.template.metadata.labels.other = 'yes';
  await box.kube.delete(deployments, provider.at());
  await box.kube.create(deployments, { metadata: { name, namespace, labels, annotations }, spec });
  await provider.annotate('windlass.dev/suspend', null);
  expect((await provider.reason('ObjectConflict')).message).toContain('Delete it to have it made again');
  await box.kube.delete(deployments, provider.at());
  await provider.ready();
});
