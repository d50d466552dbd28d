// Where Windlass's own files are. Child processes run the built ones, also when the parent runs from source.
import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { DIST, PACKAGE_JSON } from '../../sdk/own-package.js';
import type { HostSettings } from './settings.js';

export const SDK_ENTRY = join(DIST, 'sdk/provisioner/index.js');
export const BUNDLED = join(DIST, 'provisioners/bundled');
export const CHILD = join(DIST, 'provisioners/host/child.js');
export const FETCHER = join(DIST, 'provisioners/host/fetcher.js');

/** Windlass's code and its libraries. Not the folder around them, where a checkout keeps its cluster's credentials. */
export function readableByAll(): string[] {
  const libraries = (createRequire(import.meta.url).resolve.paths('zod') ?? []).filter((path) =>
    path.endsWith('node_modules'),
  );
  const found = libraries.flatMap((path) => {
    try {
      realpathSync(join(path, 'zod'));
      return [path, realpathSync(path)];
    } catch {
      return [];
    }
  });
  return [...new Set([DIST, PACKAGE_JSON, ...found])];
}

export function cacheOf({ provisionerCache }: HostSettings): string {
  const caches = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return resolve(provisionerCache || join(caches, 'windlass', 'provisioners'));
}
