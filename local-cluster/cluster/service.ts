import { closeSync, existsSync, openSync, renameSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, UserError } from '../../platform/errors.js';
import { pause } from '../../platform/time.js';
import { lastLines, OwnedProcess } from '../programs/process.js';
import type { StateDirectory } from './state.js';

export interface Service {
  /** Undefined while it is stopped. */
  readonly pid: number | undefined;
  stop(signal?: 'SIGTERM' | 'SIGKILL'): Promise<void>;
  /** Uses the same ports as before, and resolves when it is ready. */
  start(): Promise<void>;
}

export interface ServerDefinition {
  name: string;
  argv: string[];
  env?: NodeJS.ProcessEnv;
  /** Rejects, saying why, until the server is ready. */
  check: (signal: AbortSignal) => Promise<unknown>;
}

const START_TIMEOUT_MS = 120_000;
const CHECK_TIMEOUT_MS = 3000;
const CHECK_INTERVAL_MS = 100;
const STOP_GRACE_MS = 5000;
const LOG_TAIL_BYTES = 4096;
/** The servers are Go programs with small heaps, which the default of 100 collects many times a second under load. */
const GOGC = '400';

/** One of the cluster's server programs, with its log in the state directory. */
export class Server implements Service {
  /** Resolves if it exits unasked, after it was ready. */
  readonly crashed: Promise<Error>;
  readonly #home: string;
  readonly #log: string;
  #reportCrash: (error: Error) => void = () => undefined;
  #process: OwnedProcess | undefined;
  #run: { ready: Promise<void>; stopped: AbortController } | undefined;

  constructor(
    state: StateDirectory,
    private readonly definition: ServerDefinition,
  ) {
    this.#home = state.directory('home');
    this.#log = join(state.directory('logs'), `${definition.name}.log`);
    this.crashed = new Promise((resolve) => (this.#reportCrash = resolve));
    if (existsSync(this.#log)) renameSync(this.#log, `${this.#log}.previous`);
  }

  get pid(): number | undefined {
    return this.#process?.pid;
  }

  start(signal?: AbortSignal): Promise<void> {
    if (!this.#run) {
      const stopped = new AbortController();
      this.#run = { stopped, ready: this.#launch(stopped.signal, signal) };
    }
    return this.#run.ready;
  }

  async stop(signal: 'SIGTERM' | 'SIGKILL' = 'SIGTERM'): Promise<void> {
    this.#run?.stopped.abort(new Error(`${this.definition.name} was stopped while it was starting`));
    await this.#run?.ready.catch(() => undefined);
    await (signal === 'SIGKILL' ? this.#process?.kill() : this.#process?.stop(STOP_GRACE_MS));
  }

  async #launch(stopped: AbortSignal, cancelled?: AbortSignal): Promise<void> {
    const child = await this.#spawn().catch((error: unknown) => {
      this.#run = undefined;
      throw new UserError(`Cannot run ${this.definition.name}: ${messageOf(error)}`);
    });
    this.#process = child;
    void child.exited.then(() => (this.#process = this.#run = undefined));
    try {
      await this.#untilReady(child, cancelled ? AbortSignal.any([stopped, cancelled]) : stopped);
    } catch (error) {
      await child.kill();
      throw error;
    }
    void child.exited.then(async (code) => {
      if (!stopped.aborted) this.#reportCrash(await this.#failure(`exited unexpectedly with code ${code}`));
    });
  }

  async #spawn(): Promise<OwnedProcess> {
    const { argv, env } = this.definition;
    const output = openSync(this.#log, 'a', 0o600);
    try {
      // A HOME of its own keeps it away from the user's configuration.
      const own = { HOME: this.#home, GOGC, GOMAXPROCS: process.env.GOMAXPROCS };
      return await OwnedProcess.start({ argv, env: { ...own, ...env }, cwd: this.#home, output });
    } finally {
      closeSync(output);
    }
  }

  async #untilReady(child: OwnedProcess, signal: AbortSignal): Promise<void> {
    const deadline = Date.now() + START_TIMEOUT_MS;
    for (;;) {
      signal.throwIfAborted();
      const problem = await this.definition
        .check(AbortSignal.timeout(CHECK_TIMEOUT_MS))
        .then(() => undefined, messageOf);
      if (this.#process !== child) throw await this.#failure(`exited with code ${await child.exited} while starting`);
      if (problem === undefined) return;
      if (Date.now() > deadline)
        throw await this.#failure(`was not ready in ${START_TIMEOUT_MS / 1000} s (${problem})`);
      await pause(CHECK_INTERVAL_MS, signal);
    }
  }

  async #failure(what: string): Promise<Error> {
    const tail = await readEnd(this.#log).catch(messageOf);
    return new UserError(`${this.definition.name} ${what}. The end of ${this.#log}:\n${lastLines(tail)}`);
  }
}

async function readEnd(path: string): Promise<string> {
  const file = await open(path);
  try {
    const position = Math.max(0, (await file.stat()).size - LOG_TAIL_BYTES);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(LOG_TAIL_BYTES), position });
    return buffer.toString('utf8', 0, bytesRead);
  } finally {
    await file.close();
  }
}

/** Turns `{ name: value }` into `--name=value`, once for each value of a list. */
export function flags(values: Record<string, string | number | boolean | string[]>): string[] {
  return Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => `--${name}=${each}`));
}
