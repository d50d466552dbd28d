import { expect } from 'vitest';
import { deliverables } from '../../../api/delivery.js';
import { kindsOf } from '../../../api/kinds.js';
import { crds } from '../../../api/manifests/crds.js';
import { configMaps, resource } from '../../../api/objects.js';
import { runnables } from '../../../api/runnable.js';
import { TEMPLATE_KINDS } from '../../../api/stamping.js';
import { supplyChains, workloads } from '../../../api/supply-chain.js';
import { windlass } from '../../support/command.js';
import { grant } from '../../support/rights.js';
import { Sandbox } from '../../support/sandbox.js';
import { until } from '../../support/until.js';
import { ChainBox, configMap, crdOf, widget, widgets } from '../chain-box.js';
import { onCluster } from './fixture.js';

const webhooks = resource('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration');
const SUCCEEDED = { conditions: [{ type: 'Succeeded', status: 'True' }] };

/** As another operator's CRDs are: without our label, and with a schema of their own. */
async function disown(kube) {
  for (const kind of kindsOf('supplyChains')) {
    const { metadata, spec } = crdOf(kind, { scope: kind.scope });
    const { resourceVersion } = (await kube.get(crds, metadata)).metadata;
    await kube.replace(crds, { metadata: { ...metadata, resourceVersion }, spec });
  }
}

/** What Cartographer leaves behind, by the account of its format. It is not itself run here. */
async function leaveBehind(chain: ChainBox) {
  const { kube, box } = chain;
  const run = {
    ...widget('', { revision: '$(workload.spec.source.git.ref.commit)$' }),
    metadata: { generateName: 'test-' },
  };
  const resources = await Promise.all([
    chain.step('test', { lifecycle: 'tekton', template: run, configPath: '.spec.revision' }),
    chain.step(
      'deploy',
      { template: configMap('app', { revision: '$(config)$', extra: 'x' }) },
      { configs: [{ name: 'tested', resource: 'test' }] },
    ),
  ]);
  await kube.create(supplyChains, {
    metadata: { name: chain.named('chain') },
    spec: { selector: { test: box.namespace }, resources },
  });
  const { apiVersion, kind, metadata } = await chain.workload({ source: { git: { ref: { commit: 'new' } } } });

  const stamp = (as, { name: step, templateRef }, lifecycle, object) => {
    const labels = {
      'carto.run/workload-name': 'app',
      'carto.run/workload-namespace': box.namespace,
      'carto.run/supply-chain-name': chain.named('chain'),
      'carto.run/resource-name': step,
      'carto.run/template-kind': templateRef.kind,
      'carto.run/cluster-template-name': templateRef.name,
      'carto.run/template-lifecycle': lifecycle,
    };
    const ownerReferences = [
      { apiVersion, kind, name: 'app', uid: metadata.uid, controller: true, blockOwnerDeletion: true },
    ];
    const root = as.apiVersion === 'v1' ? 'api' : 'apis';
    return kube.transport.json({
      method: 'POST',
      path: `/${root}/${as.apiVersion}/namespaces/${box.namespace}/${as.plural}`,
      query: { fieldManager: 'cartographer' },
      body: { ...object, metadata: { ...object.metadata, labels, ownerReferences } },
    });
  };
  const runs = [];
  for (const revision of ['old', 'new']) {
    runs.push(
      (await stamp(widgets, resources[0], 'tekton', { ...run, spec: { revision, defaulted: true } })).metadata.name,
    );
    await chain.setStatus(runs.at(-1), SUCCEEDED);
  }
  const deployed = await stamp(configMaps, resources[1], 'mutable', configMap('app', { revision: 'new', extra: 'x' }));
  const refs = [
    { apiVersion: widgets.apiVersion, kind: 'Widget', name: runs[1], resource: 'widgets.test.windlass.dev' },
    { apiVersion: 'v1', kind: 'ConfigMap', name: 'app', resource: 'configmaps' },
  ];
  const status = {
    observedGeneration: 1,
    conditions: [
      { type: 'Ready', status: 'True', reason: 'Ready', message: '', lastTransitionTime: '2024-01-01T00:00:00Z' },
    ],
    resources: resources.map(({ name, templateRef }, at) => ({ name, templateRef, stampedRef: refs[at] })),
  };
  await chain.setStatus('app', status, workloads);
  return { runs, deployed };
}

