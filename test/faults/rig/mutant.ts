// A copy of the built product, broken on purpose.
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../support/command.js';

/** A file under dist/, a piece of text that occurs in it exactly once, and what to put in its place. */
export type Mutation = [file: string, original: string, broken: string];

/** Gives the path of the copy's command. */
export function buildMutant(dir: string, mutations: Mutation[]) {
  cpSync(join(ROOT, 'dist'), join(dir, 'dist'), { recursive: true });
  cpSync(join(ROOT, 'package.json'), join(dir, 'package.json'));
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  for (const [file, original, broken] of mutations) {
    const path = join(dir, 'dist', file);
    const parts = readFileSync(path, 'utf8').split(original);
    if (parts.length !== 2) {
      throw new Error(`This mutation no longer applies. dist/${file} has "${original}" ${parts.length - 1} times`);
    }
    writeFileSync(path, parts.join(broken));
  }
  return join(dir, 'dist/cli/main.js');
}
