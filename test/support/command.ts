// Runs the built `windlass` command, and other programs, as real processes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { until } from './until.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const MAIN = `${ROOT}dist/cli/main.js`;

/** Without the settings of whoever runs the tests, so that no test can reach their cluster. */
export function cleanEnv(extra = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(KUBE|TEMPORAL_|WINDLASS_)/.test(name));
  return { ...Object.fromEntries(inherited), KUBECONFIG: '/nonexistent/kubeconfig', ...extra };
}

export class Command {
  output = '';
  stdout = '';
  readonly child;
  /** Resolves to the exit code, or null after a signal. */
  readonly exited: Promise<number | null>;

  constructor(program, args, { env = {}, cwd = ROOT, input = '' } = {}) {
    this.child = spawn(program, args, { cwd, env: cleanEnv(env) });
    this.child.stdin.on('error', () => {}).end(input);
    this.child.stdout.setEncoding('utf8').on('data', (text) => ((this.output += text), (this.stdout += text)));
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.output += text));
    this.exited = once(this.child, 'close').then(([code]) => code);
  }

  get running() {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  async says(pattern: RegExp, timeoutMs = 60_000) {
    const match = () => pattern.exec(this.output);
    await until(
      () => `${pattern} in:\n${this.output}`,
      () => match() ?? !this.running,
      timeoutMs,
    );
    if (!match()) await this.exited;
    if (!match()) throw new Error(`exited without saying ${pattern}:\n${this.output}`);
    return match();
  }

  async result() {
    return { code: await this.exited, output: this.output, stdout: this.stdout };
  }

  stop(signal = 'SIGTERM') {
    if (this.running) this.child.kill(signal);
    return this.exited;
  }
}

export function windlass(args: string[], options = {}) {
  return new Command(process.execPath, [MAIN, ...args], options);
}
