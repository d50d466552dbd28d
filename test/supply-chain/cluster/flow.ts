import { expect } from 'vitest';
import { configMaps, deployments, events, resource, secrets, services } from '../../../api/objects.js';
import { workloads } from '../../../api/supply-chain.js';
import { ROOT } from '../../support/command.js';
import { until } from '../../support/until.js';
import { ANYTHING, brief, configMap, installCrd, widget, widgets } from '../chain-box.js';
import { feature } from './fixture.js';

const repositories = resource('source.toolkit.fluxcd.io/v1beta1', 'GitRepository', 'gitrepositories');
const images = resource('kpack.io/v1alpha1', 'Image');
const apps = resource('kappctrl.k14s.io/v1alpha1', 'App');

const from = (step) => [{ name: 'input', resource: step }];

feature(
  'examples/micropets takes dogs through four steps, and a new revision reaches the App',
  async ({ bare: chain }) => {
    const standIns = await chain.box.kubectl(['create', '-f', `${ROOT}examples/micropets/stand-ins`]);
    expect(standIns.code, standIns.output).toBe(0);
    const applied = await chain.box.kubectl(['apply', '-f', `${ROOT}examples/micropets`]);
    expect(applied.code, applied.output).toBe(0);
    await chain.says(/source-provider: waiting for GitRepository micropet-dogs: urlPath .status.artifact.url/, 'dogs');
    // It needs no input, so it does not wait for the steps that are listed before it.
    const config = await chain.object(configMaps, 'micropet-service-dogs-config');
    expect(JSON.parse(config.data['pets_config.json'])).toEqual({ service: { port: ':7003', mode: 'RANDOM_NUMBER' } });
    expect(await chain.box.names(images)).toEqual([]);

    for (const revision of ['1', '2']) {
      const url = `https://source.example.com/${revision}.tgz`;
      await chain.setStatus('micropet-dogs', { artifact: { url, revision } }, repositories);
      await chain.object(images, 'micropet-dogs', ({ spec }) => spec.source.blob.url === url);
      await chain.setStatus('micropet-dogs', { latestImage: `dogs:${revision}` }, images);
      await chain.object(apps, 'dogs-application', ({ spec }) =>
        JSON.stringify(spec).includes(`image: dogs:${revision}`),
      );
    }
    expect(brief(await chain.reason('Ready', 'dogs'))).toEqual([
      'SupplyChainReady True Ready',
      'ResourcesSubmitted True ResourceSubmissionComplete',
      'ResourcesHealthy True HealthyConditionRule',
      'Ready True Ready',
    ]);
    const { uid } = (await chain.get(workloads, 'dogs')).metadata;
    expect(await chain.get(repositories, 'micropet-dogs')).toMatchObject({
      spec: { ref: { branch: 'master' } },
      metadata: {
        ownerReferences: [{ kind: 'Workload', name: 'dogs', uid, controller: true, blockOwnerDeletion: true }],
        labels: {
          'carto.run/workload-name': 'dogs',
          'carto.run/workload-namespace': chain.box.namespace,
          'carto.run/supply-chain-name': 'micropet-service-supply-chain',
          'carto.run/resource-name': 'source-provider',
          'carto.run/component-name': 'source-provider',
          'carto.run/template-kind': 'ClusterSourceTemplate',
          'carto.run/cluster-template-name': 'micropet-source',
          'carto.run/template-lifecycle': 'mutable',
        },
      },
    });
    await Promise.all(
      ['StampedObjectApplied', 'ResourceOutputChanged', 'ResourceHealthyStatusChanged'].map((reason) =>
        chain.box.event(reason),
      ),
    );
    expect((await chain.settled('dogs')).status.name).toBe('COMPLETED');
  },
);

