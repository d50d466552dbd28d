// Keeps the package cache from growing for ever. Several processes may share it, so a folder's age is all there is to go by.
import { randomUUID } from 'node:crypto';
import { readdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const PACKAGE = /^[0-9a-f]{32}$/;

/** Only these names are ever removed, since the cache may be a folder that has other things in it. */
const LIFETIMES = [
  // Far longer than a provisioner may run.
  { folder: 'installed', names: PACKAGE, ms: 30 * DAY_MS },
  // Left by an install that was killed.
  { folder: 'installed', names: /^\.draft-/, ms: HOUR_MS },
  // A day's downloads, and those of a Windlass that did not keep them by day.
  { folder: 'npm', names: /^(\d{4}-\d\d-\d\d|content-v2|index-v5)$/, ms: 2 * DAY_MS },
];

/** npm's own cache cannot be pruned safely while it is in use, so each day has a new one. */
export function downloadsOf(cache: string): string {
  return join(cache, 'npm', new Date().toISOString().slice(0, 10));
}

/** Starts a folder's lifetime again. A read-only cache cannot be marked, nor pruned. */
export async function markUsed(folder: string): Promise<void> {
  await utimes(folder, new Date(), new Date()).catch(() => undefined);
}

/** Never rejects: what another process is removing, or what cannot be removed, is no reason to fail an App. */
export async function pruneCache(cache: string): Promise<void> {
  for (const { folder, names, ms } of LIFETIMES) {
    const parent = join(cache, folder);
    const entries = await readdir(parent).catch(() => []);
    await Promise.allSettled(entries.filter((name) => names.test(name)).map((name) => expire(parent, name, ms)));
  }
}

async function expire(parent: string, name: string, lifetimeMs: number): Promise<void> {
  const path = join(parent, name);
  if (Date.now() - (await stat(path)).mtimeMs < lifetimeMs) return;
  // A package that has its name counts as whole, so it loses the name first.
  const doomed = PACKAGE.test(name) ? join(parent, `.draft-${randomUUID()}`) : path;
  await rename(path, doomed);
  await rm(doomed, { recursive: true, force: true });
}
