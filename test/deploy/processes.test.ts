// What a production installation adds: TLS to Temporal, a leader among watchers, probes, metrics and limits.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { Registry } from 'prom-client';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { kindsOf } from '../../api/kinds.js';
import { crdName, crds } from '../../api/manifests/crds.js';
import { ACCOUNT } from '../../api/manifests/rbac.js';
import { clusterRoles, namespaces } from '../../api/objects.js';
import { issueCertificates } from '../../local-cluster/cluster/certificates.js';
import { Kube } from '../../platform/kube/client.js';
import { withDeadline } from '../../platform/temporal.js';
import { TemporalAccess } from '../../platform/temporal-access.js';
import { temporalSecurity } from '../../platform/temporal-security.js';
import { Windlass } from '../../sdk/client.js';
import { untilAllowed } from '../support/rights.js';
import { Sandbox } from '../support/sandbox.js';
import { type Stack, startStack } from '../support/stack.js';
import { until } from '../support/until.js';
import { secureTemporal } from './secure-temporal.js';

let stack: Stack;
let box: Sandbox;
let env;

beforeAll(async () => {
  stack = await startStack({ installed: false });
  box = await Sandbox.create(stack);
  const reach = { WINDLASS_FAMILIES: 'appDeployments', WINDLASS_NAMESPACES: box.namespace };
  expect(await stack.launch(['install', '--rbac'], reach).result()).toMatchObject({ code: 0 });
  await untilAllowed(stack.kube, ACCOUNT, {
    namespace: box.namespace,
    group: 'batch',
    resource: 'jobs',
    verb: 'create',
  });
  env = { ...reach, KUBECONFIG: await stack.cluster.serviceAccountKubeconfig(ACCOUNT.namespace, ACCOUNT.name) };
});
afterEach(() => Promise.all(stack.processes.map((command) => command.stop('SIGKILL'))));
afterAll(() => stack?.stop());

const behindTls = () => secureTemporal(stack.cluster.temporal.address, box.dir);

async function probed(part: string, settings = {}) {
  const command = stack.launch([part], { ...env, WINDLASS_HEALTH_ADDRESS: '127.0.0.1:0', ...settings });
  const [, address] = await command.says(/health and metrics at ([\d.:]+)/);
  const get = async (path) => {
    const response = await fetch(`http://${address}${path}`);
    return `${response.status} ${await response.text()}`.trim();
  };
  const answers = (path, pattern) => {
    let last;
    return until(
      () => `${pattern} in ${last}`,
      async () => pattern.test((last = await get(path))),
    );
  };
  return { command, get, answers };
}

test('a family that is switched off has no CRDs and no rights, and other namespaces have none either', async () => {
  const installed = (await stack.kube.list(crds)).map(({ metadata }) => metadata.name);
  expect(installed.sort()).toEqual(kindsOf('appDeployments').map(crdName).sort());
  const { rules } = await stack.kube.get(clusterRoles, { name: ACCOUNT.name });
  expect(rules.flatMap(({ resources }) => resources).sort()).toEqual([
    'customresourcedefinitions',
    'leases',
    'namespaces',
  ]);
  const may = async (...args) =>
    (await stack.kubectl(['auth', 'can-i', ...args, '--as=system:serviceaccount:windlass:windlass'])).stdout.trim();
  const answers = [
    may('create', 'jobs', '-n', box.namespace),
    may('create', 'jobs', '-n', 'default'),
    may('create', 'deployments', '-n', box.namespace),
  ];
  expect(await Promise.all(answers)).toEqual(['yes', 'no', 'no']);
});

