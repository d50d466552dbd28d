import { clusterRoleBindings, jobs, pods, secrets, serviceAccounts, services } from '../../api/objects.js';
import { feature as test } from '../support/feature.js';
import { ProviderBox, version } from '../support/provider-box.js';
import { until } from '../support/until.js';

const flags = (name) => ['--environment', 'default', '--verbosity', 'INFO', '--provider-name', name];

test.for([
  ['ClusterProvider', 'cp'],
  ['ServiceProvider', 'sp'],
  ['PlatformService', 'ps'],
])('a %s runs init to its end, and only then run', async ([kind, prefix], { box, expect }) => {
  const provider = new ProviderBox(box, kind);
  const N = `${prefix}-${provider.name}`;
  const dump = (file) => `printf '%s\\n' "$@" "$POD_NAME" "$POD_NAMESPACE" "$POD_SERVICE_ACCOUNT_NAME" > ${file}`;
  await provider.create({
    initCommand: provider.init(`${dump('init')}; ${box.gate('go')}`),
    runCommand: provider.run(dump('run')),
  });
  await box.noted('init 1');
  const during = await provider.reason('InitRunning');
  expect([during.phase, during.is('Initialized'), during.is('Ready')]).toEqual([
    'Progressing',
    'False InitRunning',
    'Unknown ProviderInstallationPending',
  ]);
  expect(await provider.deployment()).toBeUndefined();

  box.open('go');
  const status = await provider.ready();
  expect([status.is('Initialized'), status.is('Ready')]).toEqual(['True InitCompleted', 'True ProviderReady']);
  expect(status.serving).toEqual({ image: 'busybox:1', generation: 1 });
  await box.noted('run 1');
  expect(box.ledger()).toEqual(['init 1', 'run 1']);
  const lines = (file) => box.read(file).trim().split('\n');
  const pod = expect.stringContaining(N);
  expect(lines('init')).toEqual(['init', ...flags(provider.name), pod, 'windlass-system', `${N}-init`]);
  await expect.poll(() => lines('run')).toEqual(['run', ...flags(provider.name), pod, 'windlass-system', N]);

  const labels = {
    'app.kubernetes.io/managed-by': 'openmcp-operator',
    'app.kubernetes.io/name': kind,
    'app.kubernetes.io/instance': provider.name,
  };
  expect((await provider.deployment()).spec.selector.matchLabels).toEqual({
    ...labels,
    'app.kubernetes.io/component': 'controller',
  });
  expect((await box.kube.get(jobs, provider.at(`${N}-init`))).metadata).toMatchObject({
    labels: { ...labels, 'app.kubernetes.io/component': 'init-job' },
    annotations: { 'openmcp.cloud/provider-kind': kind, 'openmcp.cloud/provider-generation': '1' },
  });
  expect(await provider.list(services)).toEqual([]);
  expect(await provider.settled()).toMatchObject({ type: 'deployProvider', status: { name: 'COMPLETED' } });
});

test("the spec's own manifest gives the Job its arguments, variables and pull secrets", async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  const imagePullSecrets = [{ name: 'pull' }];
  const extraVolumes = [{ name: 'scratch', emptyDir: {} }];
  const extraVolumeMounts = [{ name: 'scratch', mountPath: '/scratch' }];
  const spec = {
    image: 'registry.invalid/provider:1',
    imagePullSecrets,
    env: version(1),
    verbosity: 'debug',
    extraVolumes,
    extraVolumeMounts,
  };
  await box.kube.create(provider.resource, { metadata: { name: provider.name }, spec });
  await provider.reason('PodBlocked');
  const [job] = await provider.list(jobs);
  expect(job.spec.template.spec).toMatchObject({ restartPolicy: 'Never', imagePullSecrets, volumes: extraVolumes });
  const [init] = job.spec.template.spec.containers;
  expect(init).toMatchObject({ name: 'init', imagePullPolicy: 'IfNotPresent', volumeMounts: extraVolumeMounts });
  expect(init.command).toBeUndefined();
  expect(init.args).toEqual([
    'init',
    '--environment',
    'default',
    '--verbosity',
    'debug',
    '--provider-name',
    provider.name,
  ]);
  expect(init.env.map(({ name, valueFrom }) => valueFrom?.fieldRef.fieldPath ?? name)).toEqual([
    'WINDLASS_STEP_ID',
    'V',
    'metadata.name',
    'metadata.namespace',
    'status.podIP',
    'spec.serviceAccountName',
  ]);
  await provider.deleted();
});

