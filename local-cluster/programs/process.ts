import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { killSession, unwatchSession, watchSession } from './sessions.js';

export interface Launch {
  /** The program and its arguments. A bare name is looked up in `env.PATH`. */
  argv: string[];
  /** The whole environment: nothing is inherited. */
  env: NodeJS.ProcessEnv;
  cwd?: string;
  /** A file descriptor for standard output and error, or a function that is given both. */
  output?: number | ((text: string) => void);
}

/**
 * A child in a session of its own, so that Ctrl-C on the terminal does not reach it. Whatever it started ends with it,
 * and it ends with this process, however that dies.
 */
export class OwnedProcess {
  /** The exit code as a shell reports it: 128 plus the number of a fatal signal. */
  readonly exited: Promise<number>;
  #askedToStop = false;

  /** Rejects if the program cannot be run at all. */
  static async start({ argv: [program = '', ...args], env, cwd, output }: Launch): Promise<OwnedProcess> {
    const sink = typeof output === 'function' ? 'pipe' : (output ?? 'ignore');
    const child = spawn(program, args, { env, cwd, detached: true, stdio: ['ignore', sink, sink] });
    if (child.pid === undefined) throw (await once(child, 'error'))[0];
    if (typeof output === 'function') {
      for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', output);
    }
    return new OwnedProcess(child, child.pid);
  }

  private constructor(
    private readonly child: ChildProcess,
    readonly pid: number,
  ) {
    watchSession(pid);
    child.once('exit', () => {
      killSession(pid);
      unwatchSession(pid);
    });
    this.exited = new Promise((resolve) => {
      child.once('close', (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 0)));
    });
  }

  /** Sends SIGTERM, only ever once, and SIGKILL when the shortest grace period that it was given is over. */
  async stop(graceMs: number): Promise<void> {
    if (!this.#askedToStop) this.child.kill('SIGTERM');
    this.#askedToStop = true;
    const timer = setTimeout(() => void this.kill(), Math.min(graceMs, 2 ** 31 - 1));
    await this.exited;
    clearTimeout(timer);
  }

  async kill(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.exited;
  }
}

const KEPT_OUTPUT = 8192;

/** Runs a program to its end, or kills it when the signal is aborted. Gives the end of what it printed. */
export async function runToEnd(
  launch: Omit<Launch, 'output'>,
  signal?: AbortSignal,
): Promise<{ code: number; output: string }> {
  let output = '';
  const child = await OwnedProcess.start({
    ...launch,
    output: (text) => (output = (output + text).slice(-KEPT_OUTPUT)),
  });
  const kill = (): void => void child.kill();
  if (signal?.aborted) kill();
  signal?.addEventListener('abort', kill);
  const code = await child.exited;
  signal?.removeEventListener('abort', kill);
  return { code, output };
}

/** As `runToEnd`, and throws with the end of its output unless it succeeds. */
export async function runChecked(launch: Omit<Launch, 'output'>, signal?: AbortSignal): Promise<void> {
  const { code, output } = await runToEnd(launch, signal);
  if (code !== 0) throw new Error(`${launch.argv[0]} exited with code ${code}:\n${lastLines(output)}`);
}

export function lastLines(text: string, count = 12): string {
  return text.trimEnd().split('\n').slice(-count).join('\n');
}
