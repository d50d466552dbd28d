import { EventEmitter, once, setMaxListeners } from 'node:events';
import { mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Container, type Pod, pods } from '../../api/objects.js';
import { timestamp } from '../../api/text.js';
import { messageOf } from '../../platform/errors.js';
import type { Logger } from '../../platform/log.js';
import { readJson, writePrivate } from '../programs/files.js';
import { type ContainerHost, ContainerRunner } from './container.js';
import type { NodeFacilities } from './environment.js';
import type { LogSource } from './log-server.js';
import { isFinished, isSidecar, type PodFacts, podStatus, type PodStatus } from './pod-status.js';
import { writeUntilSettled } from './retry.js';
import { StatusWriter } from './status-writer.js';

export interface NodeContext extends NodeFacilities {
  log: Logger;
  /** Holds a directory for each pod, named by its UID. */
  podsDir: string;
  /** Aborted when the node stops. From then on nothing is recorded, as if the machine had lost power. */
  signal: AbortSignal;
  newAddress(): string;
}

/** The kubelet gives a container this long even when its pod is deleted by force. */
const MINIMUM_GRACE_MS = 2000;
const DEADLINE_EXCEEDED = {
  reason: 'DeadlineExceeded',
  message: 'Pod was active on the node longer than the specified deadline',
};

/** The life of one pod on the node, from its first container to its removal. */
export class PodRunner {
  readonly #node: NodeContext;
  readonly #host: ContainerHost;
  readonly #writer: StatusWriter;
  readonly #init: ContainerRunner[];
  readonly #sidecars: ContainerRunner[];
  readonly #containers: ContainerRunner[];
  readonly #ending = new AbortController();
  readonly #changes = new EventEmitter();
  readonly #facts: Pick<PodFacts, 'startTime' | 'initialized' | 'over' | 'failure'>;
  readonly #finished: Promise<void>;
  #status: PodStatus | undefined;
  #deadline: NodeJS.Timeout | undefined;
  #graceMs = Infinity;
  #released = false;
  #removed = false;

