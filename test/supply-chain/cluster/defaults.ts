// Server-side apply keeps a field that the API server has defaulted, even where that makes a valid change invalid.
import { expect } from 'vitest';
import { deployments, resource } from '../../../api/objects.js';
import { applySet } from '../../../controllers/apply-set.js';
import { until } from '../../support/until.js';
import { installCrd } from '../chain-box.js';
import { feature } from './fixture.js';

function deployment(strategy?: object) {
  const labels = { app: 'web' };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'main', image: 'busybox' }] } };
  const spec = { replicas: 0, selector: { matchLabels: labels }, template, strategy };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec };
}

const fieldsOf = ({ metadata }) => metadata.managedFields.find(({ manager }) => manager === 'windlass').fieldsV1;

feature("a step's change removes a default that is in its way, and no field of others", async ({ chain }) => {
  await chain.chain([chain.step('web', { template: deployment() })]);
  await chain.workload();
  await chain.reason('Ready');
  const metadata = chain.box.at('web');
  const before = await chain.kube.apply(deployments, { metadata, spec: { minReadySeconds: 7 } }, 'another');

  await chain.template('web', { template: deployment({ type: 'Sideways' }) });
  await chain.says(/spec.strategy: Unsupported value/);
  await chain.settled();
  expect(fieldsOf(await chain.get(deployments, 'web'))).toEqual(fieldsOf(before));

  await chain.template('web', { template: deployment({ type: 'Recreate' }) });
  await chain.reason('Ready');
  const {
    spec,
    metadata: { uid },
  } = await chain.get(deployments, 'web');
  expect([spec.strategy, spec.minReadySeconds, uid]).toEqual([{ type: 'Recreate' }, 7, before.metadata.uid]);
});

feature('so does a change to any other object that Windlass keeps', async ({ bare: { kube, box } }) => {
  const owner = {
    kube,
    ref: { kind: 'App', ...box.at('app') },
    status: {},
    save: () => undefined,
    announce: () => undefined,
  };
  const keep = async (kind, spec) =>
    (await applySet(owner, [{ resource: kind, manifest: { metadata: box.at('web'), spec } }]))[0].spec;
  await keep(deployments, deployment({ type: 'RollingUpdate' }).spec);
  expect((await keep(deployments, deployment({ type: 'Recreate' }).spec)).strategy).toEqual({ type: 'Recreate' });

  const statefulSets = resource('apps/v1', 'StatefulSet');
  await keep(statefulSets, deployment().spec);
  const onDelete = { updateStrategy: { type: 'OnDelete' } };
  expect(await keep(statefulSets, { ...deployment().spec, ...onDelete })).toMatchObject(onDelete);

  // Its default has since changed, and its rule names the item and not the field.
  const dials = resource('test.windlass.dev/v1', 'Dial');
  const schemaWith = (limit: number) => {
    const properties = {
      name: { type: 'string' },
      value: { type: 'integer' },
      limit: { type: 'integer', default: limit },
    };
    const items = {
      type: 'object',
      required: ['name'],
      properties,
      'x-kubernetes-validations': [{ rule: 'self.value <= self.limit' }],
    };
    const list = {
      type: 'array',
      maxItems: 9,
      items,
      'x-kubernetes-list-type': 'map',
      'x-kubernetes-list-map-keys': ['name'],
    };
    return { type: 'object', properties: { spec: { type: 'object', properties: { list } } } };
  };
  await installCrd(kube, dials, { schema: schemaWith(1) });
  await keep(dials, { list: [{ name: 'a', value: 1 }] });
  await installCrd(kube, dials, { schema: schemaWith(5) });
  const raised = { list: [{ name: 'a', value: 3 }] };
  await until('the new default', () =>
    kube.create(dials, { metadata: box.at('probe'), spec: raised }, { dryRun: true }).catch(() => false),
  );
  expect(await keep(dials, raised)).toEqual({ list: [{ name: 'a', value: 3, limit: 5 }] });
});
