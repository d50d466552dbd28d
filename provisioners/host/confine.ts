// Starts a package's process so that it cannot outgrow its share, outlive its parent or read the worker's files.
import { type ChildProcess, spawn } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import type { Installed } from './installation.js';
import { CHILD, readableByAll } from './paths.js';

const MEMORY_POLL_MS = 200;

function permissionFlags({ root }: Installed): string[] {
  const known = process.allowedNodeEnvironmentFlags;
  const all = readableByAll();
  const readable = all.some((path) => root.startsWith(`${path}/`)) ? all : [...all, root];
  return [
    known.has('--permission') ? '--permission' : '--experimental-permission',
    ...readable.map((path) => `--allow-fs-read=${path}`),
    ...(known.has('--allow-net') ? ['--allow-net'] : []),
    '--disable-warning=ExperimentalWarning',
  ];
}

/** `outgrown` is called when it holds more than `memoryMib`. */
export function startConfined(installed: Installed, memoryMib: number, outgrown: () => void): ChildProcess {
  const flags = [...permissionFlags(installed), `--max-old-space-size=${memoryMib}`];
  const child = spawn(process.execPath, [...flags, CHILD], {
    cwd: installed.folder,
    env: {},
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    // Ctrl-C is for the parent, which then ends this in its own time.
    detached: true,
  });
  if (child.pid === undefined) return child;
  endWithParent(child, child.pid);
  if (process.platform === 'linux') capMemory(child, memoryMib, outgrown);
  return child;
}

/** The process ends itself when its channel closes, but not while it spins. This shell then does, when its pipe closes. */
function endWithParent(child: ChildProcess, pid: number): void {
  const watchdog = spawn('/bin/sh', ['-c', 'read _ || kill -9 "$0"', String(pid)], {
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  watchdog.on('error', () => {});
  child.once('exit', () => watchdog.kill('SIGKILL'));
}

/** V8's limit covers only the heap, and not buffers. */
function capMemory(child: ChildProcess, memoryMib: number, outgrown: () => void): void {
  // If the whole container runs out of memory, the kernel is to take this process and not the worker.
  writeFile(`/proc/${child.pid}/oom_score_adj`, '1000').catch(() => {});
  const look = async (): Promise<void> => {
    const status = await readFile(`/proc/${child.pid}/status`, 'utf8').catch(() => '');
    if (Number(/^VmRSS:\s*(\d+)/m.exec(status)?.[1]) > memoryMib * 1024) outgrown();
  };
  const timer = setInterval(() => void look(), MEMORY_POLL_MS);
  child.once('exit', () => clearInterval(timer));
}
