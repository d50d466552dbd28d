// From what a spec asks for to files that can run: a local folder, a bundled package, or one from the registry.
import { fork } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Pin } from '../../api/app.js';
import { FairQueue } from '../../platform/concurrency.js';
import { WINDLASS_VERSION } from '../../sdk/own-package.js';
import { allowedRanges, isAllowed, parseRequest, type Request } from './allow-list.js';
import { PackageError } from './errors.js';
import type { Fetched, FetchRequest, FetchResult } from './fetcher.js';
import { copyFolder, findFolder, folderIntegrity } from './folders.js';
import { type Content, findInstalled, hasDependencies, install, type Installed } from './installation.js';
import { registryOptions } from './npmrc.js';
import { BUNDLED, cacheOf, FETCHER } from './paths.js';
import { pruneCache } from './prune.js';
import type { HostSettings } from './settings.js';

export interface Package extends Installed {
  pin: Pin;
}

/** With a version, it is a pin, and nothing is chosen anew. A download takes a slot of the `namespace` that wants it. */
export type Wanted = Pick<Pin, 'service' | 'requested'> & Partial<Pin> & { namespace?: string };

type Found = Installed & Pick<Pin, 'version' | 'source' | 'integrity'>;

const SCOPE = '@provisioner/';
const FETCH_LIMIT_MS = 5 * 60_000;

/** Each download is a process. */
const downloads = new FairQueue({ total: 16, perNamespace: 4 });

/** Throws a PackageError. A package that is pinned and cached needs no registry. */
export async function obtainPackage(wanted: Wanted, settings: HostSettings, signal?: AbortSignal): Promise<Package> {
  const request = parseRequest(wanted.requested);
  const find = async (): Promise<Found> =>
    (await fromFolder(request, wanted, settings, signal)) ??
    fromBundle(request, wanted) ??
    fromRegistry(request, wanted, settings, signal);
  // Afterwards, so that a package that is wanted after a long time is found and kept.
  const { version, source, integrity, folder, entry, root } = await find().finally(() => pruneCache(cacheOf(settings)));
  const { service, requested } = wanted;
  return { folder, entry, root, pin: { service, requested, name: request.name, version, source, integrity } };
}

function bundledNames(): string[] {
  const folders = existsSync(BUNDLED) ? readdirSync(BUNDLED) : [];
  return folders.filter((name) => existsSync(join(BUNDLED, name, 'index.js'))).map((name) => SCOPE + name);
}

/** There is one version, whatever range is asked for. The registry's packages of these names are another product's. */
function fromBundle({ name }: Request, { source }: Wanted): Found | undefined {
  if (source === 'registry' || !bundledNames().includes(name)) return undefined;
  const folder = join(BUNDLED, name.slice(SCOPE.length));
  return { folder, root: folder, entry: join(folder, 'index.js'), version: WINDLASS_VERSION, source: 'bundled' };
}

async function fromFolder(
  { name }: Request,
  wanted: Wanted,
  settings: HostSettings,
  signal?: AbortSignal,
): Promise<Found | undefined> {
  const cache = cacheOf(settings);
  const local = await findFolder(settings.provisionerFolders ?? [], name);
  if (!local && wanted.source === 'folder') {
    throw new PackageError(
      'PackageNotFound',
      `${name} was installed from a folder. Give it with --provisioner-folders`,
    );
  }
  if (!local) return undefined;
  const { path: folder, manifest } = local;
  const content = { name, version: manifest.version ?? '0.0.0', integrity: await folderIntegrity(folder) };
  if (!(await findInstalled(cache, content))) {
    if (hasDependencies(manifest))
      await downloads.run(wanted.namespace ?? '', () => fetch(name, { ...content, folder }, settings, signal), signal);
    else await install(cache, content, (to) => copyFolder(folder, to));
  }
  return { ...(await justInstalled(cache, content)), ...content, source: 'folder' };
}

async function justInstalled(cache: string, content: Content): Promise<Installed> {
  const installed = await findInstalled(cache, content);
  if (installed) return installed;
  throw new PackageError('RegistryUnavailable', `${content.name} has vanished from the cache ${cache}`);
}

async function fromRegistry(
  { name, range }: Request,
  { version, integrity, namespace = '' }: Wanted,
  settings: HostSettings,
  signal?: AbortSignal,
): Promise<Found> {
  const allowed = allowedRanges(name, settings, bundledNames());
  const pinned = version && integrity ? { version, integrity } : undefined;
  if (pinned && !isAllowed(pinned.version, allowed)) {
    const message = `The allow-list has ${name} only at ${allowed.join(' or ')}, and ${version} is installed`;
    throw new PackageError('PackageForbidden', message);
  }
  const cache = cacheOf(settings);
  const cached = pinned && (await findInstalled(cache, { name, integrity }));
  if (cached) return { ...cached, ...pinned, source: 'registry' };
  const fetched = await downloads.run(
    namespace,
    () => fetch(name, pinned ?? { range, allowed }, settings, signal),
    signal,
  );
  return { ...(await justInstalled(cache, { name, ...fetched })), ...fetched, source: 'registry' };
}

function fetch(
  name: string,
  want: FetchRequest['want'],
  settings: HostSettings,
  signal?: AbortSignal,
): Promise<Fetched> {
  const order: FetchRequest = { name, want, cache: cacheOf(settings), registry: registryOptions(settings) };
  const child = fork(FETCHER, {
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    timeout: FETCH_LIMIT_MS,
    signal,
    killSignal: 'SIGKILL',
  });
  return new Promise((resolve, reject) => {
    const giveUp = (why: string): void =>
      reject(new PackageError('RegistryUnavailable', `Installing the package ${name} was cut short: ${why}`));
    child.once('message', (result: FetchResult) =>
      'reason' in result ? reject(new PackageError(result.reason, result.message)) : resolve(result),
    );
    child.on('error', (error) => giveUp(error.message));
    child.once('close', (code, killedBy) => giveUp(killedBy ?? `exit code ${code}`));
    child.send(order);
  });
}
