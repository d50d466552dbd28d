// Copies what the container image needs of a built checkout into a folder: node scripts/stage-image.js FOLDER
import { cpSync, existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { ROOT } from './stamps.js';

const [target] = process.argv.slice(2);
if (!target) throw new Error('Name the folder to copy into.');

const NATIVE = `${{ x64: 'x86_64', arm64: 'aarch64' }[process.arch]}-unknown-linux-gnu`;

/** Types and source maps, and the Temporal SDK's Rust sources and its builds for other platforms. */
const UNUSED = new RegExp(`(\\.d\\.[cm]?ts|\\.[cm]?[jt]s\\.map)$|/core-bridge/(sdk-core|releases/(?!${NATIVE}))`);

const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
const needed = Object.keys(packages).filter((path) => path && !packages[path].dev && existsSync(join(ROOT, path)));

for (const path of needed) {
  const from = realpathSync(join(ROOT, path));
  // A package's own node_modules are in the list by themselves, if they are needed.
  const filter = (file) => relative(from, file) !== 'node_modules' && !UNUSED.test(file);
  cpSync(from, join(target, path), { recursive: true, filter });
}
for (const path of ['package.json', 'LICENSE', 'dist'])
  cpSync(join(ROOT, path), join(target, path), { recursive: true });
