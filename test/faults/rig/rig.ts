// A stack whose Windlass reaches the API server only through the proxy, and whose parts can be killed.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { install } from '../../../cli/install.js';
import { Command, MAIN, ROOT } from '../../support/command.js';
import { type Installer, startStack, WORKFLOW_TARGETS } from '../../support/stack.js';
import { startProxy } from './proxy.js';
import { ROUNDS, SEED } from './seed.js';
import { prolongStops } from './webhook.js';

export type Rig = Awaited<ReturnType<typeof startRig>>;

export const PARTS = ['worker', 'watcher', 'temporal', 'apiServer'] as const;
export type Part = (typeof PARTS)[number];

/** How soon work has to resume once a part is back. */
export const RESUME_MS = 15_000;

/** Given to every provider, so that there are bindings to lose or to leak. */
export const PROVIDER_ROLE = 'view';

const installToday: Installer = (kube) => install(kube, { rbac: true, providerClusterRole: PROVIDER_ROLE });

/** Windlass is not started yet. */
export async function startRig(installer = installToday) {
  console.log(`FAULTS_SEED=${SEED} FAULTS_ROUNDS=${ROUNDS}`);
  const stack = await startStack({ installer });
  const { cluster } = stack;
  const webhook = await prolongStops(stack);
  const proxy = await startProxy(cluster);
  const kubeconfig = join(stack.dir, 'proxied.kubeconfig');
  writeFileSync(kubeconfig, readFileSync(stack.account, 'utf8').replace(cluster.server, proxy.url), { mode: 0o600 });
  const running = { worker: [] as Command[], watcher: [] as Command[] };

  /** For the worker and the watcher, this adds one to those that run. */
  async function start(part: Part, main = MAIN, settings = {}) {
    if (part === 'temporal') return cluster.temporal.start();
    if (part === 'apiServer') return cluster.apiServer.start().then(() => cluster.controllerManager.start());
    const env = {
      KUBECONFIG: kubeconfig,
      TEMPORAL_ADDRESS: cluster.temporal.address,
      WINDLASS_PROVIDER_CLUSTER_ROLE: PROVIDER_ROLE,
      WINDLASS_PROVISIONER_FOLDERS: join(ROOT, 'test/app/packages/ledger'),
      WINDLASS_PROVISIONER_CACHE: join(stack.dir, 'provisioners'),
      WINDLASS_WORKFLOW_TARGETS: WORKFLOW_TARGETS,
      ...settings,
    };
    const command = new Command(process.execPath, [main, part], { env });
    stack.processes.push(command);
    running[part].push(command);
    await command.says(/(Watcher|Worker) ready/);
    return command;
  }

  /** Of several workers or watchers, the oldest. */
  async function kill(part: Part, signal = 'SIGKILL') {
    // Otherwise the backoff of its watches, of up to a minute, would count as Windlass's time to resume.
    if (part === 'apiServer') await cluster.controllerManager.stop('SIGKILL');
    await (part === 'temporal' || part === 'apiServer' ? cluster[part] : running[part].shift()).stop(signal);
  }

  return {
    stack,
    proxy,
    start,
    kill,
    startWindlass: (main = MAIN) => Promise.all([start('worker', main), start('watcher', main)]),
    killNewestWorker: () => running.worker.pop().stop('SIGKILL'),
    killWindlass: () => Promise.all([kill('worker'), kill('watcher')]),
    killEveryWindlass: () =>
      Promise.all([...running.worker.splice(0), ...running.watcher.splice(0)].map((one) => one.stop('SIGKILL'))),
    /** The output of each process that has exited without being killed. */
    casualties: () => [...running.worker, ...running.watcher].filter((one) => !one.running).map(({ output }) => output),
    async stop() {
      await stack.stop();
      proxy.close();
      webhook.close();
    },
  };
}
