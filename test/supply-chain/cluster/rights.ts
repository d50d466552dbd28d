import { expect } from 'vitest';
import { configMaps, serviceAccounts } from '../../../api/objects.js';
import { KubeError } from '../../../platform/kube/errors.js';
import { grant } from '../../support/rights.js';
import { configMap, widget, widgets } from '../chain-box.js';
import { feature } from './fixture.js';

function allow({ kube, box }, account, verbs) {
  const rules = [{ apiGroups: ['test.windlass.dev'], resources: ['widgets'], verbs }];
  return grant(kube, box.namespace, box.at(account), rules);
}

feature(
  'objects are stamped as the service account, and each missing right is named until it is given',
  async ({ bare: chain }) => {
    const { kube, box } = chain;
    const step = await chain.step('build', { template: widget('build'), imagePath: '.status.image' });
    await chain.chain([step], { serviceAccountRef: { name: 'builder' } });
    await chain.workload();
    expect((await chain.reason('ServiceAccountError')).ready.message).toContain(
      `${box.namespace}/builder does not exist`,
    );
    await allow(chain, 'builder', ['get', 'patch']);
    await kube.create(serviceAccounts, { metadata: box.at('builder') });
    const { ready } = await chain.says(/cannot create resource "widgets"/);
    expect(ready).toMatchObject({
      reason: 'TemplateRejectedByAPIServer',
      message: expect.stringContaining(`${box.namespace}:builder`),
    });

    await allow(chain, 'builder', ['get', 'patch', 'create', 'list']);
    await chain.says(/It is polled, because it cannot be watched: .* cannot watch resource "widgets"/);
    await chain.setStatus('build', { image: 'polled' });
    await chain.reason('Ready');
    await allow(chain, 'builder', ['get', 'patch', 'create', 'list', 'watch']);
    await chain.status('watched', ({ following }) => !following);

    await chain.chain([], { serviceAccountRef: { name: 'builder' } });
    await chain.status('told of the orphan', ({ conditions }) =>
      /Widget build is no longer wanted.* cannot delete/.test(conditions[1].message),
    );
    await allow(chain, 'builder', ['get', 'delete']);
    await chain.gone(widgets, 'build');
  },
);

feature("someone else's object is never taken over", async ({ chain }) => {
  await chain.kube.create(configMaps, { metadata: chain.box.at('shared'), data: { by: 'hand' } });
  await chain.chain([chain.step('config', { template: configMap('shared', { by: '$(workload.metadata.name)$' }) })]);
  await chain.workload();
  await chain.says(/ConfigMap shared belongs to someone else/);
  expect((await chain.get(configMaps, 'shared')).data).toEqual({ by: 'hand' });
  await chain.kube.delete(configMaps, chain.box.at('shared'));
  await chain.reason('Ready');
  await chain.workload({}, { name: 'second' });
  await chain.says(/ConfigMap shared belongs to Workload app/, 'second');
  expect((await chain.get(configMaps, 'shared')).data).toEqual({ by: 'app' });
});

feature.for([configMaps, widgets])(
  'the apply that creates a $kind fails if one has appeared meanwhile',
  async (kind, { bare: { kube, box } }) => {
    const create = () => kube.apply(kind, { metadata: { ...box.at('raced'), resourceVersion: '1' } });
    await create();
    await expect(create()).rejects.toSatisfy((error) => error instanceof KubeError && error.code === 409);
  },
);

feature('nothing is stamped outside the namespace', async ({ chain }) => {
  await chain.chain([
    chain.step('elsewhere', { template: { ...configMap(''), metadata: { name: 'elsewhere', namespace: 'default' } } }),
    chain.step('above', {
      template: { apiVersion: 'v1', kind: 'Namespace', metadata: { name: chain.named('above') } },
    }),
  ]);
  await chain.workload();
  const { steps } = await chain.reason('TemplateStampFailure');
  expect(steps.elsewhere.conditions[0].message).toContain(`objects are stamped only in ${chain.box.namespace}`);
  expect(steps.above.conditions[0].message).toContain('Namespace in v1 is cluster-scoped');
});
