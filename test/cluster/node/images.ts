// Assembles the other images that the chart and the examples name, from this machine's programs.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, createReadStream, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { parse } from 'yaml';
import { hostPlatform } from '../../../local-cluster/programs/catalog.js';
import { searchPath } from '../../../local-cluster/programs/files.js';
import { ROOT } from '../../support/command.js';
import { PATH } from './programs.js';

/** As build-image.sh names it. */
export const WINDLASS_IMAGE = 'windlass:test';
export const SANDBOX_IMAGE = 'docker.io/library/sandbox:test';

export const run = async (program: string, ...args: string[]) => (await promisify(execFile)(program, args)).stdout;

async function addBusybox(root: string) {
  const [busybox] = searchPath('busybox', PATH);
  for (const folder of ['bin', 'etc', 'tmp']) mkdirSync(join(root, folder));
  await run('chmod', '1777', join(root, 'tmp'));
  cpSync(busybox, join(root, 'bin/busybox'));
  const applets = (await run(busybox, '--list')).trim().split('\n');
  for (const name of applets.filter((one) => one !== 'busybox')) symlinkSync('busybox', join(root, 'bin', name));
}

/** With the libraries that it loads. */
async function addProgram(root: string, name: string, program: string) {
  cpSync(realpathSync(program), join(root, 'usr/local/bin', name));
  const needs = await run('ldd', program);
  for (const [, arrow, library] of needs.matchAll(/(=> |\t)(\/\S+) \(/g)) {
    cpSync(realpathSync(library), join(root, arrow === '=> ' ? `usr/lib/${basename(library)}` : library));
  }
}

/** The program is over 500 MB, too slow to pack and unpack. It is mounted into its volume instead. */
async function linkTemporal(root: string) {
  mkdirSync(join(root, 'usr/local/bin'), { recursive: true });
  symlinkSync('/data/temporal', join(root, 'usr/local/bin/temporal'));
}

export async function loadImages(dir: string, socket: string, programs) {
  const layer = async (name: string, fill: (root: string) => Promise<unknown>) => {
    const [root, file] = [join(dir, name), `${name}.tar`];
    mkdirSync(root, { recursive: true });
    await fill(root);
    await run('tar', '-cf', join(dir, file), '-C', root, '.');
    const hash = createHash('sha256');
    await pipeline(createReadStream(join(dir, file)), hash);
    return { file, digest: `sha256:${hash.digest('hex')}` };
  };
  const [busybox, node, temporal, valkey] = await Promise.all([
    layer('busybox', addBusybox),
    layer('node', (root) => addProgram(root, 'node', process.execPath)),
    layer('temporal', linkTemporal),
    layer('valkey', (root) => addProgram(root, 'valkey-server', programs['valkey-server'])),
  ]);
  // As the first process of a pod, it has to end on SIGTERM, which takes a handler.
  const pause = ['sh', '-c', 'trap exit TERM; while :; do sleep 86400 & wait $!; done'];
  const images = {
    [SANDBOX_IMAGE]: [{ Entrypoint: pause }, busybox],
    'busybox:1.37': [{ Cmd: ['sh'] }, busybox],
    'node:22-alpine': [{ Entrypoint: ['node'] }, busybox, node],
    'valkey/valkey:9.1': [{ Entrypoint: ['valkey-server'] }, busybox, valkey],
    [parse(readFileSync(join(ROOT, 'deploy/chart/values.yaml'), 'utf8')).temporal.evaluation.image]: [
      { Entrypoint: ['temporal'] },
      busybox,
      node,
      temporal,
    ],
  };

  const { os, arch: architecture } = hostPlatform();
  const manifest = Object.entries(images).map(([name, [own, ...layers]], index) => {
    const config = { ...own, Env: ['PATH=/usr/local/bin:/bin'] };
    const rootfs = { type: 'layers', diff_ids: layers.map(({ digest }) => digest) };
    writeFileSync(join(dir, `${index}.json`), JSON.stringify({ os, architecture, config, rootfs }));
    return { Config: `${index}.json`, RepoTags: [name], Layers: layers.map(({ file }) => file) };
  });
  writeFileSync(join(dir, 'manifest.json'), JSON.stringify(manifest));
  const files = new Set(manifest.flatMap(({ Config, Layers }) => [Config, ...Layers]));
  const archive = join(dir, 'images.tar');
  await run('tar', '-cf', archive, '-C', dir, 'manifest.json', ...files);
  await importArchive(socket, archive);
}

export function importArchive(socket: string, archive: string) {
  return run('ctr', '--address', socket, '--namespace', 'k8s.io', 'images', 'import', archive);
}
