import { expect, test } from 'vitest';
import { previewSupplyChains } from '../../plan/supply-chain/preview.js';
import { chain, step, stored, workload } from './fixtures.js';

const templateNamed = (name) =>
  stored(name, {
    kind: 'ClusterTemplate',
    spec: { lifecycle: 'mutable', template: { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } } },
  });

const chainFor = (type) => ({
  ...chain(
    { selector: { type }, resources: [step(type, { templateRef: { kind: 'ClusterTemplate', name: type } })] },
    type,
  ),
  kind: 'ClusterSupplyChain',
});

/** Its status answers nothing yet. */
function behind(type, status = {}) {
  const object = workload({}, { type });
  return { ...object, metadata: { ...object.metadata, name: type }, status };
}

const [web, webChain] = [templateNamed('web'), chainFor('web')];
const OTHERS = [templateNamed('job'), chainFor('job'), behind('job'), behind('unselected')];

function planned(applied, ...present) {
  const all = ({ resource }) => [web, webChain, ...OTHERS, ...present].filter(({ kind }) => kind === resource.kind);
  const find = (source, { name }) => all(source).find(({ metadata }) => metadata.name === name);
  return previewSupplyChains([applied], { all, find, refusal: () => undefined, hasPassed: () => false }).map(
    ({ action, object }) => `${action} ${object.metadata.name}`,
  );
}

test('the plan of a template or a chain shows the Workloads that it reaches, and no others that are behind', () => {
  expect(planned(web, behind('web'))).toEqual(['run web']);
  expect(planned(webChain, behind('web'))).toEqual(['run web']);
});

test('the plan of a chain shows the Workloads that it lets go', () => {
  expect(planned(webChain, behind('former', { supplyChainRef: { name: 'web' } }))).toEqual(['stall former']);
  // The message of a long tie leaves names out.
  const tie = { reason: 'MultipleSupplyChainMatches', message: 'cron and 9 more' };
  const contested = [behind('cron', { conditions: [tie] }), chainFor('cron'), templateNamed('cron')];
  expect(planned(webChain, ...contested)).toEqual(['run cron']);
  expect(planned(web, ...contested)).toEqual([]);
});
