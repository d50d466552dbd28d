// A real control plane and Temporal, with Windlass installed and run under its own service account.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ACCOUNT } from '../../api/manifests/rbac.js';
import { SEARCH_ATTRIBUTE } from '../../api/workflows.js';
import { startLocalCluster } from '../../local-cluster/cluster/index.js';
import { install } from '../../cli/install.js';
import { Kube } from '../../platform/kube/client.js';
import { temporalClient } from '../../platform/temporal.js';
import { Changes } from './changes.js';
import { Command, windlass } from './command.js';

const READY = { watcher: [/Watcher ready/], worker: [/Worker ready/], run: [/Watcher ready/, /Worker ready/] };

/** Only `team` and `inventory` ever have a worker. */
export const WORKFLOW_TARGETS = JSON.stringify(
  [
    { name: 'team', taskQueue: 'team' },
    { name: 'inventory', taskQueue: 'inventory' },
    { name: 'idle', taskQueue: 'idle' },
    { name: 'private', taskQueue: 'team', namespaces: ['finance'] },
    { name: 'lost', taskQueue: 'team', temporalNamespace: 'missing' },
  ].map((target) => ({ temporalNamespace: 'platform', namespaces: ['test-*'], ...target })),
);

export type Stack = Awaited<ReturnType<typeof startStack>>;

/** Given an administrator's client and kubeconfig. */
export type Installer = (kube: Kube, kubeconfig: string) => Promise<unknown>;

const installAccount: Installer = (kube) => install(kube, { rbac: true });

export async function startStack({ installed = true, installer = installAccount, ...clusterOptions } = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'windlass-test-'));
  const searchAttributes = Object.values(SEARCH_ATTRIBUTE);
  const cluster = await startLocalCluster({ dir: join(dir, 'cluster'), searchAttributes, ...clusterOptions });
  const kube = Kube.connect({ kubeconfig: cluster.kubeconfig });
  const temporal = temporalClient({ temporalAddress: cluster.temporal.address, temporalNamespace: 'default' });
  if (installed) await installer(kube, cluster.kubeconfig);
  const account = installed
    ? await cluster.serviceAccountKubeconfig(ACCOUNT.namespace, ACCOUNT.name)
    : cluster.kubeconfig;
  const changes = new Changes(kube);
  const processes: Command[] = [];
  const stopping = new AbortController();

  /** Starts `windlass <args>`, to be stopped with the stack. */
  function launch(args: string[], env = {}) {
    const command = windlass(args, {
      env: {
        KUBECONFIG: account,
        TEMPORAL_ADDRESS: cluster.temporal.address,
        WINDLASS_WORKFLOW_TARGETS: WORKFLOW_TARGETS,
        WINDLASS_TEMPORAL_UI: cluster.temporal.uiUrl,
        WINDLASS_PROVISIONER_CACHE: join(dir, 'provisioners'),
        ...env,
      },
    });
    processes.push(command);
    return command;
  }

  return {
    dir,
    cluster,
    kube,
    changes,
    temporal,
    account,
    processes,
    launch,
    stopped: stopping.signal,
    /** What every process that it has launched has printed. */
    output: () => processes.map(({ output }) => output).join(''),
    async serve(part: keyof typeof READY = 'run', env = {}) {
      const command = launch([part], env);
      for (const line of READY[part]) await command.says(line);
      return command;
    },
    kubectl(args: string[], input = '') {
      const env = { KUBECONFIG: cluster.kubeconfig, KUBECACHEDIR: join(dir, 'kubectl') };
      return new Command(cluster.programs.kubectl, args, { env, input }).result();
    },
    async stop() {
      stopping.abort();
      await Promise.all(processes.map((command) => command.stop('SIGKILL')));
      changes.stop();
      kube.close();
      await temporal.connection.close();
      await cluster.stop();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
