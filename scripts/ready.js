// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work on a fresh clone.
import { spawnSync } from 'node:child_process';
import { isBuilt, isInstalled, ROOT } from './stamps.js';

function run(what, command, args) {
  console.error(what);
  const { status } = spawnSync(command, args, { cwd: ROOT, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

if (!isInstalled()) run('Installing packages', 'npm', ['ci', '--ignore-scripts', '--include=dev', '--loglevel=error']);
if (!isBuilt()) run('Building Windlass', process.execPath, ['scripts/build.js']);