test('so limited, and over mTLS with an API key, it provisions, reports metrics, and leaves the rest alone', async () => {
  const { settings, calls } = await behindTls();
  const outside = await Sandbox.create(stack);
  await outside.create('outside');
  const { TEMPORAL_TLS_SERVER_CA_CERT_PATH: ca, ...rest } = settings;
  const run = await probed('run', { ...rest, TEMPORAL_TLS_SERVER_CA_CERT_DATA: readFileSync(ca, 'utf8') });
  await run.answers('/readyz', /^200/);
  await Promise.all([
    box.create('bad', { provision: box.job('+bad', 'exit 1') }),
    box.create('asked', { approval: 'Always' }).then(() => box.reason('asked', 'AwaitingApproval')),
    box.provisioned('stuck', { teardown: box.job('-', 'exit 1') }),
  ]);
  await box.delete('stuck');
  await box.reason('bad', 'ProvisionFailed');
  await run.answers('/metrics', /^windlass_teardowns_failing\{kind="AppDeployment"\} 1$/m);
  await run.answers('/metrics', /^windlass_step_duration_seconds_count\{kind="AppDeployment",step="compensate"\} 1$/m);

  const metrics = (await run.get('/metrics'))
    .split('\n')
    .filter((line) => /^(windlass|temporal_workflow_completed)/.test(line) && !line.includes('_bucket'));
  expect(metrics).toEqual(
    expect.arrayContaining([
      // One has failed for good, and the other's teardown keeps failing.
      'windlass_objects{kind="AppDeployment",state="failed"} 2',
      'windlass_awaiting_approval 1',
      expect.stringMatching(/^windlass_oldest_approval_age_seconds [1-9]/),
      'windlass_retries_total{kind="AppDeployment",step="provision"} 2',
      'windlass_compensations_total{kind="AppDeployment"} 1',
      'windlass_step_duration_seconds_count{kind="AppDeployment",step="provision"} 2',
      expect.stringMatching(/^windlass_watch_age_seconds\{resource="appdeployments"\} \d/),
      expect.stringMatching(/^temporal_workflow_completed_total\{.*\} \d/),
    ]),
  );
  expect(new Set(calls.map(({ authorization }) => authorization))).toEqual(new Set(['Bearer the-api-key']));
  expect(run.command.output).not.toMatch(/forbidden|the-api-key/i);
  expect([outside.ledger(), (await outside.get('outside')).metadata.finalizers]).toEqual([[], undefined]);
  await box.annotate('stuck', 'abandon', 'true');
  await box.gone('stuck');
});

test('without its client certificate a process is alive and not ready, and says why', async () => {
  const { settings } = await behindTls();
  const watcher = await probed('watcher', {
    ...settings,
    TEMPORAL_TLS_CLIENT_CERT_PATH: '',
    TEMPORAL_TLS_CLIENT_KEY_PATH: '',
  });
  await watcher.answers('/readyz', /^503 [^]*Temporal: .*UNAVAILABLE/);
  expect(await watcher.get('/healthz')).toBe('200 ok');
  expect(await watcher.get('/metrics')).toMatch(/^windlass_ready 0$/m);
});

test('a renewed client certificate is used without a restart, once it is whole and Temporal accepts it', async () => {
  const { settings, trustOnly } = await behindTls();
  const run = await probed('run', settings);
  await run.command.says(/Worker ready/);
  const renewed = await issueCertificates('windlass');

  writeFileSync(settings.TEMPORAL_TLS_CLIENT_CERT_PATH, renewed.client.cert);
  await run.command.says(/renewed credentials: .*not a certificate and its key/);
  writeFileSync(settings.TEMPORAL_TLS_CLIENT_KEY_PATH, renewed.client.key);
  await box.provisioned('with-the-old');
  expect(run.command.output).not.toContain('Using the renewed');

  trustOnly(renewed.ca);
  await box.provisioned('with-the-new');
  await run.answers('/readyz', /^200/);
  expect(run.command.output.match(/Worker ready|Using the renewed credentials/g)).toEqual([
    'Worker ready',
    'Using the renewed credentials',
  ]);
  expect(await run.command.stop()).toBe(0);
});

