// How the cost of an Operation grows with the number of its applications.
import { isReady } from '../../api/conditions.js';
import { operations } from '../../api/operation.js';
import { workflowId } from '../../api/workflows.js';
import type { Stack } from '../support/stack.js';
import { Arrivals } from './arrivals.js';
import type { Bench } from './bench.js';
import { type Contender, nameOf, timed, type Work } from './contenders.js';
import { jobSpec } from './pods.js';
import { atMost, type Result } from './report.js';
import { apiRequests, bytesRead } from './requests.js';
import { growth, total } from './usage.js';

/** What Windlass asks for. The servers renew Leases and read other things by themselves, however much work there is. */
const OURS = /^(?!WATCH)\w+ (operations|appdeployments|jobs|pods|controllerrevisions|secrets|events)/;

async function historyBytes({ temporal }: Stack, id: string): Promise<number> {
  let bytes = 0;
  for await (const { runId } of temporal.workflow.list({ query: `WorkflowId = "${id}"` }))
    bytes += (await temporal.workflow.getHandle(id, runId).describe()).historySize;
  return bytes;
}

async function costOf(bench: Bench, work: Work) {
  const { stack } = bench;
  const applications = Array.from({ length: work.count }, (_, index) => ({
    name: nameOf(index),
    dependencies: work.chained && index > 0 ? [nameOf(index - 1)] : undefined,
    provision: jobSpec(),
    teardown: jobSpec(),
  }));
  let id: string;
  const contender: Contender = {
    name: 'Windlass',
    async run({ kube }, namespace) {
      const metadata = { namespace, name: 'env' };
      id = workflowId({ kind: operations.kind, ...metadata });
      const ready = await new Arrivals(kube, operations, namespace, isReady).open();
      return timed(async () => {
        await kube.create(operations, { metadata, spec: { applications } });
        await ready.reach(1);
      }).finally(() => ready.close());
    },
  };
  const [requestsBefore, bytesBefore] = [await apiRequests(stack), await bytesRead(stack)];
  const title = `An Operation of ${work.count}, ${work.chained ? 'as a chain' : 'side by side'}`;
  const seconds = await bench.sample(title, contender, work);
  const cost = {
    requests: total(growth(requestsBefore, await apiRequests(stack)), OURS),
    'bytes read': (await bytesRead(stack)) - bytesBefore,
    'bytes of history': await historyBytes(stack, id),
  };
  console.log(`${title}: ${JSON.stringify(cost)}`);
  return { title, seconds, cost };
}

async function tenfold(bench: Bench, chained: boolean): Promise<Result> {
  const [small, large] = [await costOf(bench, { count: 10, chained }), await costOf(bench, { count: 100, chained })];
  const checks = Object.entries(large.cost).map(([what, cost]) =>
    atMost(`× the ${what} of 10`, cost / small.cost[what], 12),
  );
  return { work: large.title, windlass: large.seconds, checks };
}

export const OPERATION_ROWS = {
  'operation-chain': (bench: Bench) => tenfold(bench, true),
  'operation-wide': (bench: Bench) => tenfold(bench, false),
};
