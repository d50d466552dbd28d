import type { ChildProcess } from 'node:child_process';
import type { Duplex, Readable } from 'node:stream';
import { formatDuration } from '../../api/duration.js';
import { errorLine } from '../../api/error-line.js';
import { messageOf } from '../../platform/errors.js';
import { pause } from '../../platform/time.js';
import { Refusal } from '../../sdk/provisioner/refusal.js';
import type { Context, ObjectName } from '../../sdk/provisioner/types.js';
import { startConfined } from './confine.js';
import { ProvisionerError } from './errors.js';
import type { Installed } from './installation.js';
import { CHANNEL_FD, type Manager, type Message, type Invocation, type Reply, type Task } from './protocol.js';
import { DEFAULT_MEMORY_MIB } from './settings.js';
import { linesOf, tailOf } from './streams.js';

export interface RunOptions {
  context: Pick<Context, 'app' | 'secrets'> & Partial<Context>;
  task: Task;
  /** Serves the package's requests. The signal is aborted when the process ends. */
  manager: (ended: AbortSignal) => Manager;
  timeoutMs?: number;
  memoryMib?: number;
  signal?: AbortSignal;
  onOutput?: (text: string) => void;
  /** Asked now and then while a request waits, with a name for that wait. If it says yes, the process is killed. */
  shouldEvict?: (wait: string) => boolean;
}

/** The process was killed while it waited, and what it waited for has since happened. */
export class Evicted extends Error {}

/** The requests that can wait long, for a pod or for quota, and after how many milliseconds they count as waiting. */
const WAITS_AFTER_MS: Partial<Record<keyof Manager, number>> = { waitUntilReady: 2000, apply: 10_000, dryRun: 10_000 };

const OPEN_REQUESTS = 256;
const BURST = 64;
const BURST_PAUSE_MS = 10;
const REMEMBERED_ERRORS = 100;

/**
 * Runs one task in a process of its own. Rejects with a ProvisionerError, the signal's reason, or an error of the manager
 * that the package let through. Either way it settles only once the process is gone and no request is being served.
 */
export async function runPackage(installed: Installed, options: RunOptions): Promise<unknown> {
  const { timeoutMs, memoryMib = DEFAULT_MEMORY_MIB, signal, onOutput } = options;
  signal?.throwIfAborted();
  const ending = new AbortController();
  const die = (why: string): void => ending.abort(new ProvisionerError('died', why));
  const child = startConfined(installed, memoryMib, () => die(`it used more than ${memoryMib} MiB of memory`));
  const exited = exitOf(child);
  if (child.pid === undefined) throw new Error(`a provisioner's process cannot start: ${await exited}`);
  const interrupt = (): void => ending.abort(signal?.reason);
  signal?.addEventListener('abort', interrupt);
  ending.signal.addEventListener('abort', () => child.kill('SIGKILL'));
  const timer = timeoutMs && setTimeout(() => die(`it did not finish within ${formatDuration(timeoutMs)}`), timeoutMs);

  const tails = Promise.all([child.stdout, child.stderr].map((stream) => tailOf(stream as Readable, onOutput)));
  let eviction: Promise<void> | undefined;
  const onWait = (wait: string): void => {
    if (eviction || !options.shouldEvict?.(wait)) return;
    // Its requests go on, under the same timeout. The answer to any of them would have let it continue.
    eviction = conversation.nextAnswer();
    child.kill('SIGKILL');
  };
  const channel = child.stdio[CHANNEL_FD] as Duplex;
  const conversation = new Conversation(channel, options.manager(ending.signal), ending.signal, onWait);
  const defaults = { stepId: '', links: [], answers: {}, interactive: false };
  const context = { ...defaults, ...options.context, moduleLocation: installed.folder };
  try {
    const result = await conversation.hold({ entry: installed.entry, context, task: options.task });
    ending.signal.throwIfAborted();
    if (result) return result.value;
    const [how] = await Promise.all([exited, eviction]);
    ending.signal.throwIfAborted();
    if (eviction) throw new Evicted();
    throw new ProvisionerError('died', describeDeath(how, (await tails)[1] ?? '', memoryMib));
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', interrupt);
    die('it has ended');
    await Promise.all([exited, tails, conversation.served()]);
  }
}

