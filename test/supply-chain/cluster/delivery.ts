import { expect } from 'vitest';
import { configMaps } from '../../../api/objects.js';
import { brief, type ChainBox, configMap, widget, widgets } from '../chain-box.js';
import { feature } from './fixture.js';

const observedCompletion = {
  succeeded: { key: '.status.passed', value: 'true' },
  failed: { key: '.status.passed', value: 'false' },
};

/** The last step never reads its input, and must wait for the gate all the same. */
function gated(delivery: ChainBox, gate: object) {
  const source = configMap('source', { revision: '$(params.revision)$' });
  const production = configMap('production', { revision: '$(params.revision)$' });
  return delivery.chain([
    delivery.step('source', { template: source, urlPath: '.metadata.name', revisionPath: '.data.revision' }),
    delivery.step('staging', { observedCompletion, ...gate }, { deployment: { resource: 'source' } }),
    delivery.step('production', { template: production }, { sources: [{ name: 'staged', resource: 'staging' }] }),
  ]);
}

const inProduction = async (delivery: ChainBox) => (await delivery.get(configMaps, 'production'))?.data.revision;

feature('a gate opens on the result of its present generation, and on no other', async ({ chain: { delivery } }) => {
  await gated(delivery, { template: widget('staging', { revision: '$(deployment.revision)$' }) });
  await delivery.params({ revision: 'a' });
  const waiting = await delivery.reason('ConditionNotMet');
  expect(brief(waiting)).toEqual([
    'DeliveryReady True Ready',
    'ResourcesSubmitted Unknown ConditionNotMet',
    'ResourcesHealthy Unknown HealthyConditionRule',
    'Ready Unknown ConditionNotMet',
  ]);
  expect(brief(waiting.steps.staging)[0]).toBe('ResourceSubmitted Unknown ConditionNotMet');
  expect(waiting.deliveryRef).toEqual({ kind: 'ClusterDelivery', name: delivery.named('chain') });
  expect(await inProduction(delivery)).toBeUndefined();

  await delivery.setStatus('staging', { observedGeneration: 1, passed: true });
  const { steps } = await delivery.reason('Ready');
  expect(steps.staging.outputs.map(({ preview }) => preview)).toEqual(['source\n', 'a\n']);
  expect((await delivery.get(configMaps, 'production')).metadata.labels).toEqual({
    'carto.run/deliverable-name': 'app',
    'carto.run/deliverable-namespace': delivery.box.namespace,
    'carto.run/delivery-name': delivery.named('chain'),
    'carto.run/resource-name': 'production',
    'carto.run/template-kind': 'ClusterTemplate',
    'carto.run/cluster-template-name': delivery.named('production'),
    'carto.run/template-lifecycle': 'mutable',
  });

  await delivery.params({ revision: 'b' });
  await delivery.says(/the gate is shut by Widget staging: its observedGeneration is behind/);
  await delivery.setStatus('staging', { observedGeneration: 2, passed: false });
  expect((await delivery.reason('FailedConditionMet')).phase).toBe('Failed');
  expect(await inProduction(delivery)).toBe('a');
});

feature('an immutable gate runs for each revision, even one that it does not read', async ({ chain: { delivery } }) => {
  await gated(delivery, { lifecycle: 'immutable', template: widget('check') });
  await delivery.params({ revision: 'a' });
  await delivery.reason('ConditionNotMet');
  await delivery.setStatus('check', { passed: true });
  await delivery.reason('Ready');
  await delivery.params({ revision: 'b' });
  const second = (await delivery.reason('ConditionNotMet')).steps.staging.stampedRef.name;
  expect(await delivery.box.names(widgets)).toEqual(['check', second]);
  expect(await inProduction(delivery)).toBe('a');
  await delivery.setStatus(second, { passed: true });
  await delivery.reason('Ready');
  expect(await inProduction(delivery)).toBe('b');
});
