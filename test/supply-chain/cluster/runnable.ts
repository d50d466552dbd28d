import { expect } from 'vitest';
import { configMaps, secrets } from '../../../api/objects.js';
import { TEMPLATE_KINDS } from '../../../api/stamping.js';
import { grant } from '../../support/rights.js';
import { brief, type ChainBox, configMap, widget, widgets } from '../chain-box.js';
import { feature } from './fixture.js';

const runOf = (revision: string, outputs = { tested: 'spec.revision' }) => ({
  template: { ...widget('', { revision }), metadata: { generateName: 'test-' } },
  outputs,
});

async function submit(runner: ChainBox, revision: string, spec = {}) {
  await runner.runnable({ revision }, spec);
  return (await runner.status('answered', ({ steps }) => steps.run?.run)).steps.run.stampedRef.name;
}

function finish(runner: ChainBox, run: string, status = 'True') {
  return runner.setStatus(run, { conditions: [{ type: 'Succeeded', status, message: 'said so' }] });
}

const selecting = (kind: string) => ({
  selector: { resource: { apiVersion: 'v1', kind }, matchingLabels: { role: 'pipeline' } },
});

feature(
  'a Runnable runs each input once, and keeps the outputs of its latest success',
  async ({ chain: { runner } }) => {
    const labels = { 'carto.run/runnable-name': 'app' };
    await runner.kube.create(widgets, { metadata: { ...runner.box.at('stranger'), labels }, spec: { revision: 'x' } });
    await finish(runner, 'stranger');
    await runner.runTemplate(runOf('$(runnable.spec.inputs.revision)$'));
    const retention = { retentionPolicy: { maxFailedRuns: 1, maxSuccessfulRuns: 1 } };
    const first = await submit(runner, 'a', retention);
    const pending = await runner.reason('Unknown');
    expect(brief(pending)).toEqual([
      'RunTemplateReady True Ready',
      'StampedObjectCondition Unknown Unknown',
      'Ready Unknown Unknown',
    ]);
    expect(pending.outputs).toBeUndefined();
    expect((await runner.get(widgets, first)).metadata.labels).toEqual({
      ...labels,
      'carto.run/run-template-name': runner.named('run'),
    });

    const second = await submit(runner, 'b', retention);
    await finish(runner, second);
    expect(await runner.reason('Ready')).toMatchObject({ outputs: { tested: 'b' }, outputsFrom: second });
    await finish(runner, first);
    await runner.gone(widgets, first);
    await runner.kube.delete(widgets, runner.box.at(second));

    const third = await submit(runner, 'c', retention);
    await finish(runner, third, 'False');
    expect(await runner.says(/said so/)).toMatchObject({ phase: 'Failed', ready: { reason: 'SucceededCondition' } });
    await runner.kube.delete(TEMPLATE_KINDS.ClusterRunTemplate, { name: runner.named('run') });
    expect((await runner.reason('RunTemplateNotFound')).outputs).toEqual({ tested: 'b' });
    await runner.runTemplate(runOf('$(runnable.spec.inputs.revision)$', { tested: 'status.nothing' }));
    await finish(runner, third);
    const { ready, outputs } = await runner.reason('OutputPathNotSatisfied');
    expect([ready.message, outputs]).toEqual([
      expect.stringContaining('outputs.tested status.nothing'),
      { tested: 'b' },
    ]);
    expect(await runner.box.names(widgets)).toEqual(['stranger', third]);
  },
);

feature('a Runnable follows the one object that it selects', async ({ chain: { runner } }) => {
  const pipeline = (name: string, data: object) =>
    runner.kube.apply(configMaps, { metadata: { ...runner.box.at(name), labels: { role: 'pipeline' } }, data });
  const revisions = async () => (await runner.box.list(widgets)).map(({ spec }) => spec.revision).sort();
  await runner.runTemplate(runOf('$(selected.data.revision)$'));
  await runner.runnable({}, selecting('ConfigMap'));
  const { ready } = await runner.says(/there is no ConfigMap with the labels {role=pipeline}/);
  expect(ready.reason).toBe('TemplateStampFailure');
  await pipeline('one', { revision: 'a' });
  await runner.reason('Unknown');
  await pipeline('one', { revision: 'b' });
  await runner.status('at its second run', ({ steps }) => steps.run.run.sequence === 2);
  await pipeline('two', { revision: 'c' });
  await runner.says(/only one ConfigMap .* there are one, two/);
  expect(await revisions()).toEqual(['a', 'b']);
});

feature("a Runnable selects only as its account, and shows no Secret's value", async ({ bare: { runner } }) => {
  const { kube, box } = runner;
  const metadata = { ...box.at('key'), labels: { role: 'pipeline' } };
  await kube.create(secrets, { metadata, stringData: { key: 'hunter22' } });
  await runner.runTemplate(runOf('$(selected.data.key)$'));
  await runner.runnable({}, selecting('Secret'));
  expect((await runner.says(/cannot be listed: secrets is forbidden/)).phase).toBe('Waiting');
  // Without the right to watch, both kinds are polled.
  await grant(kube, box.namespace, box.at('default'), [
    { apiGroups: ['*'], resources: ['*'], verbs: ['list', 'create'] },
  ]);
  await finish(runner, (await runner.reason('Unknown')).steps.run.stampedRef.name);
  const status = await runner.says(/hold a Secret's value/);
  expect(JSON.stringify(status)).not.toContain(btoa('hunter22'));
});

feature('the runs of an earlier kind are deleted without the right to get them', async ({ bare: { runner } }) => {
  const { kube, box } = runner;
  await grant(kube, box.namespace, box.at('default'), [
    { apiGroups: ['*'], resources: ['*'], verbs: ['list', 'watch', 'create', 'delete'] },
  ]);
  await runner.runTemplate(runOf('a'));
  await runner.runnable({});
  const { steps } = await runner.reason('Unknown');
  await runner.runTemplate({ template: configMap('run', {}) });
  await runner.gone(widgets, steps.run.stampedRef.name);
});
