// Starts the namespaces that hold the cluster and the tests, and clears away the little that outlasts them.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { until } from '../../support/until.js';
import { runOnTerminal } from '../run.js';
import { findNodePrograms, obstacle, PATH } from './programs.js';

/** The node's programs write here whatever they are told. Inside, each is a tmpfs. */
const COVERED = ['/run', '/var/log', '/var/lib/cni', '/var/lib/kubelet'];
const CGROUPS = '/sys/fs/cgroup';

const beside = (file: string) => fileURLToPath(new URL(file, import.meta.url));

/** `built` is an archive from build-image.sh. Without it, that runs first. */
export async function onRealNode(built?: string) {
  const why = obstacle();
  if (why) throw new Error(`${why}\nTo use a cluster of your own instead, see \`npm run test:cluster -- --help\`.`);
  if (built !== undefined && !existsSync(built)) throw new Error(`There is no archive ${built}.`);
  // There is no network inside.
  await findNodePrograms();

  const dir = mkdtempSync(join(tmpdir(), 'windlass-node-'));
  const archive = resolve(built ?? join(dir, 'windlass.tar'));
  if (!built && (await runOnTerminal(beside('build-image.sh'), [archive], { PATH })) !== 0) {
    rmSync(dir, { recursive: true });
    throw new Error('The image was not built.');
  }
  const mountPoints = COVERED.filter((path) => mkdirSync(path, { recursive: true }));
  const cgroupsBefore = containerCgroups();
  // When the first process of a PID namespace ends, the kernel ends all the others, and their mounts and links go too.
  const namespaces = ['--net', '--mount', '--pid', '--mount-proc', '--kill-child'];
  const inside = ['sh', beside('isolate.sh'), process.execPath, '--import=tsx', beside('inside.ts'), dir, archive];
  const code = await runOnTerminal(
    'unshare',
    [...namespaces, ...inside],
    { PATH, COVERED: COVERED.join(' ') },
    'SIGKILL',
  );

  for (const cgroup of containerCgroups().filter((one) => !cgroupsBefore.includes(one))) {
    await until(`${cgroup} to be empty`, () => tryToRemove(cgroup), 10_000);
  }
  mountPoints.forEach(tryToRemove);
  for (const entry of readdirSync(dir))
    if (entry !== 'logs') rmSync(join(dir, entry), { recursive: true, force: true });
  if (code === 0) rmSync(dir, { recursive: true });
  else console.error(`The cluster's logs are in ${join(dir, 'logs')}`);
  return code;
}

/** Children first. Version 1 has a tree for each controller, and version 2 only one. */
function containerCgroups() {
  const folders = (path: string) =>
    readdirSync(path, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? [join(path, entry.name)] : [],
    );
  return [CGROUPS, ...folders(CGROUPS)]
    .map((tree) => join(tree, 'k8s.io'))
    .filter(existsSync)
    .flatMap((parent) => [...folders(parent), parent]);
}

function tryToRemove(folder: string) {
  try {
    rmdirSync(folder);
    return true;
  } catch (error) {
    return error.code === 'ENOENT';
  }
}