feature(
  'a step waits for an input that it never reads, and for an observedGeneration that is behind',
  async ({ chain }) => {
    await chain.chain([
      chain.step(
        'deploy',
        { template: configMap('deployed', { version: '$(params.version)$' }) },
        { images: from('build') },
      ),
      chain.step('build', { template: widget('build', { version: '$(params.version)$' }), imagePath: '.status.image' }),
    ]);
    await chain.params({ version: 'one' });
    const { steps } = await chain.says(/Step build: waiting for Widget build/);
    expect(brief(steps.deploy)).toEqual([
      'ResourceSubmitted Unknown MissingValueAtPath',
      'Healthy Unknown NoStampedObject',
      'Ready Unknown MissingValueAtPath',
    ]);
    expect(await chain.get(configMaps, 'deployed')).toBeUndefined();
    await chain.setStatus('build', { image: 'image:one', observedGeneration: 1 });
    await chain.reason('Ready');

    await chain.params({ version: 'two' });
    await chain.says(/observedGeneration is behind/);
    expect((await chain.get(configMaps, 'deployed')).data.version).toBe('one');
    await chain.setStatus('build', { observedGeneration: 2 });
    await chain.object(configMaps, 'deployed', ({ data }) => data.version === 'two');
  },
);

feature('a status change that alters no output and no health starts no workflow', async ({ chain }) => {
  const healthRule = { singleConditionType: 'Ready' };
  await chain.chain([
    chain.step('build', { template: widget('$(workload.metadata.name)$'), imagePath: '.status.image', healthRule }),
  ]);
  const status = (ready, message) => ({ image: 'one', conditions: [{ type: 'Ready', status: ready, message }] });
  for (const name of ['app', 'witness']) {
    await chain.workload({}, { name });
    await chain.reason('MissingValueAtPath', name);
    await chain.setStatus(name, status('True', 'built'));
    await chain.reason('Ready', name);
  }
  const { runId } = await chain.settled();
  await chain.setStatus('app', { ...status('True', 'checked again'), heartbeat: 1 });
  // The same watch brings both changes, in order.
  await chain.setStatus('witness', status('False', 'broken'));
  expect((await chain.says(/Step build: Widget witness: broken/, 'witness')).phase).toBe('Failed');
  expect((await chain.settled('witness')).status.name).toBe('FAILED');
  expect((await chain.settled()).runId).toBe(runId);
});

feature("an object that is edited or deleted is put back, and others' fields stay", async ({ chain }) => {
  const pod = {
    metadata: { labels: { app: 'web' } },
    spec: { containers: [{ name: 'web', image: 'web', env: '$(workload.spec.env)$' }] },
  };
  const spec = { replicas: 1, selector: { matchLabels: { app: 'web' } }, template: pod };
  await chain.chain([
    chain.step('config', { template: configMap('config', { a: 'b' }) }),
    chain.step('web', { template: { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec } }),
  ]);
  await chain.workload();
  await chain.reason('Ready');
  const path = `/apis/apps/v1/namespaces/${chain.box.namespace}/deployments/web/scale`;
  const scale = { method: 'PATCH', path, body: { spec: { replicas: 2 } }, contentType: 'application/merge-patch+json' };
  await chain.kube.transport.json({ ...scale, query: { fieldManager: 'autoscaler' } });
  await chain.kube.merge(configMaps, chain.box.at('config'), {
    metadata: { labels: null },
    data: { a: 'edited', other: 'stays' },
  });
  const { data } = await chain.object(configMaps, 'config', ({ data, metadata }) => data.a === 'b' && metadata.labels);
  expect(data.other).toBe('stays');
  await chain.kube.delete(configMaps, chain.box.at('config'));
  await chain.object(configMaps, 'config');
  await chain.settled();
  expect((await chain.get(deployments, 'web')).spec.replicas).toBe(2);
});