test('renewed files that have no rights, or that only the worker cannot read, replace nothing', async () => {
  const { settings, renewWithoutRights } = await behindTls();
  const run = await probed('run', settings);
  await run.command.says(/Worker ready/);

  const ca = readFileSync(settings.TEMPORAL_TLS_SERVER_CA_CERT_PATH, 'utf8');
  writeFileSync(settings.TEMPORAL_TLS_SERVER_CA_CERT_PATH, ca + ca.slice(0, 200));
  await run.command.says(/renewed credentials: .*CertificateParseError/);
  writeFileSync(settings.TEMPORAL_TLS_SERVER_CA_CERT_PATH, ca);
  await run.command.says(/again those in use/);

  const grantRights = await renewWithoutRights();
  await run.command.says(/renewed credentials: .*PERMISSION_DENIED/);
  await box.provisioned('not-renewed');
  expect(await run.get('/readyz')).toBe('200 ok');
  expect(await run.get('/metrics')).toMatch(/^windlass_tls_renewal_refused 1$/m);
  expect(run.command.output).not.toContain('Using the renewed');
  grantRights();
  await run.command.says(/Using the renewed/);
  expect(await run.get('/metrics')).toMatch(/^windlass_tls_renewal_refused 0$/m);
});

test('a rotated API key is used without a restart, by the typed client too', async () => {
  const { settings, calls, revokeKey } = await behindTls();
  const path = join(box.dir, 'api-key');
  writeFileSync(path, 'first-key\n');
  const fromFile = { ...settings, TEMPORAL_API_KEY: '', TEMPORAL_API_KEY_PATH: path };
  for (const [name, value] of Object.entries(fromFile)) vi.stubEnv(name, value);
  const { temporal } = await Windlass.connect({ namespace: 'default' });
  onTestFinished(() => (vi.unstubAllEnvs(), temporal.connection.close()));
  revokeKey('wrong-key');
  const run = await probed('run', fromFile);
  await run.command.says(/Worker ready/);

  writeFileSync(path, 'wrong-key');
  await run.command.says(/Waiting for Temporal with the renewed credentials/);
  await until('the wrong key to be tried', () => calls.some(({ authorization }) => authorization.includes('wrong')));
  expect(await run.get('/metrics')).toMatch(/^windlass_tls_renewal_refused 1$/m);

  writeFileSync(path, 'second-key');
  await run.command.says(/Using the renewed credentials/);
  revokeKey('first-key');
  await box.provisioned('rotated');
  await temporal.workflow.count();
  writeFileSync(path, '');
  await temporal.workflow.count();
  expect(calls.findLast((call) => call[':path'].includes('Count')).authorization).toBe('Bearer second-key');
  expect(run.command.output).not.toMatch(/(first|second|wrong)-key/);
});

test('a call that spans a renewal keeps its deadline', async () => {
  const { settings, calls, renewWithoutRights } = await behindTls();
  for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value);
  const stopping = new AbortController();
  onTestFinished(() => void (stopping.abort(), vi.unstubAllEnvs()));
  const first = {
    temporalAddress: settings.TEMPORAL_ADDRESS,
    temporalNamespace: 'default',
    temporalSecurity: temporalSecurity(),
  };
  const access = new TemporalAccess(first);
  (await renewWithoutRights())();
  void access.followRenewals(pino({ level: 'silent' }), new Registry(), stopping.signal);

  await withDeadline(access.client, async () => {
    await until('the renewal', () => access.settings !== first);
    await access.client.workflow.count();
  });
  expect(calls.at(-1)).toMatchObject({ ':path': expect.stringMatching(/Count/), 'grpc-timeout': expect.any(String) });
});

