// Tells whether node_modules and dist are current.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const BUILD_STAMP = join(ROOT, 'dist/.source-digest');

const BUILD_SCRIPTS = ['scripts/build.js', 'scripts/build-console.js', 'scripts/slim-kube-config.js'];

const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));

export function sourceDigest() {
  const sources = readJson('tsconfig.json').include.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true })
      .filter((file) => !file.includes('node_modules') && /\.\w+$/.test(file))
      .map((file) => join(folder, file)),
  );
  const hash = createHash('sha256');
  for (const file of ['package-lock.json', 'tsconfig.json', ...BUILD_SCRIPTS, ...sources.sort()]) {
    hash.update(file).update(readFileSync(join(ROOT, file)));
  }
  return hash.digest('hex');
}

export function isBuilt() {
  return existsSync(BUILD_STAMP) && readFileSync(BUILD_STAMP, 'utf8') === sourceDigest();
}

/** npm writes its own record of node_modules last, so an interrupted install has none. */
export function isInstalled() {
  if (!existsSync(join(ROOT, 'node_modules/.package-lock.json'))) return false;
  const installed = readJson('node_modules/.package-lock.json').packages;
  return Object.entries(readJson('package-lock.json').packages).every(
    ([path, wanted]) => path === '' || wanted.optional || installed[path]?.version === wanted.version,
  );
}