/** Cartographer gives a Runnable's runs two labels, and keeps no record of their inputs. */
async function leaveRunnableBehind(runner: ChainBox) {
  const template = {
    ...widget('', { revision: '$(runnable.spec.inputs.revision)$' }),
    metadata: { generateName: 'r-' },
  };
  await runner.grantAll();
  await runner.runTemplate({ template, outputs: { revision: 'spec.revision' } });
  const { apiVersion, kind, metadata } = await runner.runnable({ revision: 'new' });
  const labels = { 'carto.run/runnable-name': 'app', 'carto.run/run-template-name': runner.named('run') };
  const ownerReferences = [{ apiVersion, kind, name: 'app', uid: metadata.uid, controller: true }];
  await runner.kube.create(widgets, {
    metadata: { ...runner.box.at('r-made'), generateName: 'r-', labels, ownerReferences },
    spec: { revision: 'new' },
  });
  await runner.setStatus('r-made', SUCCEEDED);
  return runner;
}

async function expectAuthorsChecked({ kube, box }: ChainBox) {
  const own = { apiGroups: ['carto.run'], resources: ['*'], verbs: ['*'] };
  const write = (kind, spec) =>
    kube
      .as('dana')
      .create(kind, { metadata: box.at('hers'), spec }, { dryRun: true })
      .then(() => 'allowed', String);
  const writeAll = () =>
    Promise.all([write(workloads, {}), write(deliverables, {}), write(runnables, { runTemplateRef: { name: 'any' } })]);
  await grant(kube, box.namespace, 'dana', [own]);
  await expect
    .poll(writeAll, { timeout: 30_000 })
    .toEqual(Array(3).fill(expect.stringContaining('dana may not create jobs')));
  await grant(kube, box.namespace, 'dana', [own, { apiGroups: ['batch'], resources: ['jobs'], verbs: ['create'] }]);
  expect(await writeAll()).toEqual(Array(3).fill('allowed'));
}

onCluster('a cutover from Cartographer adopts what it stamped and ran', async ({ stack }) => {
  const { kube } = stack;
  const chain = await new ChainBox(await Sandbox.create(stack)).grantAll();
  await disown(kube);
  const { runs, deployed } = await leaveBehind(chain);
  const runner = await leaveRunnableBehind(new ChainBox(await Sandbox.create(stack)).runner);
  const webhook = {
    name: 'templates.cartographer.example.com',
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    clientConfig: { service: { namespace: 'cartographer-system', name: 'cartographer-webhook' } },
    rules: [{ apiGroups: ['carto.run'], apiVersions: ['*'], resources: ['clustertemplates'], operations: ['*'] }],
  };
  await kube.create(webhooks, { metadata: { name: 'cartographer' }, webhooks: [webhook] });
  const edit = () => chain.template('deploy', { template: configMap('app', { revision: '$(config)$' }) });
  const isBlocked = () =>
    kube
      .apply(TEMPLATE_KINDS.ClusterTemplate, { metadata: { name: 'probe' }, spec: { template: {} } }, 'test', {
        dryRun: true,
      })
      .then(
        () => false,
        ({ message }) => /failed calling webhook/.test(message),
      );
  await until("the stopped controller's webhook to block edits", isBlocked);

  await kube.delete(webhooks, { name: 'cartographer' });
  const installed = await windlass(['install', '--replace-crds', '--check-authors'], {
    env: { KUBECONFIG: stack.cluster.kubeconfig },
  }).result();
  expect(installed.code, installed.output).toBe(0);
  const served = await stack.serve();

  const { ready, steps } = await chain.status('taken over', ({ basis }) => basis);
  expect(ready).toMatchObject({ status: 'True', lastTransitionTime: '2024-01-01T00:00:00Z' });
  expect(steps.test.stampedRef.name).toBe(runs[1]);
  expect(await chain.box.names(widgets)).toEqual(runs.toSorted());
  expect(await chain.get(configMaps, 'app')).toMatchObject({
    metadata: { uid: deployed.metadata.uid },
    data: deployed.data,
  });

  // A field that Cartographer set goes when the template drops it.
  await edit();
  await chain.object(configMaps, 'app', ({ data }) => !data.extra);

  expect(await runner.reason('Ready')).toMatchObject({ outputs: { revision: 'new' }, outputsFrom: 'r-made' });
  expect(await runner.box.names(widgets)).toEqual(['r-made']);
  await expectAuthorsChecked(chain);
  await kube.delete(workloads, chain.box.at('app'));
  await served.stop('SIGKILL');
});
