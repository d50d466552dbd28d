import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Container, ContainerStatus } from '../../api/objects.js';
import { timestamp } from '../../api/text.js';
import { messageOf } from '../../platform/errors.js';
import { pause } from '../../platform/time.js';
import { OwnedProcess } from '../programs/process.js';
import { CannotStart } from './cannot-start.js';
import { captureLog } from './container-log.js';
import type { PodPlacement } from './environment.js';
import { type ContainerLaunch, prepareLaunch } from './launch.js';
import type { LogSource } from './log-server.js';
import { runProbes } from './probes.js';

type Terminated = NonNullable<NonNullable<ContainerStatus['state']>['terminated']>;

/** What a container needs of its pod. */
export interface ContainerHost extends PodPlacement {
  dir: string;
  /** Aborted once nothing more may start. */
  ending: AbortSignal;
  /** Called at each change of a status, and before the process that a change announces is started. */
  changed(): void;
}

const CONFIG_RETRY_MS = 1000;
const BACKOFF = { firstMs: 10_000, maxMs: 300_000, resetAfterMs: 600_000 };

/** One container of a pod: runs it, runs it again as its restart policy says, and keeps its status. */
export class ContainerRunner {
  status: ContainerStatus;
  #process: Promise<OwnedProcess> | undefined;
  #finished: Promise<void> | undefined;

  constructor(
    private readonly spec: Container,
    private readonly restartPolicy: string,
    private readonly host: ContainerHost,
    recovered?: ContainerStatus,
  ) {
    const { name, image = '' } = spec;
    const state = {
      waiting: { reason: host.pod.spec?.initContainers?.length ? 'PodInitializing' : 'ContainerCreating' },
    };
    this.status = recovered ?? { name, image, imageID: '', ready: false, started: false, restartCount: 0, state };
    const running = this.status.state?.running;
    // What a runtime reports of a container that was running when its machine went down.
    if (running) this.status = this.#terminated({ exitCode: 255, reason: 'Unknown', startedAt: running.startedAt });
  }

  get succeeded(): boolean {
    return this.status.state?.terminated?.exitCode === 0;
  }

  /** Resolves once it has exited for the last time, or the pod is ending and it is not running. */
  run(): Promise<void> {
    return (this.#finished ??= this.#runAndRestart());
  }

  async stop(graceMs: number): Promise<void> {
    const running = await this.#process?.catch(() => undefined);
    await running?.stop(graceMs);
    await this.#finished?.catch(() => undefined);
  }

  /** Closes the status of a container that was waiting when its pod ended, as the kubelet does. */
  abandon(): void {
    const { state, lastState } = this.status;
    if (state?.terminated) return;
    const message = 'The container could not be located when the pod was terminated';
    const terminated = lastState?.terminated ?? { exitCode: 137, reason: 'ContainerStatusUnknown', message };
    this.status = { ...this.status, state: { terminated }, lastState: {} };
  }

  /** The output of its latest run or of the one before, or why there is none. */
  log(previous: boolean): LogSource | string {
    const { name, state, lastState, containerID } = this.status;
    const subject = `container "${name}" in pod "${this.host.pod.metadata.name}"`;
    const id = previous ? lastState?.terminated?.containerID : containerID;
    if (id) {
      const isGrowing = (): boolean => this.status.containerID === id && this.#process !== undefined;
      return { file: this.#logFile(id), isGrowing };
    }
    if (previous) return `previous terminated ${subject} not found`;
    return state?.waiting ? `${subject} is waiting to start: ${state.waiting.reason}` : `${subject} is terminated`;
  }

  async #runAndRestart(): Promise<void> {
    const { ending } = this.host;
    let backoffMs = 0;
    while (!ending.aborted && this.#isDue()) {
      if (this.status.state?.terminated) {
        if (backoffMs > 0) await this.#backOff(backoffMs);
        backoffMs = Math.min(backoffMs * 2 || BACKOFF.firstMs, BACKOFF.maxMs);
      }
      const launch = await this.#prepare();
      if (!launch) return;
      const began = Date.now();
      await this.#runOnce(launch).finally(() => launch.close());
      if (Date.now() - began > BACKOFF.resetAfterMs) backoffMs = 0;
    }
  }

  #isDue(): boolean {
    if (!this.status.state?.terminated || this.restartPolicy === 'Always') return true;
    return this.restartPolicy === 'OnFailure' && !this.succeeded;
  }

