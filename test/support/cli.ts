// The `windlass` command as a user runs it: as an administrator, in a sandbox's folder and namespace.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { Command, MAIN, windlass } from './command.js';
import type { Sandbox } from './sandbox.js';

function settings({ stack, dir }: Sandbox, input: string) {
  const env = { KUBECONFIG: stack.cluster.kubeconfig, TEMPORAL_ADDRESS: stack.cluster.temporal.address };
  return { env, cwd: dir, input };
}

/** `line` is split at spaces. */
export function cli(box: Sandbox, line: string, input = '') {
  const words = line.split(' ');
  if (words[0] !== 'doctor') words.splice(words[0] === 'env' ? 2 : 1, 0, '-n', box.namespace);
  return windlass(words, settings(box, input));
}

/** `script` gives the command a terminal, and types `input` on it. */
export function onTerminal(box: Sandbox, line: string, input = '') {
  const { env, ...rest } = settings(box, input);
  const command = `exec "$NODE" "$MAIN" ${line} -n ${box.namespace}`;
  return new Command('script', ['-qec', command, '/dev/null'], {
    ...rest,
    env: { ...env, NODE: process.execPath, MAIN },
  });
}

/** Writes the manifests as one YAML file, and gives its name. */
export function file(box: Sandbox, name: string, ...manifests: object[]) {
  writeFileSync(join(box.dir, name), manifests.map((manifest) => stringify(manifest)).join('---\n'));
  return name;
}
