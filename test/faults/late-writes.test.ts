// Requests that had left before the worker was overtaken, and arrive long after. Each is recorded, and sent again later.
import { describe, expect } from 'vitest';
import { deployments, jobs } from '../../api/objects.js';
import { ProviderBox } from '../support/provider-box.js';
import { until } from '../support/until.js';
import { appDeployment } from './kinds/app-deployment.js';
import { provider } from './kinds/provider.js';
import { system } from './kinds/system.js';
import { faultTest as test } from './rig/fault-test.js';
import type { Call } from './rig/proxy.js';
import { runTrial } from './rig/run.js';
import { Trial } from './rig/trial.js';
import { quiet } from './rig/writes.js';

/** Notes the next write to this resource. Gives a function that sends it again. */
function record(trial: Trial, { plural }) {
  let call: Call;
  trial.intercept((one) => {
    const isWrite = ['POST', 'PATCH'].includes(one.method) && !one.url.searchParams.has('dryRun');
    if (isWrite && one.url.pathname.includes(`/${plural}`)) call ??= one;
  });
  return () =>
    trial.box.kube.transport.json({
      method: call.method,
      path: call.url.pathname + call.url.search,
      body: JSON.parse(call.body),
      contentType: call.method === 'PATCH' ? 'application/apply-patch+yaml' : undefined,
    });
}

const swept = (trial: Trial, resource, { metadata }) =>
  until(`${metadata.name} to be swept up`, async () => !(await trial.box.kube.get(resource, metadata)));

async function remove(trial: Trial, name = 'app') {
  await trial.delete(name);
  await trial.gone(name);
  await quiet(trial);
}

describe.concurrent('a request that arrives late', () => {
  test.for([
    ['Job', appDeployment, jobs],
    ["provider's Deployment", provider, deployments],
    ["System's Deployment", system, deployments],
  ])('makes a %s for a removed owner, which is swept up', async ([, scenario, resource], { rig }) => {
    const trial = await Trial.create(rig, scenario);
    const arrive = record(trial, resource);
    await trial.provision('app');
    await remove(trial);
    await swept(trial, resource, await arrive());
    await until('nothing to be left', async () => (await scenario.leftovers(trial)).length === 0);
  });

  test('makes a Deployment that its System no longer lists, which is swept up', async ({ rig }) => {
    const trial = await Trial.create(rig, system);
    const arrive = record(trial, deployments);
    await system.stories.release.arrange(trial);
    await system.stories.release.act(trial);
    await system.stories.release.outcome(trial);
    await swept(trial, deployments, await arrive());
    expect(await trial.box.names(deployments)).toHaveLength(1);
  });

  test('makes a Job for a settled owner, which is swept up', async ({ rig }) => {
    const trial = await Trial.create(rig, appDeployment);
    const arrive = record(trial, jobs);
    await trial.provision('app', { step: 'old' });
    await trial.provision('app', { step: 'new' });
    await quiet(trial);
    trial.ledger.hold('app', 'old');
    await swept(trial, jobs, await arrive());
  });

  test('cannot move a provider back a version, nor bring back its Deployment', ({ rig }) =>
    runTrial(rig, provider, async (trial) => {
      const create = record(trial, deployments);
      await trial.provision('app', { step: 'one' });
      const update = record(trial, deployments);
      await trial.provision('app', { step: 'two' });
      await trial.provision('app', { step: 'three' });
      for (const arrive of [create, update]) await expect(arrive()).rejects.toMatchObject({ code: 409 });
      const { args } = await new ProviderBox(trial.box, provider.kind.kind, trial.at('app').name).container();
      expect(args).toContain(trial.ledger.server('app', 'three'));
      await remove(trial);
      await expect(update()).rejects.toMatchObject({ code: 409 });
    }));
});

test('the sweep spares what a restore has brought back, and what a forced deletion has left', async ({ rig }) => {
  const [restored, forced] = await Promise.all([Trial.create(rig, system), Trial.create(rig, system)]);
  const arrive = record(restored, deployments);
  await Promise.all([restored.provision('app'), forced.provision('app')]);
  await quiet(forced);
  const lift = forced.intercept(() => ({ code: 503 }));
  await forced.delete('app');
  await forced.box.kube.merge(system.kind, forced.at('app'), { metadata: { finalizers: null } });
  lift();

  const [{ metadata, spec }] = await restored.box.list(deployments);
  await remove(restored);
  const copy = { ...metadata, name: 'copy', uid: undefined, resourceVersion: undefined, managedFields: undefined };
  await restored.box.kube.apply(deployments, { metadata: copy, spec }, 'velero');
  await swept(restored, deployments, await arrive());
  await quiet(restored);
  expect(await restored.box.names(deployments)).toEqual(['copy']);
  expect(await forced.box.names(deployments)).toHaveLength(1);
});
