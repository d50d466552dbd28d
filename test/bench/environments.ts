// An order from a warm pool, beside a cold start and beside its own step alone.
import { blueprints } from '../../api/blueprint.js';
import { caches } from '../../api/cache.js';
import { isReady } from '../../api/conditions.js';
import { requirements } from '../../api/requirement.js';
import { until } from '../support/until.js';
import { Arrivals } from './arrivals.js';
import { type Contender, floor, timed } from './contenders.js';
import { jobSpec, SLOW } from './pods.js';
import { atMost } from './report.js';
import type { Row } from './rows.js';

function ordering(size: number): Contender {
  return {
    name: size > 0 ? 'Windlass, from the pool' : 'Windlass, cold',
    async run({ kube }, namespace) {
      const applications = [
        { name: 'db', provision: jobSpec(SLOW), teardown: jobSpec() },
        { name: 'web', dependencies: ['db'], parameters: ['branch'], provision: jobSpec(), teardown: jobSpec() },
      ];
      const spec = {
        parameters: { properties: { branch: { type: 'string' } } },
        template: { applications },
        pool: { size },
      };
      await kube.create(blueprints, { metadata: { namespace, name: 'preview' }, spec });
      await until('the pool', async () => (await kube.list(caches, { namespace })).some(isReady));
      const ready = await new Arrivals(kube, requirements, namespace, isReady).open();
      const order = {
        metadata: { namespace, name: 'pr' },
        spec: { blueprint: { name: 'preview' }, parameters: { branch: 'a' } },
      };
      return timed(() => kube.create(requirements, order).then(() => ready.reach(1))).finally(() => ready.close());
    },
  };
}

export const pool: Row = async (bench, settings) => {
  const work = 'An order with a 30 s step in the pool';
  await bench.sample(undefined, ordering(1), { count: 1 });
  const [own, warm] = await bench.race(work, [floor, ordering(1)], { count: 1 }, settings.rounds ?? 3);
  const cold = await bench.sample(work, ordering(0), { count: 1 });
  return {
    work,
    floor: own,
    windlass: warm,
    checks: [atMost(`s more than its own step's Job (cold: ${cold.toFixed(2)} s)`, warm - own, 1)],
  };
};
