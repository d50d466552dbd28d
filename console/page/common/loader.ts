import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { Problem, Ref } from '../../contract.js';
import { problemOf } from './api.js';
import { cluster } from './cluster.js';

const RETRY_MS = 2000;
/** Only these problems are retried. Others seldom pass by themselves, and a retry may start a provisioner's process. */
const TRANSIENT: Problem['cause'][] = ['away', 'forbidden', 'missing'];
const FOLLOW_MS = 3000;

/** Something read from the server. It is tried again through an outage, which the last value outlasts. */
export class Loader<T> implements ReactiveController {
  value: T | undefined;
  problem: Problem | undefined;
  readonly #everyMs: number | undefined;
  #timer: number | undefined;
  #connected = false;
  #running = false;
  #again = false;

  /** With `follows`, it is read again as soon as that object changes, and now and then for what is around it. */
  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly load: () => Promise<T>,
    follows?: () => Ref,
  ) {
    host.addController(this);
    if (!follows) return;
    this.#everyMs = FOLLOW_MS;
    let seen: string | undefined;
    cluster.watch(host, () => {
      const version = cluster.find(follows())?.resourceVersion;
      if (version !== seen) void this.refresh();
      seen = version;
      host.requestUpdate();
    });
  }

  hostConnected(): void {
    this.#connected = true;
    void this.refresh();
  }

  hostDisconnected(): void {
    this.#connected = false;
    clearTimeout(this.#timer);
  }

  async refresh(): Promise<void> {
    this.#again = this.#running;
    if (this.#running || !this.#connected) return;
    clearTimeout(this.#timer);
    this.#running = true;
    if (!document.hidden || this.value === undefined) await this.#read();
    this.#running = false;
    this.host.requestUpdate();
    const mayPass = this.problem && TRANSIENT.includes(this.problem.cause);
    const delay = this.#again ? 0 : mayPass ? RETRY_MS : this.#everyMs;
    if (delay !== undefined) this.#timer = window.setTimeout(() => void this.refresh(), delay);
  }

  async #read(): Promise<void> {
    try {
      this.value = await this.load();
      this.problem = undefined;
    } catch (error) {
      this.problem = problemOf(error);
      if (this.problem.cause !== 'away') this.value = undefined;
    }
  }
}

/** Something that the user has asked for, one at a time. */
export class Mutation {
  busy = false;
  problem: Problem | undefined;

  constructor(private readonly host: ReactiveControllerHost) {}

  async run(work: () => Promise<unknown>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.clear();
    await work().catch((error: unknown) => (this.problem = problemOf(error)));
    this.busy = false;
    this.host.requestUpdate();
  }

  clear(): void {
    this.problem = undefined;
    this.host.requestUpdate();
  }
}
