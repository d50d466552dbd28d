import { controllerRevisions, namespaces, pods, secrets } from '../../api/objects.js';
import { cli } from '../support/cli.js';
import { feature as test } from '../support/feature.js';
import { ProviderBox, version } from '../support/provider-box.js';
import { fillQuota } from '../support/quota.js';
import { until } from '../support/until.js';

const inits = (box) => box.ledger().filter((entry) => entry.startsWith('init'));
const podNames = async (provider) =>
  (await provider.list(pods))
    .filter(({ metadata }) => !metadata.name.includes('-init-'))
    .map(({ metadata }) => metadata.name);
const neverReady = { exec: { command: ['false'] }, periodSeconds: 1 };

test('a failed init is retried, then Stalled with its exit code and log, and the running version is untouched', async ({
  box,
  expect,
}) => {
  const provider = new ProviderBox(box);
  await provider.installed();
  const [before, running] = [await provider.deployment(), await podNames(provider)];
  await provider.edit({
    image: 'busybox:2',
    env: version(2),
    initCommand: provider.init('echo cannot migrate; [ -e fixed ] || exit 6'),
  });
  const status = await provider.reason('InitFailed');

  expect(status.message).toMatch(/attempt 2 of 2.*exit code 6: cannot migrate.*Serving busybox:1 \(generation 1\)$/);
  expect([status.is('Initialized'), status.is('Ready'), status.is('Stalled')]).toEqual([
    'False InitFailed',
    'False ProviderInstallationFailed',
    'True InitFailed',
  ]);
  expect((await provider.event('AttemptFailed', /attempt 1 of 2/)).message).toContain('after 100ms');
  expect((await provider.deployment()).metadata.generation).toBe(before.metadata.generation);
  expect(await podNames(provider)).toEqual(running);
  expect((await provider.settled()).status.name).toBe('FAILED');

  await provider.edit({ runReplicas: 2 });
  await provider.reason('InitFailed');
  expect(inits(box)).toEqual(['init 1', 'init 2', 'init 2']);
  box.open('fixed');
  await provider.annotate('windlass.dev/retry', '1');
  expect((await provider.ready()).serving.image).toBe('busybox:2');
});

test("a Secret's value that init prints stays out of status", async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  await box.kube.apply(namespaces, { metadata: { name: provider.home } });
  await box.kube.create(secrets, { metadata: provider.at(box.namespace), stringData: { key: 'swordfish' } });
  const extraVolumes = [{ name: 'key', secret: { secretName: box.namespace } }];
  await provider.create({
    extraVolumes,
    initCommand: provider.init('echo key swordfish; exit 1'),
    retry: { attempts: 1 },
  });
  const status = await provider.reason('InitFailed');
  expect(status.message).toContain('key [redacted]');
  expect(JSON.stringify(status)).not.toContain('swordfish');
});

test('an image that cannot be pulled fails by the timeout, and a new pull secret tries again', async ({
  box,
  expect,
}) => {
  const provider = new ProviderBox(box);
  await provider.create({ image: 'registry.invalid/provider:1', timeout: '4s', retry: { attempts: 1 } });
  expect((await provider.reason('InitFailed')).message).toMatch(/timed out after 4s.*ErrImagePull.*Nothing is serving/);
  await provider.edit({ imagePullSecrets: [{ name: 'pull' }] });
  await provider.status('on its second Job', ({ jobCounts }) => jobCounts.init === 2);
});

test('a rollout that crashes is rolled back, and status says which version is serving', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  await provider.installed();
  const running = await podNames(provider);
  await provider.edit({
    image: 'busybox:2',
    env: version(2),
    runCommand: provider.run('echo bad config; exit 3'),
    minReadySeconds: 3,
    timeout: '10s',
  });
  const status = await provider.reason('RolloutFailed');
  expect(status.message).toMatch(
    /busybox:2 was not available after 10s: .*exit code 3: bad config\. It was rolled back\. Serving busybox:1 \(generation 1\)$/,
  );
  expect([status.serving.image, (await provider.container()).image]).toEqual(['busybox:1', 'busybox:1']);
  const shown = await cli(box, `status ${provider.kind}/${provider.name}`).result();
  expect(shown.stdout).toMatch(/^\S+ {2}Failed[^]*init {2}Done[^]*run {2}Failed {2}The last good version is busybox:1/);
  await expect.poll(() => podNames(provider), { timeout: 20_000 }).toEqual(running);
  const { kind, metadata } = await provider.get();
  expect((await cli(box, `logs ${kind}/${metadata.name}`).result()).stdout).toContain('bad config\n');

  await provider.edit({ runCommand: provider.run(), minReadySeconds: 0, timeout: '1h' });
  expect((await provider.ready()).serving.image).toBe('busybox:2');
  expect(inits(box)).toEqual(['init 1', 'init 2']);
});

