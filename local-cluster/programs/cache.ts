import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve, sep } from 'node:path';
import { messageOf, UserError } from '../../platform/errors.js';
import { pause } from '../../platform/time.js';
import { hostPlatform } from './catalog.js';
import { isExecutable } from './files.js';
import { tryLock } from './lock.js';

/**
 * The user's installed programs. Each install goes into a new directory, and counts only once a link in `ready/` points
 * into it, so an interrupted one is never used.
 */
export class ProgramCache {
  readonly root: string;
  readonly #ready: string;
  readonly #installs: string;

  constructor(env: NodeJS.ProcessEnv) {
    const { os, arch } = hostPlatform();
    const base = env.XDG_CACHE_HOME && isAbsolute(env.XDG_CACHE_HOME) ? env.XDG_CACHE_HOME : join(homedir(), '.cache');
    this.root = join(base, 'windlass', `${os}-${arch}`);
    this.#ready = join(this.root, 'ready');
    this.#installs = join(this.root, 'installs');
    try {
      for (const directory of [this.#ready, this.#installs]) mkdirSync(directory, { recursive: true });
    } catch (error) {
      throw new UserError(`Cannot keep programs in ${this.root}: ${messageOf(error)}. Set XDG_CACHE_HOME.`);
    }
  }

  find(name: string, version: string): string | undefined {
    const link = join(this.#ready, `${name}-${version}`);
    return isExecutable(link) ? readlinkSync(link) : undefined;
  }

  /** A path that does not exist yet. */
  newInstall(): string {
    return join(this.#installs, randomBytes(6).toString('hex'));
  }

  publish(name: string, version: string, file: string): void {
    const link = join(this.#ready, `${name}-${version}`);
    rmSync(link, { force: true });
    symlinkSync(file, link);
  }

  /** Runs `install` while no other process does, then removes whatever it or an earlier one left unpublished. */
  async exclusively(
    install: () => Promise<void>,
    { progress, signal }: { progress?: (message: string) => void; signal?: AbortSignal },
  ): Promise<void> {
    const path = join(this.root, 'lock');
    let lock = tryLock(path);
    if ('heldBy' in lock) progress?.(`Waiting for process ${lock.heldBy}, which is installing programs`);
    while ('heldBy' in lock) {
      await pause(200, signal);
      signal?.throwIfAborted();
      lock = tryLock(path);
    }
    try {
      await install();
    } finally {
      await this.#sweep().finally(lock.release);
    }
  }

  async #sweep(): Promise<void> {
    const published = readdirSync(this.#ready).map((link) => readlinkSync(join(this.#ready, link)));
    for (const install of readdirSync(this.#installs)) {
      if (published.some((file) => file.includes(sep + install + sep))) continue;
      await rm(resolve(this.#installs, install), { recursive: true, force: true });
    }
  }
}
