// One control plane with Windlass on it, which gives each case a namespace.
import { namespaces, pods, serviceAccounts } from '../../../api/objects.js';
import { Reflector } from '../../../platform/kube/reflector.js';
import { installCrd, widgets } from '../../supply-chain/chain-box.js';
import { Command } from '../../support/command.js';
import { type Stack, startStack } from '../../support/stack.js';
import { until } from '../../support/until.js';
import { appDeployments, operations } from './manifests.js';
import { Namespace } from './namespace.js';
import { registerNode } from './node.js';

export class Cluster {
  readonly #namespaces = new Map<string, Namespace>();
  readonly #stopping = new AbortController();

  /** `main` is the main.js of the Windlass to test, which also installs its own CRDs and rights. */
  static async start(main: string): Promise<Cluster> {
    const cluster = new Cluster(await startStack({ node: 'none', installed: false }));
    try {
      const { kube } = cluster.stack;
      await Promise.all([cluster.#serve(main), registerNode(kube), installCrd(kube, widgets)]);
      await cluster.#watch();
      return cluster;
    } catch (error) {
      await cluster.stop();
      throw error;
    }
  }

  private constructor(readonly stack: Stack) {}

  /** `make` gives what is told of the namespace's pods, AppDeployments, Operations and Widgets. */
  async newNamespace(make = (kube, name) => new Namespace(kube, name)) {
    const { kube } = this.stack;
    const name = `case-${this.#namespaces.size}`;
    const namespace = make(kube, name);
    this.#namespaces.set(name, namespace);
    await kube.create(namespaces, { metadata: { name } });
    await until(`the account of ${name}`, () => kube.get(serviceAccounts, { namespace: name, name: 'default' }));
    return namespace;
  }

  /** The last warnings and errors in Windlass's log that name the namespace. */
  warningsAbout({ name }: Namespace): string[] {
    const lines = this.stack.processes.flatMap(({ output }) => output.split('\n'));
    return lines.filter((line) => new RegExp(`${name}\\b`).test(line) && /warn|error/i.test(line)).slice(-5);
  }

  async stop() {
    this.#stopping.abort();
    await this.stack.stop();
  }

  async #serve(main: string) {
    const { cluster, processes } = this.stack;
    const windlass = (args: string[], env: object) => new Command(process.execPath, [main, ...args], { env });
    const installed = await windlass(['install', '--rbac'], { KUBECONFIG: cluster.kubeconfig }).result();
    if (installed.code !== 0) throw new Error(`windlass install failed:\n${installed.output}`);
    const server = windlass(['run'], {
      KUBECONFIG: await cluster.serviceAccountKubeconfig('windlass', 'windlass'),
      TEMPORAL_ADDRESS: cluster.temporal.address,
    });
    processes.push(server);
    await server.says(/Watcher ready/);
    await server.says(/Worker ready/);
  }

  async #watch() {
    for (const resource of [pods, appDeployments, operations, widgets]) {
      const reflector = new Reflector(this.stack.kube, resource, {
        onChange: (before, after) =>
          this.#namespaces.get((after ?? before).metadata.namespace)?.notice(resource.kind, before, after),
      });
      void reflector.run(this.#stopping.signal);
      await reflector.synced;
    }
  }
}
