// Packages in local folders. Each is copied into the cache, so that it runs just as a published one would.
import { createHash } from 'node:crypto';
import { copyFile, mkdir, readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../../platform/errors.js';
import { PackageError } from './errors.js';
import { type PackageJson, readPackageJson } from './installation.js';

const MOST_FILES = 5000;

export async function findFolder(
  folders: string[],
  name: string,
): Promise<{ path: string; manifest: PackageJson } | undefined> {
  for (const path of folders) {
    const manifest = await readPackageJson(path).catch((error: unknown) => {
      throw new PackageError('PackageInvalid', `The folder ${path} holds no package: ${messageOf(error)}`);
    });
    if (manifest.name === name) return { path, manifest };
  }
  return undefined;
}

/** Without node_modules, symbolic links and hidden files. */
async function filesOf(folder: string): Promise<string[]> {
  const files: string[] = [];
  const pending = [''];
  for (const below of pending) {
    for (const entry of await readdir(join(folder, below), { withFileTypes: true })) {
      if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
      if (entry.isDirectory()) pending.push(join(below, entry.name));
      if (entry.isFile()) files.push(join(below, entry.name));
    }
    if (files.length > MOST_FILES) {
      throw new PackageError('PackageInvalid', `The folder ${folder} has more than ${MOST_FILES} files`);
    }
  }
  return files.sort();
}

export async function folderIntegrity(folder: string): Promise<string> {
  const hash = createHash('sha256');
  for (const file of await filesOf(folder)) {
    const content = await readFile(join(folder, file));
    hash.update(JSON.stringify([file, content.length])).update(content);
  }
  return `sha256-${hash.digest('base64')}`;
}

export async function copyFolder(from: string, to: string): Promise<void> {
  for (const file of await filesOf(from)) {
    await mkdir(dirname(join(to, file)), { recursive: true });
    await copyFile(join(from, file), join(to, file));
  }
}
