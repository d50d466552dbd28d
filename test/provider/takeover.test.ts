// Providers as openMCP's own operator leaves them, and Windlass restarted with other settings.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import {
  clusterRoleBindings,
  deployments,
  jobs,
  namespaces,
  roleBindings,
  roles,
  serviceAccounts,
  services,
} from '../../api/objects.js';
import { isRolledOut } from '../../plan/rollout.js';
import { resourcePath } from '../../platform/kube/client.js';
import { Windlass } from '../../sdk/index.js';
import { ProviderBox, version } from '../support/provider-box.js';
import { Sandbox } from '../support/sandbox.js';
import { type Stack, startStack } from '../support/stack.js';
import { until } from '../support/until.js';

let stack: Stack;
beforeAll(async () => void (stack = await startStack()));
afterEach(() => stopWindlass());
afterAll(() => stack?.stop());

const stopWindlass = () => Promise.all(stack.processes.map((command) => command.stop()));
const eventually = { timeout: 30_000 };

async function newProvider(home = 'openmcp-system') {
  const box = await Sandbox.create(stack);
  await stack.kube.apply(namespaces, { metadata: { name: home } });
  return new ProviderBox(box, 'ServiceProvider', box.namespace, home);
}

/** Makes what the original makes. Without `initScript`, it has finished and the provider is Ready. */
async function leftByOriginal(provider: ProviderBox, initScript?: string) {
  const { name, home: namespace } = provider;
  const N = `sp-${name}`;
  const initCommand = provider.init(initScript);
  await provider.create({ initCommand }, { finalizers: ['openmcp.cloud/finalizer'] });
  const make = (resource, object, component, body = {}) => {
    const metadata = {
      namespace: resource === clusterRoleBindings ? undefined : namespace,
      labels: labels(component),
      ...object,
    };
    const path = resourcePath(resource, { namespace: metadata.namespace });
    const { apiVersion, kind } = resource;
    return stack.kube.transport.json({
      method: 'POST',
      path,
      query: { fieldManager: 'openmcp-operator' },
      body: { apiVersion, kind, metadata, ...body },
    });
  };
  const labels = (component) => ({
    'app.kubernetes.io/managed-by': 'openmcp-operator',
    'app.kubernetes.io/name': 'ServiceProvider',
    'app.kubernetes.io/instance': name,
    'app.kubernetes.io/component': component,
  });
  const grant = (kind, role, account) => ({
    roleRef: { kind, name: role },
    subjects: [{ kind: 'ServiceAccount', namespace, name: account }],
  });
  const container = (containerName, command) => ({
    name: containerName,
    image: 'busybox:1',
    env: version(1),
    args: [...command, '--environment=old'],
  });

  await make(serviceAccounts, { name: `${N}-init` }, 'init-job');
  await make(
    clusterRoleBindings,
    { name: `openmcp.cloud:${N}-init` },
    'init-job',
    grant('ClusterRole', 'cluster-admin', `${N}-init`),
  );
  await make(roles, { name: `${N}-init` }, 'init-job');
  await make(roleBindings, { name: `${N}-init` }, 'init-job', grant('Role', `${N}-init`, `${N}-init`));
  const template = {
    spec: { restartPolicy: 'Never', serviceAccountName: `${N}-init`, containers: [container('init', initCommand)] },
  };
  await make(jobs, { name: `${N}-init`, annotations: { 'openmcp.cloud/provider-generation': '1' } }, 'init-job', {
    spec: { template },
  });
  await provider.box.noted('init 1');
  if (initScript) return provider.patch({ status: { phase: 'Progressing', observedGeneration: 1 } }, 'status');

  await make(serviceAccounts, { name: N }, 'controller');
  await make(
    clusterRoleBindings,
    { name: `openmcp.cloud:${N}` },
    'controller',
    grant('ClusterRole', 'cluster-admin', N),
  );
  const matchLabels = { ...labels('controller'), vintage: 'old' };
  const metadata = { labels: matchLabels, annotations: { 'prometheus.io/scrape': 'true' } };
  const run = { ...container(N, provider.run()), ports: [{ name: 'metrics-http', containerPort: 8080 }] };
  await make(deployments, { name: N }, 'controller', {
    spec: { selector: { matchLabels }, template: { metadata, spec: { serviceAccountName: N, containers: [run] } } },
  });
  await make(services, { name: `${N}-metrics` }, 'controller', {
    spec: { selector: matchLabels, ports: [{ port: 8080 }] },
  });
  await until('its pod', async () => isRolledOut(await provider.deployment()));
  return provider.patch({ status: { phase: 'Ready', observedGeneration: 1 } }, 'status');
}

const bindings = async (provider) =>
  (await provider.list(clusterRoleBindings)).map(({ metadata, roleRef }) => `${metadata.name} ${roleRef.name}`);