test('scaling, spreading, metrics and deleting the finished Job do not run init again', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  await provider.installed({ imagePullSecrets: [{ name: 'pull' }] });
  await provider.settled();
  await box.kube.delete(jobs, (await provider.list(jobs))[0].metadata);
  const rule = {
    maxSkew: 1,
    topologyKey: 'kubernetes.io/hostname',
    whenUnsatisfiable: 'ScheduleAnyway',
    labelSelector: { matchLabels: { a: 'b' } },
  };
  await provider.edit({ runReplicas: 2, topologySpreadConstraints: [rule], metrics: { port: 9090 } });
  const { metrics } = await provider.ready();

  const { replicas, template } = (await provider.deployment()).spec;
  expect([replicas, template.spec.imagePullSecrets]).toEqual([2, [{ name: 'pull' }]]);
  expect(template.spec.containers[0].args.slice(-3)).toEqual([
    '--leader-elect=true',
    '--metrics-bind-address=:9090',
    '--metrics-secure=false',
  ]);
  expect(template.metadata.annotations).toMatchObject({
    'prometheus.io/port': '9090',
    'prometheus.io/path': '/metrics',
  });
  const { matchLabels } = template.spec.topologySpreadConstraints[0].labelSelector;
  expect(matchLabels).toEqual({
    'openmcp.cloud/topology': provider.names.deployment,
    'openmcp.cloud/topology-ns': 'windlass-system',
  });
  const service = await box.kube.get(services, metrics.serviceRef);
  expect(service.metadata.name).toBe(`sp-${provider.name}-metrics`);
  expect(template.metadata.labels).toMatchObject({ ...matchLabels, ...service.spec.selector });

  await provider.edit({ runReplicas: 1, metrics: { disabled: true } });
  expect((await provider.ready()).metrics).toBeUndefined();
  expect((await provider.container()).args.at(-1)).toBe(provider.name);
  expect(await provider.list(services)).toEqual([]);
  expect(box.ledger().filter((entry) => entry.startsWith('init'))).toEqual(['init 1']);
});

test('an upgrade leaves the running version alone until its init has completed', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  await provider.installed();
  await provider.edit({ image: 'busybox:2', env: version(2), initCommand: provider.init(box.gate('go')) });
  await box.noted('init 2');
  expect((await provider.container()).image).toBe('busybox:1');
  box.open('go');
  expect((await provider.ready()).serving).toEqual({ image: 'busybox:2', generation: 2 });
  await box.noted('run 2');
  expect(box.ledger()).toEqual(['init 1', 'run 1', 'init 2', 'run 2']);
});

test('a provider may elect a leader and nothing else, and roles that an administrator adds stay', async ({
  box,
  expect,
}) => {
  const provider = new ProviderBox(box);
  const { runAccount, initAccount } = provider.names;
  await provider.installed();
  expect(await provider.list(clusterRoleBindings)).toEqual([]);
  const asked = [
    [runAccount, 'update', 'leases'],
    [runAccount, 'update', 'leases', 'kube-system'],
    [runAccount, 'get', 'secrets'],
    [initAccount, 'create', 'configmaps'],
  ];
  expect(await Promise.all(asked.map((question) => provider.can(...question)))).toEqual([true, false, false, false]);

  await provider.kubectl([
    'create',
    'clusterrolebinding',
    provider.name,
    '--clusterrole=view',
    `--serviceaccount=windlass-system:${runAccount}`,
  ]);
  await provider.kubectl(['annotate', 'serviceaccount', runAccount, 'example.com/cloud-role=reader']);
  await provider.edit({ env: version(2) });
  await provider.ready();
  expect(
    (await box.kube.get(serviceAccounts, provider.at(runAccount))).metadata.annotations['example.com/cloud-role'],
  ).toBe('reader');
  await provider.deleted();
  expect(await box.kube.get(clusterRoleBindings, { name: provider.name })).toBeDefined();
});

test('status.resources survives every status write', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  const resources = [{ group: 'example.com', version: 'v1', kind: 'Elsewhere' }];
  await provider.create({ initCommand: provider.init(box.gate('go')) });
  await box.noted('init 1');
  await provider.patch({ status: { resources } }, 'status');
  box.open('go');
  await provider.ready();
  await provider.edit({ env: version(2) });
  expect((await provider.ready()).resources).toEqual(resources);
  await provider.deleted();
});

test('names that openMCP cannot tell apart, or cannot use, work', async ({ box, expect }) => {
  const names = [
    box.namespace,
    `${box.namespace}-init`,
    `${box.namespace}.dotted`,
    `${box.namespace}.${'x'.repeat(239)}`,
  ];
  const providers = names.map((name) => new ProviderBox(box, 'ClusterProvider', name));
  const statuses = await Promise.all(providers.map((provider) => provider.installed({ metrics: {} })));
  const made = statuses.flatMap(({ inventory }) => inventory.map(({ kind, name }) => `${kind} ${name}`));
  expect(new Set(made).size).toBe(4 * 5);
  await Promise.all(providers.map((provider) => provider.deleted()));
});

