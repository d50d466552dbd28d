// How several workers share a burst.
import { jobs } from '../../api/objects.js';
import type { Bench } from './bench.js';
import { type Contender, windlass } from './contenders.js';
import { atMost, none, type Result } from './report.js';
import { apiRequests } from './requests.js';
import type { Settings } from './rows.js';
import { cpuSeconds, growth } from './usage.js';

export async function workers(bench: Bench, { burst: count }: Settings): Promise<Result> {
  const { stack } = bench;
  const checks = [];
  const extra = [];
  for (const size of [1, 2, 3]) {
    if (size > 1) extra.push(await stack.serve('worker'));
    await bench.sample(undefined, windlass, { count: 30 * size });
    const cpu = () => [bench.cpu().worker, ...extra.map(({ child }) => cpuSeconds(child.pid).own)];
    const [cpuBefore, requestsBefore] = [cpu(), await apiRequests(stack)];
    let namespace: string;
    const contender: Contender = {
      name: `${size} workers`,
      run: (_, used, work) => windlass.run(stack, (namespace = used), work),
    };
    const seconds = await bench.sample(`${count} at once`, contender, { count });
    const used = cpu().map((after, index) => after - cpuBefore[index]);
    const shares = used.map((one) => one / used.reduce((sum, other) => sum + other));
    const creations = growth(requestsBefore, await apiRequests(stack))['POST jobs'];
    const made = (await stack.kube.list(jobs, { namespace, metadataOnly: true })).length;
    const percent = shares.map((share) => `${(share * 100).toFixed(0)}%`).join(', ');
    checks.push(
      atMost(
        `× an even share for the busiest of ${size} (${percent}; ${seconds.toFixed(1)} s)`,
        Math.max(...shares) * size,
        1.2,
      ),
      none(`Jobs made or asked for twice by ${size}`, Math.max(made, creations) - count),
    );
  }
  await Promise.all(extra.map((worker) => worker.stop()));
  return { work: `${count} at once, with more workers`, checks };
}
