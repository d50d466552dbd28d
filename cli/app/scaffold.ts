// `windlass provisioner new`: a package that works as it is.
import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, UserError } from '../../platform/errors.js';
import { PACKAGE_ROOT } from '../../sdk/own-package.js';
import { say } from '../objects/terminal.js';
import { packageFiles } from './scaffold-files.js';

const PACKAGE_NAME = /^(?:@[a-z0-9][a-z0-9._-]{0,99}\/)?([a-z](?:[-a-z0-9]{0,48}[a-z0-9])?)$/;

export function scaffold(name: string, { dir }: { dir?: string }): void {
  const app = PACKAGE_NAME.exec(name)?.[1];
  if (!app) {
    const rule = 'up to 50 lower-case letters, digits and -, beginning with a letter, and after @scope/ if you like';
    throw new UserError(`"${name}" cannot name both a package and its App. Use ${rule}.`);
  }
  const folder = dir ?? app;
  try {
    if (existsSync(folder) && readdirSync(folder).length > 0) throw new Error('it is not empty');
    for (const [path, content] of Object.entries(packageFiles(name, app))) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content, { flag: 'wx' });
    }
    // For its test and for an editor. In a cluster the host supplies the SDK.
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(PACKAGE_ROOT, join(folder, 'node_modules/windlass'), 'junction');
  } catch (error) {
    throw new UserError(`Cannot write the package to ${folder}: ${messageOf(error)}.`);
  }
  say(`Wrote ${name} to ${folder}. In that folder:\n\n  npm test\n  windlass app install . --direct`);
}
