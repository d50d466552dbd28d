import { join } from 'node:path';
import { messageOf, UserError } from '../../platform/errors.js';
import { type Address, Kube } from '../../platform/kube/client.js';
import { requestToken, writeKubeconfig } from '../access.js';
import { startLocalNode } from '../node/index.js';
import { findPrograms } from '../programs/index.js';
import { type ControlPlane, prepareControlPlane } from './control-plane.js';
import type { Server, Service } from './service.js';
import { StateDirectory } from './state.js';
import { type LocalTemporal, prepareTemporal } from './temporal.js';
import { prepareValkey } from './valkey.js';

export type { LocalTemporal, Service };

export interface LocalClusterOptions {
  /** Holds all state, across restarts. One process uses it at a time. */
  dir: string;
  progress?: (message: string) => void;
  /** With `none`, pods stay unscheduled and the caller writes their statuses. Defaults to `host`. */
  node?: 'host' | 'none';
  /** Also starts Valkey, if it can be installed. */
  valkey?: boolean;
  /** Keyword attributes to register in Temporal's default namespace. */
  searchAttributes?: string[];
  /** Aborting it during installation or start-up stops what was started, then rejects. It has no effect later. */
  signal?: AbortSignal;
}

export interface LocalCluster {
  /** The path of the administrator's kubeconfig. */
  kubeconfig: string;
  server: string;
  /** Paths of the certificate authority and of the API server's serving pair. */
  tls: { ca: string; cert: string; key: string };
  programs: { kubectl: string; temporal: string };
  /** Writes a kubeconfig with a long-lived token of an existing ServiceAccount, and gives its path. */
  serviceAccountKubeconfig(namespace: string, name: string): Promise<string>;
  etcd: Service;
  apiServer: Service;
  controllerManager: Service;
  temporal: LocalTemporal;
  valkey?: Service & { url: string };
  /** A free port for a listener of the caller's: the same as last time, if possible. */
  port(listener: string): Promise<number>;
  /** Resolves if a part exits unasked. The message names it and quotes the end of its log. */
  crashed: Promise<Error>;
  stop(): Promise<void>;
}

const PROGRAMS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kubectl', 'temporal'] as const;

/** Installs what is missing and starts Kubernetes and Temporal. Resolves once pods can be created. */
export async function startLocalCluster(options: LocalClusterOptions): Promise<LocalCluster> {
  if (process.platform !== 'linux') {
    throw new UserError('The local cluster runs only on Linux. Use --context NAME with a cluster of your own.');
  }
  return withCleanup(options.dir, async (state, cleanup) => {
    const programs = await findPrograms(PROGRAMS, options);
    const valkeyProgram = options.valkey ? await findValkey(options) : undefined;
    options.progress?.('Starting Kubernetes and Temporal');
    const valkey = valkeyProgram ? await prepareValkey(state, valkeyProgram) : undefined;
    const extras = valkey ? [valkey] : [];
    const temporal = await prepareTemporal(state, programs.temporal, options.searchAttributes);
    const plane = await prepareControlPlane(state, programs);
    const { server, kubeconfig, credentials, etcd, apiServer, controllerManager } = plane;
    // The API server lingers if etcd goes first.
    cleanup.add(() => etcd.stop());
    cleanup.add(() => Promise.all([apiServer, controllerManager, temporal, ...extras].map((part) => part.stop())));
    cleanup.add(() => plane.kube.close());
    await startSideBySide([[temporal], extras, [etcd, apiServer, controllerManager]], options.signal);
    if (options.node !== 'none') cleanup.add(await startNode(state, plane, programs.kubectl));
    options.signal?.throwIfAborted();
    return {
      kubeconfig,
      server,
      tls: { ca: credentials.ca, ...credentials.server },
      programs: { kubectl: programs.kubectl, temporal: programs.temporal },
      serviceAccountKubeconfig: (namespace, name) => writeAccountKubeconfig(state, plane, { namespace, name }),
      etcd,
      apiServer,
      controllerManager,
      temporal,
      valkey,
      port: (listener) => state.port(listener),
      crashed: Promise.race([etcd, apiServer, controllerManager, temporal, ...extras].map((part) => part.crashed)),
      stop: () => cleanup.run(),
    };
  });
}

/** Valkey is optional, since its makers publish no portable build and only the state store of Systems needs it. */
async function findValkey(options: LocalClusterOptions): Promise<string | undefined> {
  try {
    return (await findPrograms(['valkey-server'], options))['valkey-server'];
  } catch (error) {
    options.signal?.throwIfAborted();
    options.progress?.(`Systems will have no state store. ${messageOf(error)}`);
    return undefined;
  }
}

/** Installs and starts Temporal alone. `close` stops it and frees the directory. */
export function startLocalTemporal(
  options: Omit<LocalClusterOptions, 'node'>,
): Promise<LocalTemporal & { program: string; close(): Promise<void> }> {
  return withCleanup(options.dir, async (state, cleanup) => {
    const { temporal: program } = await findPrograms(['temporal'], options);
    options.progress?.('Starting Temporal');
    const temporal = await prepareTemporal(state, program, options.searchAttributes);
    cleanup.add(() => temporal.stop());
    await temporal.start(options.signal);
    return Object.assign(temporal, { program, close: () => cleanup.run() });
  });
}

/** Starts each chain in order. The first failure calls off the rest, and is thrown once nothing is starting any more. */
async function startSideBySide(chains: Server[][], cancelled?: AbortSignal): Promise<void> {
  const failed = new AbortController();
  const signal = cancelled ? AbortSignal.any([failed.signal, cancelled]) : failed.signal;
  const startInOrder = async (chain: Server[]): Promise<void> => {
    for (const server of chain) await server.start(signal);
  };
  await Promise.all(chains.map((chain) => startInOrder(chain).catch((error: unknown) => failed.abort(error))));
  failed.signal.throwIfAborted();
}

async function startNode(
  state: StateDirectory,
  { server, kubeconfig, credentials }: ControlPlane,
  kubectl: string,
): Promise<() => Promise<void>> {
  return startLocalNode({
    kube: Kube.connect({ kubeconfig }),
    api: { server, ca: credentials.ca },
    kubectl,
    dir: state.directory('node'),
    logFile: join(state.directory('logs'), 'node.log'),
    port: await state.port('node'),
    tls: { ca: credentials.ca, ...credentials.server },
  });
}

async function writeAccountKubeconfig(state: StateDirectory, plane: ControlPlane, account: Address): Promise<string> {
  const token = await requestToken(plane.kube, account);
  const path = join(state.directory('accounts'), `${account.namespace}.${account.name}.kubeconfig`);
  return writeKubeconfig(path, { server: plane.server, ca: plane.credentials.ca, token });
}

/** Steps that undo a start, run once and last to first. */
class Cleanup {
  readonly #steps: (() => unknown)[] = [];
  #done: Promise<void> | undefined;

  add(step: () => unknown): void {
    this.#steps.push(step);
  }

  run(): Promise<void> {
    return (this.#done ??= this.#unwind());
  }

  async #unwind(): Promise<void> {
    const step = this.#steps.pop();
    try {
      await step?.();
    } finally {
      if (step) await this.#unwind();
    }
  }
}

async function withCleanup<T>(dir: string, start: (state: StateDirectory, cleanup: Cleanup) => Promise<T>): Promise<T> {
  const state = new StateDirectory(dir);
  const cleanup = new Cleanup();
  cleanup.add(state.close);
  try {
    return await start(state, cleanup);
  } catch (error) {
    await cleanup.run();
    throw error;
  }
}