test('one watcher leads, another takes over after SIGKILL, and SIGTERM hands over', async () => {
  const elected = { WINDLASS_LEADER_ELECTION: 'true' };
  const [first] = await Promise.all([probed('watcher', elected), stack.serve('worker', env)]);
  await first.command.says(/Watcher ready/);
  const standbys = await Promise.all([probed('watcher', elected), probed('watcher', elected)]);
  for (const standby of standbys) await standby.answers('/readyz', /^200/);
  const leaders = () => standbys.filter(({ command }) => command.output.includes('"Leading"'));
  expect(leaders()).toEqual([]);
  expect(await first.get('/metrics')).toMatch(/^windlass_leader 1$/m);
  expect(await standbys[0].get('/metrics')).not.toMatch(/^windlass_(leader 1|objects)/m);

  await first.command.stop('SIGKILL');
  const killedAt = Date.now();
  await box.create('meanwhile');
  await box.noted('+meanwhile');
  console.log(`leading watcher killed: work resumed in ${Date.now() - killedAt} ms`);
  expect(leaders()).toHaveLength(1);

  expect(await leaders()[0].command.stop()).toBe(0);
  await box.provisioned('after');
  expect(leaders()).toHaveLength(2);

  await stack.cluster.temporal.stop('SIGKILL');
  await standbys.find(({ command }) => command.running).answers('/readyz', /^503 [^]*Temporal/);
});

test("a pod's token is read again once the API server refuses the old one", async () => {
  const config = parse(readFileSync(env.KUBECONFIG, 'utf8'));
  const [token, kubeconfig, good] = [join(box.dir, 'token'), join(box.dir, 'kubeconfig'), config.users[0].user.token];
  // As the library describes a pod's own account.
  config.users[0].user = { 'auth-provider': { name: 'tokenFile', config: { tokenFile: token } } };
  writeFileSync(kubeconfig, JSON.stringify(config));
  writeFileSync(token, 'expired');

  const kube = Kube.connect({ kubeconfig });
  await expect(kube.get(namespaces, { name: 'default' })).rejects.toMatchObject({ code: 401 });
  writeFileSync(token, good);
  expect((await kube.get(namespaces, { name: 'default' })).metadata.name).toBe('default');
  kube.close();
});

test("the API server sees the kubeconfig's as-groups, as it does from kubectl", async () => {
  const config = parse(readFileSync(stack.cluster.kubeconfig, 'utf8'));
  Object.assign(config.users[0].user, { as: 'zoë', 'as-groups': ['a', 'b'], 'as-user-extra': { 'x.io/y': ['z'] } });
  const kubeconfig = join(box.dir, 'impersonating');
  writeFileSync(kubeconfig, JSON.stringify(config));
  const kube = Kube.connect({ kubeconfig });
  onTestFinished(() => kube.close());
  const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
  const { status } = await kube.transport.json({ method: 'POST', path, body: {} });
  const { stdout } = await stack.kubectl(['auth', 'whoami', '-o', 'json', '--kubeconfig', kubeconfig]);
  expect(status).toEqual(JSON.parse(stdout).status);
  expect(status.userInfo.groups).toContain('b');
});

test.for([
  [{ TEMPORAL_API_KEY: 'k', TEMPORAL_API_KEY_PATH: '/dev/null' }, 'not both'],
  [{ TEMPORAL_API_KEY_PATH: '/dev/null' }, 'The file that TEMPORAL_API_KEY_PATH names is empty'],
  [{ TEMPORAL_TLS: 'maybe' }, 'TEMPORAL_TLS must be true or false'],
  [{ TEMPORAL_TLS_CA: '/nonexistent' }, 'The file that TEMPORAL_TLS_CA names cannot be read'],
  [{ TEMPORAL_TLS_CLIENT_KEY_DATA: 'hunter2' }, 'TEMPORAL_TLS_CLIENT_KEY_DATA is not in PEM format'],
  [{ TEMPORAL_TLS_CLIENT_KEY_DATA: '-----BEGIN ' }, 'Set both'],
  [{ TEMPORAL_TLS_KEY_DATA: '-----BEGIN ', TEMPORAL_TLS_CERT_DATA: '-----BEGIN ' }, 'not a certificate and its key'],
])('%o is refused', ([variables, message]) => {
  expect(() => temporalSecurity(variables)).toThrow(message);
});

test('an API key implies TLS, unless that is switched off', () => {
  const tls = (variables) => Boolean(temporalSecurity(variables).tls);
  expect([{}, { TEMPORAL_API_KEY: 'k' }, { TEMPORAL_API_KEY: 'k', TEMPORAL_TLS: 'false' }].map(tls)).toEqual([
    false,
    true,
    false,
  ]);
});
