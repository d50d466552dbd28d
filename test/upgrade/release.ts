// The release that users upgrade from, built from this repository's own history.
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, ROOT } from '../support/command.js';

const COMMIT = 'cc5e0dfc292051211f091db881b77c86790e36d6';

/** Exits with 0 if node_modules has every package of the release's lock file, at that very version. */
const IS_INSTALLED = `import('./scripts/stamps.js').then(({ isInstalled }) => process.exit(isInstalled() ? 0 : 1))`;

export async function succeed(program: string, args: string[], options = {}) {
  const { code, output } = await new Command(program, args, options).result();
  if (code !== 0) throw new Error(`${program} ${args.join(' ')} exited with ${code}:\n${output}`);
  return output;
}

/** `main` resolves to the path of the release's `windlass` command, once it is built. */
export function buildRelease() {
  const dir = mkdtempSync(join(tmpdir(), 'windlass-release-'));
  const main = build(dir);
  // Whoever awaits it later reports the failure.
  const settled = main.catch(() => {});
  return { main, remove: () => settled.then(() => rmSync(dir, { recursive: true, force: true })) };
}

async function build(dir: string) {
  await succeed('git', ['cat-file', '-e', `${COMMIT}^{commit}`]).catch((cause) => {
    throw new Error(`This clone lacks the release ${COMMIT}. If it is shallow, run \`git fetch --unshallow\`.`, {
      cause,
    });
  });
  const archive = join(dir, 'release.tar');
  await succeed('git', ['archive', '--output', archive, COMMIT]);
  await succeed('tar', ['-xf', archive], { cwd: dir });

  // Today's packages save an install for as long as they are the release's too. Otherwise it installs its own.
  const modules = join(dir, 'node_modules');
  symlinkSync(join(ROOT, 'node_modules'), modules);
  if ((await new Command(process.execPath, ['-e', IS_INSTALLED], { cwd: dir }).exited) !== 0) rmSync(modules);
  await succeed(process.execPath, ['scripts/ready.js'], { cwd: dir });
  return join(dir, 'dist/cli/main.js');
}