  constructor(pod: Pod, node: NodeContext) {
    const { uid, namespace, name } = pod.metadata;
    const dir = join(node.podsDir, uid);
    this.#node = { ...node, log: node.log.child({ pod: `${namespace}/${name}` }) };
    // The node's own record is ahead of the API server's if the node died before it could report.
    const before = (this.#status = isFinished(pod.status) ? pod.status : (readJson(recordIn(dir)) ?? pod.status));
    const { podIP = node.newAddress(), startTime = timestamp(), reason, message = '' } = before ?? {};
    this.#host = { ...node, pod, podIP, dir, ending: this.#ending.signal, changed: () => void this.#report() };
    setMaxListeners(0, this.#ending.signal);
    this.#writer = new StatusWriter(node.kube, pod.metadata, this.#node);

    const { initContainers = [], containers = [], restartPolicy = 'Always' } = pod.spec ?? {};
    const initPolicy = restartPolicy === 'Never' ? 'Never' : 'OnFailure';
    this.#init = initContainers.map((spec) => this.#runnerFor(spec, isSidecar(spec) ? 'Always' : initPolicy));
    this.#sidecars = this.#init.filter((_, index) => isSidecar(initContainers[index] ?? {}));
    this.#containers = containers.map((spec) => this.#runnerFor(spec, restartPolicy));
    const initialized = initContainers.length === 0 || this.#containers.some(({ status }) => status.containerID);
    this.#facts = { startTime, initialized, over: false, failure: reason ? { reason, message } : undefined };

    if (isFinished(before) || reason || (restartPolicy === 'Never' && wasRunning(before))) this.#ending.abort();
    // After this tick, so that `update` has seen a deletion or a passed deadline before anything starts.
    this.#finished = Promise.resolve().then(() => this.#live());
    this.update(pod);
  }

  get podIP(): string {
    return this.#host.podIP;
  }

  update(pod: Pod): void {
    this.#host.pod = pod;
    const { deletionTimestamp, deletionGracePeriodSeconds = 0 } = pod.metadata;
    if (deletionTimestamp) {
      this.#end(deletionGracePeriodSeconds * 1000);
      if (deletionGracePeriodSeconds > 0) void this.#release();
    } else if (isFinished(pod.status)) {
      this.#end();
    }
    this.#watchDeadline();
    if (pod.spec?.readinessGates) void this.#report();
  }

  log(container: string, previous: boolean): LogSource | string {
    const runner = [...this.#init, ...this.#containers].find(({ status }) => status.name === container);
    return runner?.log(previous) ?? `the local node does not run container "${container}"`;
  }

  /** The pod is gone from the API server. */
  async remove(): Promise<void> {
    this.#removed = true;
    await this.stop();
    await rm(this.#host.dir, { recursive: true, force: true }).catch((error) => this.#node.log.warn(messageOf(error)));
  }

  /** Ends its processes promptly. */
  async stop(): Promise<void> {
    this.#end(0);
    await this.#finished;
  }

  #runnerFor(spec: Container, restartPolicy: string): ContainerRunner {
    const { initContainerStatuses = [], containerStatuses = [] } = this.#status ?? {};
    const recovered = [...initContainerStatuses, ...containerStatuses].find(({ name }) => name === spec.name);
    return new ContainerRunner(spec, restartPolicy, this.#host, recovered);
  }

  async #live(): Promise<void> {
    if (isFinished(this.#host.pod.status)) return;
    try {
      mkdirSync(this.#host.dir, { recursive: true });
      // A new pod has nothing worth a write until a container starts or waits.
      if (this.#status?.startTime) void this.#report();
      if (await this.#initialize()) await Promise.all(this.#containers.map((container) => container.run()));
    } catch (error) {
      this.#fail(error);
    }
    this.#end();
    await this.#stopContainers();
    const unstarted = this.#init.find((container) => !container.succeeded && !this.#sidecars.includes(container));
    const closed = this.#facts.initialized ? [...this.#init, ...this.#containers] : [unstarted];
    for (const container of closed) if (container?.status.state?.waiting) container.abandon();
    this.#facts.over = true;
    await this.#report();
  }

  /** Runs init containers in order, and leaves sidecars running. Gives whether the main containers may start. */
  async #initialize(): Promise<boolean> {
    const { signal } = this.#ending;
    for (const container of this.#init) {
      if (this.#sidecars.includes(container)) {
        container.run().catch((error: unknown) => this.#fail(error));
        while (!container.status.started && !signal.aborted) await once(this.#changes, 'change');
      } else {
        await container.run();
        if (!container.succeeded) return false;
      }
      if (signal.aborted) return false;
    }
    this.#facts.initialized = true;
    return true;
  }

  /** Lets nothing more start, and stops what runs. A later call can shorten the grace period. */
  #end(graceMs = (this.#host.pod.spec?.terminationGracePeriodSeconds ?? 30) * 1000): void {
    clearTimeout(this.#deadline);
    this.#ending.abort();
    this.#changes.emit('change');
    const allowed = Math.max(graceMs, MINIMUM_GRACE_MS);
    if (allowed >= this.#graceMs) return;
    this.#graceMs = allowed;
    void this.#stopContainers();
  }

  /** Sidecars outlive the containers that they serve, and go last to first. */
  async #stopContainers(): Promise<void> {
    const deadline = Date.now() + this.#graceMs;
    const others = [...this.#init, ...this.#containers].filter((container) => !this.#sidecars.includes(container));
    await Promise.all(others.map((container) => container.stop(this.#graceMs)));
    for (const sidecar of this.#sidecars.toReversed()) {
      await sidecar.stop(Math.max(deadline - Date.now(), MINIMUM_GRACE_MS));
    }
  }

  #fail(error: unknown): void {
    this.#node.log.error(messageOf(error));
    this.#facts.failure ??= { reason: 'LocalNodeError', message: messageOf(error) };
    this.#end();
  }

  #watchDeadline(): void {
    clearTimeout(this.#deadline);
    const seconds = this.#host.pod.spec?.activeDeadlineSeconds;
    if (seconds === undefined || this.#ending.signal.aborted) return;
    const remaining = Date.parse(this.#facts.startTime) + seconds * 1000 - Date.now();
    if (remaining > 0) {
      this.#deadline = setTimeout(() => this.#watchDeadline(), Math.min(remaining, 2 ** 31 - 1));
    } else {
      this.#facts.failure = DEADLINE_EXCEEDED;
      this.#end();
    }
  }

  /** Records the status on disk before it returns, and resolves once the API server has it too. */
  async #report(): Promise<void> {
    this.#changes.emit('change');
    const { pod, podIP, dir } = this.#host;
    if (this.#removed || this.#node.signal.aborted || isFinished(pod.status)) return;
    const initContainers = this.#init.map(({ status }) => status);
    const containers = this.#containers.map(({ status }) => status);
    this.#status = podStatus(pod, { ...this.#facts, podIP, initContainers, containers }, this.#status);
    try {
      writePrivate(recordIn(dir), JSON.stringify(this.#status));
    } catch (error) {
      this.#node.log.warn(messageOf(error));
    }
    await this.#writer.write(this.#status);
  }

  /** Completes a graceful deletion, once. A finalizer may keep the pod around after that. */
  async #release(): Promise<void> {
    if (this.#released) return;
    this.#released = true;
    await this.#finished;
    const { kube, pod } = this.#host;
    // With no propagation policy, so that the one given by whoever deleted it stands.
    const options = { gracePeriodSeconds: 0, propagationPolicy: undefined };
    await writeUntilSettled(() => kube.delete(pods, pod.metadata, options), this.#node);
  }
}

function recordIn(dir: string): string {
  return join(dir, 'status.json');
}

function wasRunning({ initContainerStatuses = [], containerStatuses = [] }: PodStatus = {}): boolean {
  return [...initContainerStatuses, ...containerStatuses].some(({ state }) => state?.running);
}
