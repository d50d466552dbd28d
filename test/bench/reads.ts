// How the bytes that Windlass reads grow with the length of a chain.
import { appDeployments } from '../../api/app-deployment.js';
import { isReady } from '../../api/conditions.js';
import { Arrivals } from './arrivals.js';
import type { Bench } from './bench.js';
import { type Contender, inParallel, nameOf, timed, windlass } from './contenders.js';
import { jobSpec } from './pods.js';
import { atMost, type Result } from './report.js';
import { bytesRead } from './requests.js';

/** Provisions a chain, and then edits every link, so that each has to wait for all those before it. */
async function bytesOfChain(bench: Bench, count: number): Promise<{ provision: number; update: number }> {
  const marks: number[] = [];
  const mark = async () => marks.push(await bytesRead(bench.stack, appDeployments.plural));
  const contender: Contender = {
    name: windlass.name,
    run: (stack, namespace, work) =>
      timed(async () => {
        const isUpdated = (app) => app.metadata.generation > 1 && isReady(app);
        const updated = await new Arrivals(stack.kube, appDeployments, namespace, isUpdated).open();
        await mark();
        await windlass.run(stack, namespace, work);
        await mark();
        const edit = { spec: { provision: jobSpec(['echo']) } };
        await inParallel(count, 1, (index) =>
          stack.kube.merge(appDeployments, { namespace, name: nameOf(index) }, edit),
        );
        await updated.reach(count).finally(() => updated.close());
        await mark();
      }),
  };
  await bench.sample(undefined, contender, { count, chained: true });
  const [start, provisioned, end] = marks;
  console.log(`A chain of ${count} read ${provisioned - start} bytes to provision, and ${end - provisioned} to update`);
  return { provision: provisioned - start, update: end - provisioned };
}

export async function reads(bench: Bench): Promise<Result> {
  const [short, long] = [await bytesOfChain(bench, 10), await bytesOfChain(bench, 100)];
  const checks = [
    atMost('× the bytes that a chain of 10 reads', long.provision / short.provision, 12),
    atMost('× the same, when every link is edited', long.update / short.update, 12),
  ];
  return { work: 'A chain of 100', checks };
}
