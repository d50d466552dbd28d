// One control plane with Windlass running on it, and how a sample is taken there.
import { setTimeout } from 'node:timers/promises';
import { namespaces, serviceAccounts } from '../../api/objects.js';
import type { Command } from '../support/command.js';
import { type Stack, startStack } from '../support/stack.js';
import { until } from '../support/until.js';
import type { Contender, Work } from './contenders.js';
import { finishPods } from './pods.js';
import { apiRequests, temporalRequests } from './requests.js';
import { cpuSeconds, growth, machineCpuSeconds, peakMegabytes, type Tally, total } from './usage.js';

export interface Sample {
  seconds: number;
  /** CPU seconds by process, until all had gone quiet again. */
  cpu: Tally;
  /** CPU seconds of everything else on the machine meanwhile. */
  noise: number;
}

/** Below this share of one core, whatever the last sample set off is over. */
const QUIET = { cores: 0.2, forMs: 300, giveUpMs: 20_000 };

export class Bench {
  /** Every sample taken, by its work and contender. */
  readonly samples = new Map<string, { count: number; taken: Sample[] }>();
  readonly #stopping = new AbortController();
  readonly #broken: Promise<never>;
  #windlass: Record<string, Command> = {};
  #namespaces = 0;

  static async start(options: { requests: boolean }): Promise<Bench> {
    return new Bench(await startStack({ node: 'none', progress: console.log }), options.requests);
  }

  private constructor(
    readonly stack: Stack,
    private readonly printRequests: boolean,
  ) {
    const crashed = stack.cluster.crashed.then((error) => Promise.reject(error));
    this.#broken = Promise.all([crashed, finishPods(stack.kube, this.#stopping.signal)]) as Promise<never>;
    this.#broken.catch(() => {});
  }

  /** Starts a watcher and a worker, after stopping any that run. */
  async restartWindlass(): Promise<void> {
    await Promise.all(Object.values(this.#windlass).map((command) => command.stop()));
    const [watcher, worker] = await Promise.all([this.stack.serve('watcher'), this.stack.serve('worker')]);
    this.#windlass = { watcher, worker };
  }

  peakMegabytes(): Tally {
    return Object.fromEntries(
      Object.entries(this.#windlass).map(([part, { child }]) => [part, peakMegabytes(child.pid)]),
    );
  }

  /** The median seconds of each contender. They take turns, and each round starts with another. */
  async race(title: string, contenders: Contender[], work: Work, rounds: number): Promise<number[]> {
    const seconds = contenders.map((): number[] => []);
    for (let round = 0; round < rounds; round++) {
      for (let turn = 0; turn < contenders.length; turn++) {
        const index = (round + turn) % contenders.length;
        seconds[index].push(await this.sample(title, contenders[index], work));
      }
    }
    return seconds.map(median);
  }

  /** Seconds for one go, in a namespace of its own. Without a title it is a warm-up, and is not recorded. */
  async sample(title: string | undefined, contender: Contender, work: Work): Promise<number> {
    const namespace = await this.#newNamespace();
    const requestsBefore = title && this.printRequests ? await this.#requests() : undefined;
    await this.quiet();
    const [cpuBefore, machineBefore] = [this.cpu(), machineCpuSeconds()];
    const seconds = await Promise.race([contender.run(this.stack, namespace, work), this.#broken]);
    await this.quiet();
    if (!title) return seconds;

    const cpu = growth(cpuBefore, this.cpu());
    const noise = Math.max(0, machineCpuSeconds() - machineBefore - total(cpu));
    const key = `${title}: ${contender.name}`;
    const taken = [...(this.samples.get(key)?.taken ?? []), { seconds, cpu, noise }];
    this.samples.set(key, { count: work.count, taken });
    console.log(`${key}: ${seconds.toFixed(2)} s (CPU ${total(cpu).toFixed(1)} s, others' ${noise.toFixed(1)} s)`);
    if (requestsBefore) printPerObject(growth(requestsBefore, await this.#requests()), work.count);
    return seconds;
  }

  /** CPU seconds so far, by process. */
  cpu(): Tally {
    const { etcd, apiServer, controllerManager, temporal } = this.stack.cluster;
    const { watcher, worker } = this.#windlass;
    const parts = { etcd, apiServer, controllerManager, temporal, watcher: watcher.child, worker: worker.child };
    const { own, children } = cpuSeconds(process.pid);
    const used = Object.entries(parts).map(([name, { pid }]) => [name, cpuSeconds(pid).own]);
    return { ...Object.fromEntries(used), helm: children, client: own };
  }

  async quiet(): Promise<void> {
    const deadline = Date.now() + QUIET.giveUpMs;
    while (Date.now() < deadline) {
      const before = this.cpu();
      await setTimeout(QUIET.forMs);
      if (total(growth(before, this.cpu())) < (QUIET.cores * QUIET.forMs) / 1000) return;
    }
    console.log(`The processes were still busy after ${QUIET.giveUpMs / 1000} s`);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.stack.stop();
  }

  async #requests(): Promise<Tally> {
    return { ...(await apiRequests(this.stack)), ...(await temporalRequests(this.stack)) };
  }

  async #newNamespace(): Promise<string> {
    const { kube } = this.stack;
    const namespace = `bench-${this.#namespaces++}`;
    await kube.create(namespaces, { metadata: { name: namespace } });
    await until(`the account of ${namespace}`, () => kube.get(serviceAccounts, { namespace, name: 'default' }));
    return namespace;
  }
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

function printPerObject(requests: Tally, count: number): void {
  const frequent = Object.entries(requests).filter(([, made]) => made / count >= 0.05);
  console.log(`  per object: ${frequent.map(([what, made]) => `${(made / count).toFixed(2)} ${what}`).join(', ')}`);
}
