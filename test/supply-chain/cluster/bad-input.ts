import { expect } from 'vitest';
import { configMaps } from '../../../api/objects.js';
import { supplyChains } from '../../../api/supply-chain.js';
import { brief, configMap } from '../chain-box.js';
import { feature } from './fixture.js';

feature('bad input shows in conditions with its step and path, and what was stamped stays', async ({ chain }) => {
  const good = { template: configMap('kept', { value: 'good' }), configPath: '.data.value' };
  const step = await chain.step('one', good);
  await chain.chain([step]);
  await chain.workload();
  await chain.reason('Ready');
  const before = await chain.get(configMaps, 'kept');
  const shows = async (reason, pattern) => expect((await chain.says(pattern)).ready.reason).toBe(reason);

  const { status } = await chain.chain([{ name: 'two', templateRef: { kind: 'ClusterTemplate', name: 'no/such' } }]);
  expect(brief(status)).toEqual(['TemplatesReady False TemplatesNotFound', 'Ready False TemplatesNotFound']);
  await shows('TemplatesNotFound', /ClusterTemplate no\/such for step two/);
  await chain.chain([{ ...step, configs: [{ name: 'in', resource: 'nobody' }] }]);
  await shows('InvalidSpec', /Step one: configs.in refers to the step nobody/);
  await chain.chain([{ ...step, configs: [{ name: 'in', resource: 'one' }] }]);
  await shows('InvalidSpec', /cycle: one → one/);
  await chain.chain([step]);
  await chain.chain([], {}, 'rival');
  await shows('MultipleSupplyChainMatches', /-chain, .*-rival/);
  await chain.kube.delete(supplyChains, { name: chain.named('rival') });

  await chain.template('one', { ...good, template: configMap('other', { value: '$(workload.spec.nothing)$' }) });
  await shows(
    'TemplateStampFailure',
    /Step one: .*\.data\.value: \$\(workload.spec.nothing\)\$: there is no field "nothing"/,
  );
  await chain.template('one', { ...good, configPath: '.data[' });
  await shows('TemplateStampFailure', /Step one: .*configPath \.data\[: the path does not parse/);
  await chain.template('one', { ...good, template: configMap('other', { value: 7 }) });
  await shows('TemplateRejectedByAPIServer', /Step one: .*\.data\.value: expected string, got 7$/);
  expect(await chain.get(configMaps, 'kept')).toEqual(before);

  await chain.template('one', good);
  expect((await chain.reason('Ready')).strays).toBeUndefined();
});

feature('the API server refuses what breaks a rule of the format', async ({ bare: chain }) => {
  const template = configMap('any');
  const refused = (spec) => expect(chain.template('refused', spec)).rejects;
  await refused({ template, ytt: 'both' }).toThrow('exactly one of template, ytt');
  await refused({ template, healthRule: {} }).toThrow('exactly one of alwaysHealthy, singleConditionType, multiMatch');
  await refused({ template, healthRule: { multiMatch: { healthy: {}, unhealthy: {} } } }).toThrow(
    'a condition or a field',
  );
  await refused({ template, retentionPolicy: { maxFailedRuns: 1, maxSuccessfulRuns: 1 } }).toThrow(
    'needs the lifecycle',
  );
  await expect(chain.chain([], { selector: {} })).rejects.toThrow('must have a selector');
  await expect(chain.chain([], { components: [] })).rejects.toThrow('exactly one of resources, components');
  await expect(chain.chain([{ name: 'one', templateRef: { kind: 'ClusterTemplate' } }])).rejects.toThrow(
    'exactly one of name, options',
  );
});

feature('two steps that stamp one object do not fight over it', async ({ chain }) => {
  await chain.chain(['first', 'second'].map((by) => chain.step(by, { template: configMap('shared', { by }) })));
  await chain.workload();
  await chain.says(/Step second: .* the step first stamps ConfigMap shared too/);
  expect((await chain.get(configMaps, 'shared')).data).toEqual({ by: 'first' });
});