test('onFailure: Keep leaves a failed rollout in place, and going back to the old spec mends it', async ({
  box,
  expect,
}) => {
  const provider = new ProviderBox(box);
  await provider.installed();
  await provider.edit({ readinessProbe: neverReady, timeout: '2s', onFailure: 'Keep' });
  expect((await provider.reason('RolloutFailed')).message).toMatch(
    /onFailure is Keep\. The last good version is busybox:1/,
  );
  expect((await provider.container()).readinessProbe).toBeDefined();
  await provider.edit({ readinessProbe: null, timeout: '1h' });
  await provider.ready();
  expect([(await provider.container()).readinessProbe, inits(box)]).toEqual([undefined, ['init 1']]);
});

test('a first rollout that fails is removed, with its rights', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  await provider.create({ initCommand: provider.init(box.gate('go')), readinessProbe: neverReady });
  await box.noted('init 1');
  await provider.edit({ timeout: '2s' });
  box.open('go');
  expect((await provider.reason('RolloutFailed')).message).toMatch(/Its Deployment was removed\. Nothing is serving$/);
  expect((await provider.objects()).filter((object) => !/-init\b|^ControllerRevision/.test(object))).toEqual([]);
});

test('a rollout that waits for a quota does not run into its deadline', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  // No other pod asks for this, so the quota holds up no other test.
  const resources = { requests: { 'ephemeral-storage': '1Mi' } };
  await provider.create({ initCommand: provider.init(box.gate('go')), resources });
  await box.noted('init 1');
  const lift = await fillQuota(box.kube, provider.at(box.namespace), 'requests.ephemeral-storage');
  box.open('go');
  await provider.reason('WaitingForCluster');
  const { since } = (await provider.get()).status.work;
  await until('a second to pass', async () => Date.now() > Date.parse(since) + 1000);
  await provider.edit({ timeout: '1s' });
  expect((await provider.reason('WaitingForCluster')).message).toMatch(/^Rolling out.*exceeded quota/);
  await provider.edit({ timeout: '1h' });
  await lift();
  await provider.ready();
});

test('cancelling a rollout rolls it back', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  await provider.installed();
  await provider.edit({ readinessProbe: neverReady });
  await provider.reason('RollingOut');
  await provider.workflow().cancel();
  expect((await provider.reason('Cancelled')).message).toContain('It was rolled back');
  expect((await provider.container()).readinessProbe).toBeUndefined();
});

test('a provider whose pods stop being available is not Ready until they are again', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  const readinessProbe = {
    exec: { command: ['sh', '-c', `[ ! -e ${box.dir}/sick ] || [ -e ${box.dir}/well ]`] },
    periodSeconds: 1,
    failureThreshold: 1,
  };
  await provider.installed({ readinessProbe });
  box.open('sick');
  expect((await provider.reason('ProviderNotReady')).phase).toBe('Progressing');
  box.open('well');
  await provider.ready();
  expect(box.ledger()).toEqual(['init 1', 'run 1']);
});

test('a failed version whose revision is lost does not become the last good one', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  const { lastGoodRevision } = await provider.installed();
  await provider.edit({ readinessProbe: neverReady, timeout: '2s', onFailure: 'Keep' });
  const { revision } = await provider.reason('RolloutFailed');
  await box.kube.delete(controllerRevisions, provider.at(revision));
  await provider.annotate('openmcp.cloud/operation', 'reconcile');
  const after = await provider.status('on another revision', (status) => status.revision !== revision);
  expect(after.lastGoodRevision).toBe(lastGoodRevision);
});

test('a longer timeout tries a failed rollout again', async ({ box, expect }) => {
  const provider = new ProviderBox(box);
  await provider.installed();
  await provider.edit({
    readinessProbe: { exec: { command: ['test', '-e', `${box.dir}/warm`] }, periodSeconds: 1 },
    timeout: '2s',
  });
  await provider.reason('RolloutFailed');
  box.open('warm');
  await provider.edit({ timeout: '1h' });
  expect((await provider.ready()).serving.generation).toBe(3);
});
