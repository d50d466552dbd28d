// A process that resolves and installs one package. npm's libraries and a large tarball stay out of the worker.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import npa from 'npm-package-arg';
import pacote from 'pacote';
import semver from 'semver';
import { messageOf } from '../../platform/errors.js';
import { isAllowed } from './allow-list.js';
import { PackageError } from './errors.js';
import { copyFolder } from './folders.js';
import { dependenciesOf, findInstalled, hasDependencies, install, readPackageJson } from './installation.js';
import { downloadsOf } from './prune.js';

export interface FetchRequest {
  cache: string;
  registry: Record<string, unknown>;
  name: string;
  want: { range: string; allowed: string[] } | (Fetched & { folder?: string });
}

export interface Fetched {
  version: string;
  integrity: string;
}

export type FetchResult = Fetched | Pick<PackageError, 'reason' | 'message'>;

type Options = pacote.Options;

const NOT_FOUND = ['E404', 'E401', 'E403', 'ETARGET', 'ENOVERSIONS'];
const INVALID = /^(EINTEGRITY|EALLOW|EJSONPARSE|ERESOLVE|EBADPLATFORM|EUNSUPPORTEDPROTOCOL|EINVALID|TAR_)/;

async function fetchPackage({ cache, registry, name, want }: FetchRequest): Promise<Fetched> {
  const options = {
    ...registry,
    cache: downloadsOf(cache),
    ignoreScripts: true,
    preferOnline: true,
    audit: false,
    fetchRetries: 1,
    fetchRetryMintimeout: 250,
    timeout: 30_000,
    ...Object.fromEntries(['Git', 'Remote', 'File', 'Directory'].map((type) => [`allow${type}`, 'none'])),
  } as Options;
  const { version, integrity } = 'range' in want ? await choose(name, want, options) : want;
  if (await findInstalled(cache, { name, integrity })) return { version, integrity };
  await install(cache, { name, integrity }, async (folder) => {
    if ('folder' in want && want.folder) await copyFolder(want.folder, folder);
    else await pacote.extract(`${name}@${version}`, folder, { ...options, integrity });
    await installDependencies(folder, options);
  });
  return { version, integrity };
}

/** As npm chooses, among the versions that are allowed: a tag's, else `latest` if it fits, else the highest that does. */
async function choose(name: string, want: { range: string; allowed: string[] }, options: Options): Promise<Fetched> {
  const { versions = {}, 'dist-tags': tags } = await pacote.packument(name, options);
  const range = semver.validRange(want.range) ?? tags?.[want.range];
  const fitting = Object.keys(versions).filter((version) => range && semver.satisfies(version, range));
  if (fitting.length === 0) {
    const newest = semver.rsort(Object.keys(versions)).slice(0, 5).join(', ') || 'none';
    throw new PackageError('PackageNotFound', `No version of ${name} matches ${want.range}. The newest are ${newest}`);
  }
  const allowed = fitting.filter((version) => isAllowed(version, want.allowed));
  const version = allowed.includes(tags?.latest) ? tags.latest : semver.rsort(allowed)[0];
  if (!version) {
    const only = want.allowed.join(' or ');
    throw new PackageError('PackageForbidden', `The allow-list has ${name} only at ${only}, not at ${want.range}`);
  }
  const { integrity, shasum } = versions[version]?.dist ?? {};
  if (integrity) return { version, integrity };
  if (shasum) return { version, integrity: `sha1-${Buffer.from(shasum, 'hex').toString('base64')}` };
  throw new PackageError('PackageInvalid', `The registry gives no checksum for ${name}@${version}`);
}

async function installDependencies(folder: string, options: Options): Promise<void> {
  const manifest = await readPackageJson(folder);
  if (!hasDependencies(manifest)) return;
  const wanted = dependenciesOf(manifest);
  for (const [name, spec] of Object.entries({ ...wanted.dependencies, ...wanted.optionalDependencies })) {
    if (npa.resolve(name, spec).registry) continue;
    throw new PackageError('PackageInvalid', `${manifest.name} depends on ${name} from outside a registry`);
  }
  const path = join(folder, 'package.json');
  const original = await readFile(path);
  await writeFile(path, JSON.stringify({ name: manifest.name, version: manifest.version, ...wanted }));
  const { RegistryArborist } = await import('./arborist.js');
  // Peers are left to the package, or one that names the SDK as its peer would fetch all of Windlass.
  const settings = { ...options, path: folder, legacyPeerDeps: true, binLinks: false, save: false };
  await new RegistryArborist(settings).reify(settings);
  await writeFile(path, original);
}

function explain(name: string, error: unknown): FetchResult {
  if (error instanceof PackageError) return { reason: error.reason, message: error.message };
  const { code = '' } = error as NodeJS.ErrnoException;
  const message = `The package ${name} cannot be installed: ${messageOf(error).split('\n')[0]}`;
  if (NOT_FOUND.includes(code)) return { reason: 'PackageNotFound', message };
  const isInvalid = INVALID.test(code) || error instanceof SyntaxError;
  return { reason: isInvalid ? 'PackageInvalid' : 'RegistryUnavailable', message };
}

process.once('disconnect', () => process.exit());
process.once('message', (order: FetchRequest) => {
  void fetchPackage(order)
    .catch((error: unknown) => explain(order.name, error))
    .then((result) => process.send?.(result, () => process.exit()));
});
