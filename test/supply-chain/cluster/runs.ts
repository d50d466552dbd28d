import { expect } from 'vitest';
import { configMaps } from '../../../api/objects.js';
import { workloads } from '../../../api/supply-chain.js';
import { replace, replaceAndRecover } from '../../support/replace.js';
import { until } from '../../support/until.js';
import { type ChainBox, configMap, widget, widgets } from '../chain-box.js';
import { feature } from './fixture.js';

async function testedChain(chain: ChainBox, spec = {}) {
  const template = { ...widget('', { revision: '$(params.revision)$' }), metadata: { generateName: 'test-' } };
  const configs = [{ name: 'tested', resource: 'test' }];
  await chain.chain([
    chain.step('test', { lifecycle: 'tekton', template, configPath: '.spec.revision', ...spec }),
    chain.step('deploy', { template: configMap('deployed', { revision: '$(config)$' }) }, { configs }),
  ]);
}

/** Resolves to the name of the run that answers this revision. */
async function submit(chain: ChainBox, revision: string) {
  await chain.params({ revision });
  return (await chain.status('answered', ({ steps }) => steps.test?.run)).steps.test.stampedRef.name;
}

async function finish(chain: ChainBox, run: string, status: 'True' | 'False') {
  await chain.setStatus(run, { conditions: [{ type: 'Succeeded', status }] });
  return chain.status(`at the end of ${run}`, ({ steps }) => steps.test.run.result?.status === status);
}

const deployed = async (chain: ChainBox) => (await chain.get(configMaps, 'deployed'))?.data.revision;

feature('an immutable step runs once for each input, also when its run has been deleted', async ({ chain }) => {
  await testedChain(chain);
  const first = await submit(chain, 'a');
  expect(await deployed(chain)).toBeUndefined();
  await finish(chain, first, 'True');
  const second = await submit(chain, 'b');
  expect(await deployed(chain)).toBe('a');
  await finish(chain, second, 'True');
  expect(await deployed(chain)).toBe('b');
  expect(await submit(chain, 'a')).toBe(first);
  expect(await deployed(chain)).toBe('a');

  await chain.kube.delete(widgets, chain.box.at(first));
  await chain.kube.delete(configMaps, chain.box.at('deployed'));
  await chain.annotate('retry', 'nothing has failed');
  await chain.reason('Ready');
  await chain.object(configMaps, 'deployed', ({ data }) => data.revision === 'a');
  expect(await chain.box.names(widgets)).toEqual([second]);
});

feature('kubectl replace makes no run again, and stamped objects get their marks back', async ({ chain }) => {
  const { box } = chain;
  await testedChain(chain);
  const run = await submit(chain, 'a');
  await replaceAndRecover(box, widgets, box.at(run));
  await finish(chain, run, 'True');
  await replaceAndRecover(box, configMaps, box.at('deployed'));
  await chain.annotate('retry', 'nothing has failed');
  await chain.reason('Ready');
  await replace(box, workloads, box.at('app'), { labels: { test: box.namespace } });
  expect(await submit(chain, 'a')).toBe(run);
  await chain.reason('Ready');
  expect(await box.names(widgets)).toEqual([run]);
});

feature('a run that is deleted before its result is seen is made again only on a retry', async ({ chain }) => {
  await testedChain(chain);
  await chain.kube.delete(widgets, chain.box.at(await submit(chain, 'a')));
  expect((await chain.says(/deleted before its result was seen/)).phase).toBe('Failed');
  expect(await chain.box.names(widgets)).toEqual([]);
  await chain.annotate('retry', '1');
  await chain.says(/has not succeeded yet/);
  expect(await chain.box.names(widgets)).toHaveLength(1);
});

feature('a retry runs a failed step again, once', async ({ chain }) => {
  await testedChain(chain);
  const first = await submit(chain, 'a');
  expect((await finish(chain, first, 'False')).ready).toMatchObject({
    status: 'False',
    reason: 'HealthyConditionRule',
  });
  await chain.annotate('retry', '1');
  const second = (await chain.status('retried', ({ steps }) => steps.test.run.attempt === 2)).steps.test.stampedRef
    .name;
  await finish(chain, second, 'False');
  await chain.settled();
  expect(await chain.box.names(widgets)).toEqual([first, second].sort());
  expect(await deployed(chain)).toBeUndefined();
});

feature('a new input waits for the unfinished run, and only the latest one is run', async ({ chain }) => {
  await testedChain(chain);
  const first = await submit(chain, 'a');
  await submit(chain, 'skipped');
  await chain.params({ revision: 'c' });
  expect((await chain.says(/the next run starts once this earlier one has finished/)).phase).toBe('Progressing');
  expect(await chain.box.names(widgets)).toEqual([first]);
  await chain.setStatus(first, { conditions: [{ type: 'Succeeded', status: 'True' }] });
  await chain.status('at the next run', ({ steps }) => steps.test.stampedRef.name !== first);
  expect((await chain.box.list(widgets)).map(({ spec }) => spec.revision).sort()).toEqual(['a', 'c']);
  expect(await deployed(chain)).toBe('a');
});

feature('retention keeps the newest finished runs, and a dropped step loses all', async ({ chain }) => {
  await testedChain(chain, { retentionPolicy: { maxFailedRuns: 1, maxSuccessfulRuns: 1 } });
  const runs = [];
  for (const status of ['True', 'False', 'True', 'False'] as const) {
    runs.push(await submit(chain, `revision ${runs.length}`));
    await finish(chain, runs.at(-1), status);
  }
  expect(await chain.box.names(widgets)).toEqual([runs[2], runs[3]].sort());
  expect(await deployed(chain)).toBe('revision 2');
  await chain.chain([]);
  await until('the runs to go', async () => (await chain.box.names(widgets)).length === 0);
});