feature('options choose a template or pass an input through, and what no step wants is deleted', async ({ chain }) => {
  const scanned = { template: configMap('scanned', { image: '$(image)$-scanned' }), imagePath: '.data.image' };
  const options = [
    {
      name: (await chain.template('scan', scanned)).name,
      selector: { matchLabels: { test: chain.box.namespace, scan: 'yes' } },
    },
    { passThrough: 'input', selector: { matchFields: [{ key: 'spec.image', operator: 'Exists' }] } },
  ];
  const steps = [
    chain.step('given', {
      template: configMap('given', { image: '$(workload.spec.image)$' }),
      imagePath: '.data.image',
    }),
    { name: 'scan', templateRef: { kind: 'ClusterImageTemplate', options }, images: from('given') },
  ];
  const deploy = await chain.step(
    'deploy',
    { template: configMap('deployed', { image: '$(image)$' }) },
    { images: from('scan') },
  );
  await chain.chain([...steps, deploy]);
  await chain.workload({ image: '$(params.nothing)$' }, { labels: { scan: 'yes' } });
  const { metadata } = await chain.object(
    configMaps,
    'deployed',
    ({ data }) => data.image === '$(params.nothing)$-scanned',
  );

  await chain.workload({ image: 'plain' });
  await chain.gone(configMaps, 'scanned');
  const passed = await chain.reason('Ready');
  expect(brief(passed.steps.scan)[0]).toBe('ResourceSubmitted True PassThrough');
  expect(passed.steps.scan.outputs).toMatchObject([{ name: 'image', preview: 'plain\n' }]);

  await chain.chain([...steps, { ...deploy, name: 'renamed' }]);
  await chain.status('renamed', ({ steps }) => steps.renamed);
  expect(await chain.get(configMaps, 'deployed')).toMatchObject({
    metadata: { uid: metadata.uid },
    data: { image: 'plain' },
  });
  await chain.chain(steps);
  await chain.gone(configMaps, 'deployed');
  await chain.box.event('StampedObjectRemoved');
});

feature(
  'a kind whose CRD arrives later starts to work, and a null is left out only where its schema allows none',
  async ({ chain }) => {
    const gadgets = resource(`${chain.box.namespace}.windlass.dev/v1`, 'Gadget');
    const template = {
      apiVersion: gadgets.apiVersion,
      kind: 'Gadget',
      metadata: { name: 'late' },
      spec: { env: '$(workload.spec.env)$', values: { unset: null } },
    };
    await chain.chain([chain.step('late', { template, imagePath: '.status.image' })]);
    await chain.workload();
    await chain.says(/Step late: the cluster has no kind Gadget/);
    const object = (properties) => ({ type: 'object', properties });
    const schema = object({
      spec: object({ env: { type: 'array', items: object({}) }, values: ANYTHING }),
      status: object({ image: { type: 'string' } }),
    });
    await installCrd(chain.kube, gadgets, { schema });
    await chain.reason('MissingValueAtPath');
    expect((await chain.get(gadgets, 'late')).spec).toEqual({ values: { unset: null } });
    await chain.setStatus('late', { image: 'here' }, gadgets);
    await chain.reason('Ready');
  },
);

feature('suspension and cancellation stop the stamping until they are lifted', async ({ chain }) => {
  await chain.chain([
    chain.step('build', { template: widget('build'), imagePath: '.status.image' }),
    chain.step('deploy', { template: configMap('deployed', { image: '$(image)$' }) }, { images: from('build') }),
  ]);
  await chain.workload();
  await chain.reason('MissingValueAtPath');
  await chain.workflow().cancel();
  await chain.reason('Cancelled');
  expect((await chain.settled()).status.name).toBe('CANCELLED');
  await chain.setStatus('build', { image: 'one' });
  await chain.annotate('suspend', 'true');
  await chain.annotate('retry', '1');
  await chain.reason('Suspended');
  expect(await chain.get(configMaps, 'deployed')).toBeUndefined();
  await chain.annotate('suspend', null);
  await chain.object(configMaps, 'deployed');
});

feature('spec.ytt is run with the context as data values, and what it prints is not expanded', async ({ chain }) => {
  const ytt = `return { ...${JSON.stringify(configMap('rendered'))}, data: { name: data.values.workload.metadata.name, text: data.values.params.text } }`;
  await chain.chain([chain.step('render', { ytt })]);
  await chain.params({ text: '$(workload.kind)$' });
  expect((await chain.object(configMaps, 'rendered')).data).toEqual({ name: 'app', text: '$(workload.kind)$' });
});