test('a webhook Secret is mounted when it comes late, and openMCP’s name goes to one kind only', async ({
  box,
  expect,
}) => {
  const [older, younger] = ['ClusterProvider', 'ServiceProvider'].map((kind) => new ProviderBox(box, kind));
  await older.installed();
  await younger.installed();
  const mounted = (provider) =>
    until('the mount', async () => (await provider.deployment()).spec.template.spec.volumes?.[0].secret.secretName);
  await box.kube.create(secrets, { metadata: older.at(`${older.name}-webhook-tls`) });
  expect(await mounted(older)).toBe(`${older.name}-webhook-tls`);
  expect((await older.container()).volumeMounts).toEqual([
    { name: 'webhook-tls', mountPath: '/tmp/k8s-webhook-server/serving-certs', readOnly: true },
  ]);
  await box.kube.create(secrets, { metadata: older.at(`sp-${older.name}-webhook-tls`) });
  expect(await mounted(younger)).toBe(`sp-${older.name}-webhook-tls`);
  expect(box.ledger().filter((entry) => entry.startsWith('init'))).toHaveLength(2);
  await Promise.all([older.deleted(), younger.deleted()]);
});

test('operation: ignore holds everything back, and reconcile is removed without running init', async ({
  box,
  expect,
}) => {
  const operation = 'openmcp.cloud/operation';
  const [ignored, other] = [new ProviderBox(box), new ProviderBox(box, 'ClusterProvider')];
  await ignored.create({ env: version('ignored') }, { annotations: { [operation]: 'ignore' } });
  await other.installed();
  expect([(await ignored.get()).metadata.finalizers, await ignored.objects()]).toEqual([undefined, []]);

  await ignored.annotate(operation, 'reconcile');
  await ignored.ready();
  await ignored.annotate(operation, 'reconcile');
  await until('the annotation to go', async () => !(await ignored.get()).metadata.annotations?.[operation]);
  await ignored.settled();
  expect(box.ledger().filter((entry) => entry === 'init ignored')).toHaveLength(1);

  await ignored.annotate(operation, 'ignore');
  await ignored.delete();
  await other.deleted();
  expect(await ignored.list(pods)).not.toEqual([]);
  await ignored.annotate(operation, null);
  await ignored.gone();
});

test.for([
  [{ image: undefined }, 'spec.image: Required'],
  [{ image: '' }, 'spec.image'],
  [{ verbosity: 'Loud' }, 'spec.verbosity'],
  [{ runReplicas: 0 }, 'spec.runReplicas'],
  [{ env: [{ name: 'POD_IP', value: 'x' }] }, 'spec.env[0].name'],
  [{ env: [...version(1), ...version(2)] }, 'spec.env[1]: Duplicate'],
])('the schema refuses, naming $1', async ([spec, field], { box, expect }) => {
  await expect(new ProviderBox(box).create(spec)).rejects.toThrow(field);
});

test.for([
  [{ extraVolumeMounts: [{ name: 'none', mountPath: '/x' }] }, /spec\.extraVolumeMounts\[0\]\.name: Not found/],
  [
    { topologySpreadConstraints: [{ topologyKey: 'zone', maxSkew: 0 }] },
    /[^.]spec\.topologySpreadConstraints\[0\]\.maxSkew/,
  ],
])('what only a dry run can refuse is Stalled before init: $1', async ([spec, message], { box, expect }) => {
  const provider = new ProviderBox(box);
  await provider.create(spec);
  const status = await provider.reason('InvalidSpec');
  expect([status.message, status.is('Initialized')]).toEqual([
    expect.stringMatching(message),
    'False InitJobCreationFailed',
  ]);
  await provider.deleted();
  expect([box.ledger(), await provider.objects()]).toEqual([[], []]);
});

test('the example runs init and then run', async ({ box, expect }) => {
  const provider = new ProviderBox(box, 'ServiceProvider', 'greeter');
  await provider.kubectl(['apply', '-f', 'examples/provider.yaml']);
  await provider.ready();
  const rest = '--environment default --verbosity DEBUG --provider-name greeter\n';
  expect((await provider.kubectl(['logs', 'job/sp-greeter-init'])).stdout).toBe(
    `Initialising as sp-greeter-init: init ${rest}`,
  );
  expect((await provider.kubectl(['logs', 'deployment/sp-greeter'])).stdout).toMatch(
    new RegExp(`^hello from sp-greeter-\\S+: run ${rest}$`),
  );
});
