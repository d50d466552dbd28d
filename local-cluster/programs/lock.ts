import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspectProcess } from './sessions.js';

export type LockAttempt = { release: () => void } | { heldBy: number };

/**
 * Takes a lock that is free the moment its holder dies, where locks that go by age make a restart wait.
 *
 * The lock is a directory with one entry, named after its holder. Renaming a directory succeeds only over an empty one,
 * and a dead holder is removed by its own name, so two contenders cannot both win.
 */
export function tryLock(path: string): LockAttempt {
  const holder = [process.pid, inspectProcess(process.pid)?.startTime ?? '', randomUUID()].join('_');
  const claim = `${path}.${holder}`;
  mkdirSync(path, { recursive: true });
  mkdirSync(claim);
  writeFileSync(join(claim, holder), '');
  try {
    while (!replaceIfEmpty(claim, path)) {
      const entries = readdirSync(path);
      const live = entries.find(isAlive);
      if (live) return { heldBy: parseInt(live) };
      for (const dead of entries) rmSync(join(path, dead), { force: true });
    }
    return { release: () => rmSync(join(path, holder), { force: true }) };
  } finally {
    rmSync(claim, { recursive: true, force: true });
  }
}

function replaceIfEmpty(claim: string, path: string): boolean {
  try {
    renameSync(claim, path);
    return true;
  } catch (error) {
    if (['ENOTEMPTY', 'EEXIST'].includes((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  }
}

function isAlive(holder: string): boolean {
  const [pid, startTime] = holder.split('_');
  if (startTime) return inspectProcess(Number(pid))?.startTime === startTime;
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}