test('a running provider is adopted in place, a running init too, and one elsewhere is Stalled', async () => {
  const [ready, initialising, elsewhere] = await Promise.all([newProvider(), newProvider(), newProvider('elsewhere')]);
  await Promise.all([
    leftByOriginal(ready),
    leftByOriginal(initialising, initialising.box.gate('go')),
    leftByOriginal(elsewhere),
  ]);
  const before = await ready.deployment();
  await stack.serve('run', { WINDLASS_PROVIDER_NAMESPACE: 'openmcp-system' });

  await ready.says(/^Serving busybox:1$/);
  const adopted = await ready.deployment();
  expect([adopted.metadata.uid, adopted.spec]).toEqual([before.metadata.uid, before.spec]);
  expect(ready.box.ledger()).toEqual(['init 1', 'run 1']);
  expect([await bindings(ready), await ready.list(roles)]).toEqual([
    [`openmcp.cloud:sp-${ready.name} cluster-admin`],
    [],
  ]);
  await ready.event('TakenOver', /ClusterRoleBinding .* stays/);
  await ready.event('TakenOver', /--environment=old/);

  await ready.edit({ env: version(2) });
  await ready.says(/generation 2/);
  const { metadata, spec } = await ready.deployment();
  expect([metadata.uid, spec.selector]).toEqual([before.metadata.uid, before.spec.selector]);
  expect([spec.template.metadata.annotations, spec.template.spec.containers[0].ports]).toEqual([undefined, undefined]);
  expect(await ready.list(services)).toEqual([]);

  await initialising.reason('InitRunning');
  expect(await bindings(initialising)).toHaveLength(1);
  initialising.box.open('go');
  await initialising.ready();
  await initialising.box.noted('run 1');
  expect([initialising.box.ledger(), await bindings(initialising)]).toEqual([['init 1', 'run 1'], []]);

  expect((await elsewhere.reason('WrongNamespace')).message).toContain('--provider-namespace elsewhere');
  expect((await elsewhere.list(deployments)).map((found) => found.metadata.namespace)).toEqual(['elsewhere']);
  await stack.kube.delete(deployments, elsewhere.at());
  expect((await elsewhere.ready()).namespace).toBe('openmcp-system');

  for (const provider of [ready, initialising, elsewhere]) await provider.delete();
  for (const provider of [ready, initialising, elsewhere]) {
    await provider.gone();
    await expect.poll(() => provider.objects(), eventually).toEqual([]);
  }
});

test('settings reach providers that exist, drift while it was down is mended, and a plain restart starts nothing', async () => {
  const box = await Sandbox.create(stack);
  const [provider, quiet] = ['ServiceProvider', 'ClusterProvider'].map(
    (kind) => new ProviderBox(box, kind, box.namespace, 'made-on-demand'),
  );
  const settings = { WINDLASS_PROVIDER_NAMESPACE: 'made-on-demand' };
  const initCommand = provider.init(`[ "$3" = default ] || { echo "in $3" >> ledger; ${box.gate('go')}; }`);
  await stack.serve('run', { ...settings, WINDLASS_ALLOW_CLUSTER_SCOPED: 'false' });
  const windlass = new Windlass(stack.temporal);
  await expect(windlass.apply(provider.manifest())).rejects.toThrow('--allow-cluster-scoped');
  await Promise.all([provider.installed({ initCommand }), quiet.installed({ env: version('quiet') })]);
  await provider.settled();
  const { runId } = await quiet.settled();

  await stopWindlass();
  await provider.kubectl(['set', 'image', `deployment/${provider.names.deployment}`, '*=busybox:9']);
  await stack.serve('run', { ...settings, WINDLASS_ALLOW_CLUSTER_SCOPED: 'true' });
  await expect.poll(async () => (await provider.container()).image, eventually).toBe('busybox:1');
  expect((await quiet.workflow().describe()).runId).toBe(runId);
  await windlass.delete({ apiVersion: quiet.resource.apiVersion, kind: quiet.kind, name: quiet.name });
  expect((await windlass.apply(provider.manifest({ initCommand }))).phase).toBe('Ready');

  await stopWindlass();
  await stack.serve('run', { ...settings, WINDLASS_ENVIRONMENT: 'staging', WINDLASS_PROVIDER_CLUSTER_ROLE: 'view' });
  await provider.says(/may not bind the ClusterRole view\. Run `windlass install/);
  await stack.launch(['install', '--rbac', '--provider-cluster-role', 'view'], { KUBECONFIG: stack.cluster.kubeconfig })
    .exited;
  await box.noted('in staging');
  const N = `openmcp.cloud:sp-${provider.name}`;
  expect(await bindings(provider)).toEqual([`${N} view`, `${N}-init view`]);
  await provider.annotate('windlass.dev/suspend', 'true');
  box.open('go');
  await provider.reason('Suspended');
  expect(await bindings(provider)).toEqual([`${N} view`]);
  await provider.annotate('windlass.dev/suspend', null);
  await provider.ready();
  expect((await provider.container()).args.join(' ')).toContain('--environment staging');
  await stack.kube.delete(clusterRoleBindings, { name: N });
  await expect.poll(() => bindings(provider), eventually).toEqual([`${N} view`]);

  await stopWindlass();
  await stack.serve('run', { ...settings, WINDLASS_ENVIRONMENT: 'staging' });
  await expect.poll(() => bindings(provider), eventually).toEqual([]);

  const { uid } = (await provider.deployment()).metadata;
  await stack.kube.delete(namespaces, { name: provider.home });
  await until('a new Deployment', async () => {
    const deployment = await provider.deployment();
    return isRolledOut(deployment) && deployment.metadata.uid !== uid;
  });
  expect(box.ledger().filter((entry) => entry === 'init 1')).toHaveLength(2);
});