feature(
  "a Secret's contents are passed on, and enter neither status, Events, logs nor history",
  async ({ chain, served }) => {
    const encoded = btoa('swordfish');
    const secret = (name, data) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, data });
    await chain.chain([
      chain.step('key', { template: secret('key', { key: encoded }), configPath: '.data.key' }),
      chain.step('copy', { template: secret('copy', { key: '$(config)$' }) }, { configs: from('key') }),
      chain.step(
        'refused',
        { template: { ...configMap(''), metadata: { name: 'refused', labels: { key: '$(config)$!' } } } },
        { configs: from('key') },
      ),
    ]);
    await chain.workload();
    const status = await chain.says(/Step refused: .* may quote a Secret/);
    expect((await chain.get(secrets, 'copy')).data.key).toBe(encoded);
    await chain.settled();
    await until('an Event', async () => (await chain.box.list(events)).length > 2);
    const history = JSON.stringify(await chain.workflow().fetchHistory(), (key, value) =>
      key === 'data' && typeof value === 'string' ? atob(value) : value,
    );
    expect(history).toContain('may quote a Secret');
    expect(JSON.stringify([status, await chain.box.list(events), served.output, history])).not.toContain(encoded);
  },
);

feature("a Secret's value stays out of status when later steps' objects repeat it", async ({ chain }) => {
  const key = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'key' }, stringData: { key: '$(params.key)$' } };
  const run = { ...widget('', { url: 'db://$(config)$@db' }), metadata: { generateName: 'run-' } };
  const healthRule = { singleConditionType: 'Ready' };
  await chain.chain([
    chain.step('key', { template: key, configPath: '.data.key' }),
    chain.step('run', { lifecycle: 'tekton', template: run, configPath: '.spec.url' }, { configs: from('key') }),
    chain.step(
      'app',
      { template: widget('app', { url: '$(config)$' }), configPath: '.spec', healthRule },
      { configs: from('run') },
    ),
  ]);
  await chain.params({ key: 'swordfish' });
  const { steps } = await chain.status('running', ({ steps }) => steps.run?.run);
  const said = (type, status) => ({ conditions: [{ type, status, message: 'logged in with swordfish' }] });
  await chain.setStatus(steps.run.run.name, said('Succeeded', 'True'));
  expect((await chain.object(widgets, 'app')).spec.url).toBe(`db://${btoa('swordfish')}@db`);
  await chain.setStatus('app', said('Ready', 'False'));
  const first = await chain.says(/logged in with \[redacted\]/);

  // Until its next run has succeeded, the step passes on the old value.
  await chain.setStatus('app', { conditions: null });
  await chain.params({ key: 'tuna-fish' });
  const second = await chain.status('running again', (status) => status.steps.run.run.name !== steps.run.run.name);
  const shown = JSON.stringify([first, second, await chain.box.list(events)]);
  for (const secret of ['swordfish', btoa('swordfish')]) expect(shown).not.toContain(secret);
});

feature("a key that is dropped from a Secret's stringData is removed", async ({ chain }) => {
  const template = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'keys' }, stringData: '$(params.keys)$' };
  await chain.chain([chain.step('keys', { template })]);
  await chain.params({ keys: { kept: 'é', revoked: 'old' } });
  await chain.reason('Ready');
  await chain.params({ keys: { kept: 'é' } });
  await chain.reason('Ready');
  expect((await chain.get(secrets, 'keys')).data).toEqual({ kept: Buffer.from('é').toString('base64') });
});

feature("an edit to the key of a list's item is put back", async ({ chain }) => {
  const ports = (port) => ({ ports: [{ name: 'http', port }] });
  await chain.chain([
    chain.step('web', { template: { apiVersion: 'v1', kind: 'Service', metadata: { name: 'web' }, spec: ports(80) } }),
  ]);
  await chain.workload();
  await chain.reason('Ready');
  await chain.kube.merge(services, chain.box.at('web'), { spec: ports(81) });
  await chain.object(services, 'web', ({ spec }) => spec.ports.map(({ port }) => port).join() === '80');
});
