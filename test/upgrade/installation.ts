// A cluster in which each process can be of either version. `main` is always the path of a `windlass` command.
import { GATEWAY_ACCOUNT } from '../../api/manifests/gateway-rbac.js';
import { PROVIDER_ROLE, type Rig, startRig } from '../faults/rig/rig.js';
import { Command } from '../support/command.js';
import { gatewayEnv } from '../system/support.js';
import { succeed } from './release.js';

type Part = 'watcher' | 'worker' | 'gateway';

function install(main: string, KUBECONFIG: string) {
  const args = [main, 'install', '--rbac', '--provider-cluster-role', PROVIDER_ROLE];
  return succeed(process.execPath, args, { env: { KUBECONFIG } });
}

export class Installation {
  #gateway: Command;

  private constructor(
    readonly rig: Rig,
    private readonly ports: { port: number; previewPort: number; internalPort: number },
  ) {}

  /** The cluster starts while the command is still being built. No process runs yet. */
  static async create(main: Promise<string>) {
    const rig = await startRig(async (_kube, kubeconfig) => install(await main, kubeconfig));
    const { port } = rig.stack.cluster;
    const ports = {
      port: await port('gateway'),
      previewPort: await port('preview'),
      internalPort: await port('internal'),
    };
    return new Installation(rig, ports);
  }

  install(main: string) {
    return install(main, this.rig.stack.cluster.kubeconfig);
  }

  /** A watcher or a worker joins those that run. */
  async start(part: Part, main: string): Promise<Command> {
    if (part !== 'gateway') return this.rig.start(part, main, gatewayEnv(this.ports));
    const { cluster, processes } = this.rig.stack;
    const KUBECONFIG = await cluster.serviceAccountKubeconfig(GATEWAY_ACCOUNT.namespace, GATEWAY_ACCOUNT.name);
    const { port, previewPort, internalPort } = this.ports;
    const args = [
      main,
      'gateway',
      `--port=${port}`,
      `--preview-port=${previewPort}`,
      `--internal-port=${internalPort}`,
    ];
    processes.push((this.#gateway = new Command(process.execPath, args, { env: { KUBECONFIG } })));
    await this.#gateway.says(/Gateway ready/);
    return this.#gateway;
  }

  /** Stops the oldest, as Kubernetes stops a pod. */
  stop(part: Part) {
    return part === 'gateway' ? this.#gateway.stop() : this.rig.kill(part, 'SIGTERM');
  }
}
