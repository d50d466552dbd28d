import { setMaxListeners } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pino } from 'pino';
import { type KubeObject, type Pod, pods } from '../../api/objects.js';
import { Reflector } from '../../platform/kube/reflector.js';
import type { NodeFacilities } from './environment.js';
import { NODE_NAME, nodes, registerNode, unusedPodAddress } from './identity.js';
import { type LogServerOptions, serveLogs } from './log-server.js';
import { type NodeContext, PodRunner } from './pod.js';
import { writeUntilSettled } from './retry.js';
import { awaitsScheduling, schedule } from './scheduler.js';

/** The node closes `kube` when it stops. */
export interface LocalNodeOptions extends NodeFacilities, Omit<LogServerOptions, 'find'> {
  dir: string;
  logFile: string;
}

/** Schedules pods, and runs them as host processes. Gives a function that stops the node and every such process. */
export async function startLocalNode(options: LocalNodeOptions): Promise<() => Promise<void>> {
  await registerNode(options.kube, options.port);
  const node = new LocalNode(options);
  const stopServing = await serveLogs({ ...options, find: node.findLog });
  const running = node.run();
  return async () => {
    stopServing();
    await node.stop();
    await running;
  };
}

class LocalNode {
  readonly #context: NodeContext;
  readonly #stopped = new AbortController();
  readonly #pods: Reflector<Pod>;
  readonly #nodes: Reflector<KubeObject>;
  /** By UID. A removed pod stays here until its processes have gone. */
  readonly #runners = new Map<string, PodRunner>();

  constructor({ kube, api, kubectl, dir, logFile }: LocalNodeOptions) {
    const { signal } = this.#stopped;
    setMaxListeners(0, signal);
    writeFileSync(logFile, '');
    const log = pino({ base: undefined }, { write: (line) => appendFileSync(logFile, line) });
    const podsDir = join(dir, 'pods');
    mkdirSync(podsDir, { recursive: true });
    const newAddress = (): string => unusedPodAddress(new Set([...this.#runners.values()].map(({ podIP }) => podIP)));
    this.#context = { kube, api, kubectl, log, podsDir, signal, newAddress };
    this.#pods = new Reflector(kube, pods, {
      trim: (pod) => ({ ...pod, metadata: { ...pod.metadata, managedFields: undefined } }),
      onChange: (before, after) => (after ? this.#changed(after) : void this.#removed(before)),
    });
    this.#nodes = new Reflector<KubeObject>(kube, nodes, {
      fieldSelector: `metadata.name=${NODE_NAME}`,
      // A new label may be what a pod was waiting for.
      onChange: () => [...this.#pods.values()].forEach((pod) => this.#schedule(pod)),
    });
  }

  readonly findLog: LogServerOptions['find'] = (at, container, previous) => {
    const runner = this.#runners.get(this.#pods.get(at)?.metadata.uid ?? '');
    return runner?.log(container, previous) ?? `container "${container}" in pod "${at.name}" is waiting to start`;
  };

  async run(): Promise<void> {
    const { signal, log } = this.#context;
    this.#pods.synced.then(() => this.#sweep()).catch((error: unknown) => log.warn(error));
    await Promise.all([this.#pods.run(signal), this.#nodes.run(signal)]);
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    this.#context.kube.close();
    await Promise.all([...this.#runners.values()].map((runner) => runner.stop()));
  }

  #changed(pod: Pod): void {
    if (this.#stopped.signal.aborted) return;
    if (pod.spec?.nodeName !== NODE_NAME) return this.#schedule(pod);
    const runner = this.#runners.get(pod.metadata.uid);
    if (runner) runner.update(pod);
    else this.#runners.set(pod.metadata.uid, new PodRunner(pod, this.#context));
  }

  async #removed(pod: Pod | undefined): Promise<void> {
    const uid = pod?.metadata.uid ?? '';
    await this.#runners.get(uid)?.remove();
    this.#runners.delete(uid);
  }

  #schedule(pod: Pod): void {
    const labels = this.#nodes.get({ name: NODE_NAME })?.metadata.labels;
    if (!labels || !awaitsScheduling(pod)) return;
    void writeUntilSettled(() => schedule(this.#context.kube, pod, labels), this.#context);
  }

  /** Deletes what is left of pods that went while the node was down. */
  async #sweep(): Promise<void> {
    const { podsDir } = this.#context;
    for (const uid of readdirSync(podsDir)) {
      if (!this.#runners.has(uid)) await rm(join(podsDir, uid), { recursive: true, force: true });
    }
  }
}