  async #backOff(ms: number): Promise<void> {
    const where = `container=${this.spec.name} pod=${this.host.pod.metadata.name}`;
    this.#wait('CrashLoopBackOff', `back-off ${ms / 1000}s restarting failed ${where}`);
    await pause(ms, this.host.ending);
  }

  /** Tries until it can start. Gives undefined if the pod ends first. */
  async #prepare(): Promise<ContainerLaunch | undefined> {
    const { ending, dir } = this.host;
    while (!ending.aborted) {
      try {
        return await prepareLaunch(this.spec, this.host, join(dir, this.spec.name));
      } catch (error) {
        // Anything else is the API server being away, or the like, and no fault of the pod.
        this.#wait(error instanceof CannotStart ? error.reason : 'ContainerCreating', messageOf(error));
        await pause(CONFIG_RETRY_MS, ending);
      }
    }
    return undefined;
  }

  async #runOnce(launch: ContainerLaunch): Promise<void> {
    const containerID = `windlass://${randomBytes(16).toString('hex')}`;
    const log = await captureLog(this.#logFile(containerID));
    if (this.host.ending.aborted) return log.finish();
    const startedAt = this.#announce(containerID);
    this.#process = OwnedProcess.start({ ...launch, output: log.descriptor });
    const outcome = await this.#process.then(
      (child) => this.#supervise(child, launch),
      (error: unknown) => new Error(`cannot run "${launch.argv[0]}" on the local node: ${messageOf(error)}`),
    );
    await log.finish();
    this.#process = undefined;
    if (outcome instanceof Error) {
      const never = '1970-01-01T00:00:00Z';
      this.#set(this.#terminated({ exitCode: 128, reason: 'StartError', message: outcome.message, startedAt: never }));
    } else {
      const message = await launch.termination.collect(outcome, this.#logFile(containerID));
      const reason = outcome === 0 ? 'Completed' : 'Error';
      this.#set(this.#terminated({ exitCode: outcome, reason, message, startedAt }));
    }
  }

  /** Marks it as running, and gives the time. */
  #announce(containerID: string): string {
    const { restartCount, image } = this.status;
    const previous = this.#retireRun();
    const startedAt = timestamp();
    this.#set({
      containerID,
      imageID: `windlass://${image}`,
      restartCount: previous?.terminated ? restartCount + 1 : restartCount,
      state: { running: { startedAt } },
      lastState: previous,
    });
    return startedAt;
  }

  async #supervise(child: OwnedProcess, launch: ContainerLaunch): Promise<number> {
    const exited = new AbortController();
    const { podIP, pod } = this.host;
    void runProbes(
      { container: this.spec, launch, podIP, signal: exited.signal },
      {
        started: () => this.#set({ started: true }),
        ready: (ready) => this.#set({ ready }),
        unhealthy: () => void child.stop((pod.spec?.terminationGracePeriodSeconds ?? 30) * 1000),
      },
    );
    return child.exited.finally(() => exited.abort());
  }

  #wait(reason: string, message: string): void {
    const waiting = this.status.state?.waiting;
    if (waiting?.reason === reason && waiting.message === message) return;
    this.#set({ state: { waiting: { reason, message } }, lastState: this.#retireRun() });
  }

  /** Gives the next `lastState`, and deletes the log of the run that it displaces. */
  #retireRun(): ContainerStatus['lastState'] {
    const { state, lastState } = this.status;
    if (!state?.terminated) return lastState;
    const displaced = lastState?.terminated?.containerID;
    if (displaced) rmSync(this.#logFile(displaced), { force: true });
    return state;
  }

  #terminated(how: Terminated): ContainerStatus {
    const terminated = { ...how, containerID: this.status.containerID, finishedAt: timestamp() };
    return { ...this.status, ready: false, started: false, state: { terminated } };
  }

  #set(change: Partial<ContainerStatus>): void {
    this.status = { ...this.status, ...change };
    this.host.changed();
  }

  #logFile(containerID: string): string {
    return join(this.host.dir, `${this.spec.name}.${containerID.split('/').pop()}.log`);
  }
}
