// A package in the cache: `node_modules/<name>`, the SDK beside it, and an entry that imports it as any program would.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { digest } from '../../api/digest.js';
import { SDK_ENTRY } from './paths.js';
import { markUsed } from './prune.js';

export interface Installed {
  /** The package's own files. */
  folder: string;
  /** The module that exports `Provisioner`. */
  entry: string;
  /** What its process must be able to read. */
  root: string;
}

export interface Content {
  name: string;
  integrity?: string;
}

export interface PackageJson {
  name?: string;
  version?: string;
  main?: string;
  exports?: unknown;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
}

export async function readPackageJson(folder: string): Promise<PackageJson> {
  return JSON.parse((await readFile(join(folder, 'package.json'), 'utf8')).replace(/^\uFEFF/, '')) as PackageJson;
}

/** What has to be fetched for a package. The SDK does not: the host supplies its own. */
export function dependenciesOf(manifest: PackageJson): Pick<PackageJson, 'dependencies' | 'optionalDependencies'> {
  const peers = Object.entries(manifest.peerDependencies ?? {}).filter(
    ([name]) => !manifest.peerDependenciesMeta?.[name]?.optional,
  );
  const withoutSdk = ({ windlass, ...others }: Record<string, string> = {}): Record<string, string> => others;
  return {
    dependencies: withoutSdk({ ...Object.fromEntries(peers), ...manifest.dependencies }),
    optionalDependencies: withoutSdk(manifest.optionalDependencies),
  };
}

export function hasDependencies(manifest: PackageJson): boolean {
  return Object.values(dependenciesOf(manifest)).some((some) => Object.keys(some).length > 0);
}

function rootOf(cache: string, { name, integrity }: Content): string {
  return join(cache, 'installed', digest([name, integrity, SDK_ENTRY], 32));
}

function within(root: string, name: string): Installed {
  return { root, folder: join(root, 'node_modules', name), entry: join(root, 'entry.mjs') };
}

/** Finding a package counts as using it, which keeps it in the cache. */
export async function findInstalled(cache: string, content: Content): Promise<Installed | undefined> {
  const root = rootOf(cache, content);
  await markUsed(root);
  // The permission model judges real paths.
  return existsSync(root) ? within(await realpath(root), content.name) : undefined;
}

/** Appears whole or not at all, however many processes install it at once. `fill` makes the package's folder. */
export async function install(cache: string, content: Content, fill: (folder: string) => Promise<void>): Promise<void> {
  const root = rootOf(cache, content);
  await mkdir(dirname(root), { recursive: true, mode: 0o700 });
  const draft = within(await mkdtemp(join(dirname(root), '.draft-')), content.name);
  try {
    await fill(draft.folder);
    await supplySdk(draft);
    const { main, exports } = await readPackageJson(draft.folder);
    const isOriginalLayout = !main && !exports && existsSync(join(draft.folder, 'lib/index.js'));
    const specifier = JSON.stringify(content.name + (isOriginalLayout ? '/lib/index.js' : ''));
    await writeFile(
      draft.entry,
      `import * as found from ${specifier};\nexport const Provisioner = found.Provisioner ?? found.default?.Provisioner;\n`,
    );
    await rename(draft.root, root).catch((error: unknown) => {
      if (!existsSync(root)) throw error;
    });
  } finally {
    await rm(draft.root, { recursive: true, force: true });
  }
}

async function supplySdk({ root, folder }: Installed): Promise<void> {
  await rm(join(folder, 'node_modules/windlass'), { recursive: true, force: true });
  const sdk = join(root, 'node_modules/windlass');
  await mkdir(sdk);
  const manifest = { name: 'windlass', type: 'module', exports: { './provisioner': './provisioner.js' } };
  await writeFile(join(sdk, 'package.json'), JSON.stringify(manifest));
  await writeFile(join(sdk, 'provisioner.js'), `export * from ${JSON.stringify(pathToFileURL(SDK_ENTRY).href)};\n`);
}