function exitOf(child: ChildProcess): Promise<string> {
  return new Promise((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.once('exit', (code, signal) => resolve(signal ? `was killed by ${signal}` : `exited with code ${code}`));
  });
}

function describeDeath(how: string, lastWords: string, memoryMib: number): string {
  if (/heap out of memory/.test(lastWords)) return `it used more than ${memoryMib} MiB of memory`;
  return `its process ${how}${lastWords && `: ${errorLine(lastWords)}`}`;
}

class Conversation {
  readonly #open = new Set<Promise<void>>();
  readonly #errors = new Map<number, Error>();

  constructor(
    private readonly channel: Duplex,
    private readonly manager: Manager,
    private readonly ended: AbortSignal,
    private readonly onWait: (wait: string) => void,
  ) {
    channel.on('error', () => {});
  }

  /** Undefined if the process went without an answer. */
  async hold(order: Invocation): Promise<{ value?: unknown } | undefined> {
    void this.#send(order);
    let count = 0;
    for await (const message of this.#messages()) {
      if (this.ended.aborted) break;
      if ('failure' in message) {
        const { how, message: text, of = 0 } = message.failure;
        throw this.#errors.get(of) ?? new ProvisionerError(how, String(text));
      }
      if ('result' in message) {
        await this.#finishRequests();
        return message.result;
      }
      const serving: Promise<void> = this.#serve(message).finally(() => this.#open.delete(serving));
      this.#open.add(serving);
      if (++count % BURST === 0) await pause(BURST_PAUSE_MS);
      while (this.#open.size >= OPEN_REQUESTS) await pause(BURST_PAUSE_MS);
    }
    return undefined;
  }

  nextAnswer(): Promise<void> {
    return Promise.race(this.#open);
  }

  async served(): Promise<void> {
    await Promise.all(this.#open);
  }

  /** What the package did not wait for is still part of its work. */
  async #finishRequests(): Promise<void> {
    const known = new Set(this.#errors.keys());
    await this.served();
    for (const [id, error] of this.#errors) if (!known.has(id) && !this.ended.aborted) throw error;
  }

  async *#messages(): AsyncGenerator<Message> {
    try {
      for await (const line of linesOf(this.channel)) yield { ...(JSON.parse(line) as Message) };
    } catch (error) {
      if (error instanceof SyntaxError) throw new ProvisionerError('died', `it wrote to descriptor ${CHANNEL_FD}`);
      if (error instanceof ProvisionerError) throw error;
    }
  }

  async #serve({ id, method, args }: Extract<Message, { id: number }>): Promise<void> {
    let waiting: NodeJS.Timeout | undefined;
    try {
      if (!Object.hasOwn(this.manager, method)) throw new Refusal(`The manager has no method ${method}`);
      if (WAITS_AFTER_MS[method]) {
        const { kind, metadata } = (args[0] ?? {}) as Partial<ObjectName>;
        waiting = setInterval(this.onWait, WAITS_AFTER_MS[method], JSON.stringify([method, kind, metadata?.name]));
      }
      const value = await (this.manager[method] as (...args: unknown[]) => Promise<unknown>)(...args);
      await this.#send({ id, value });
    } catch (error) {
      this.#errors.set(id, error as Error);
      if (this.#errors.size > REMEMBERED_ERRORS) this.#errors.delete(Math.min(...this.#errors.keys()));
      await this.#send({ id, error: { message: messageOf(error), refused: error instanceof Refusal } });
    } finally {
      clearInterval(waiting);
    }
  }

  /** Resolves once it has left this process, so that one who does not read cannot fill our memory. */
  #send(message: Invocation | Reply): Promise<void> {
    return new Promise((resolve) => this.channel.write(`${JSON.stringify(message)}\n`, () => resolve()));
  }
}
