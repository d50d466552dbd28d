import { join } from 'node:path';
import { messageOf, UserError } from '../../platform/errors.js';
import { ProgramCache } from './cache.js';
import { CATALOG, hostPlatform, type Program, type ProgramName } from './catalog.js';
import { findConda, installFromConda } from './conda.js';
import { downloadRelease } from './download.js';
import { isExecutable } from './files.js';
import { findOnPath } from './versions.js';

export interface FindOptions {
  progress?: (message: string) => void;
  signal?: AbortSignal;
  /** Where PATH and XDG_CACHE_HOME are read. Defaults to this process's environment. */
  env?: NodeJS.ProcessEnv;
}

type Wanted = Program & { name: string };
type Context = FindOptions & { env: NodeJS.ProcessEnv; cache: ProgramCache };

/** The absolute path of each program: from PATH if its version fits, else from the cache, installing it if need be. */
export function findPrograms<Name extends ProgramName>(
  names: readonly Name[],
  options: FindOptions = {},
): Promise<Record<Name, string>> {
  return findInCatalog(CATALOG, names, options);
}

export async function findInCatalog<Name extends string>(
  catalog: Record<NoInfer<Name>, Program>,
  names: readonly Name[],
  options: FindOptions,
): Promise<Record<Name, string>> {
  options.signal?.throwIfAborted();
  const env = options.env ?? process.env;
  const cache = new ProgramCache(env);
  const wanted = names.map((name): Wanted => ({ ...catalog[name], name }));
  const where = { path: env.PATH, cache: cache.root };
  const onPath = await Promise.all(wanted.map((program) => findOnPath(program.name, program, where)));
  const locate = ({ name, version }: Wanted, index: number): string | undefined =>
    onPath[index] ?? cache.find(name, version);
  const missing = (): Wanted[] => wanted.filter((program, index) => !locate(program, index));
  if (missing().length > 0) await cache.exclusively(() => install(missing, { ...options, env, cache }), options);
  const found = wanted.map((program, index) => [program.name, locate(program, index)]);
  return Object.fromEntries(found) as Record<Name, string>;
}

/** `missing` is asked again at each step, since another process or an earlier source may have supplied a program. */
async function install(missing: () => Wanted[], context: Context): Promise<void> {
  const failures: string[] = [];
  const noteFailure = (error: unknown): void => {
    context.signal?.throwIfAborted();
    failures.push(messageOf(error));
  };
  const conda = findConda(context.env.PATH);
  if (conda && missing().length > 0) await fromConda(conda, missing(), context).catch(noteFailure);
  for (const program of missing()) await fromRelease(program, context).catch(noteFailure);
  if (missing().length === 0) return;
  const remedy = conda ? 'Put that on PATH' : 'Put that on PATH, or install micromamba,';
  throw new UserError([`Cannot install ${describe(missing())}. ${remedy} and try again.`, ...failures].join('\n- '));
}

async function fromConda(conda: string, programs: Wanted[], { cache, env, progress, signal }: Context): Promise<void> {
  progress?.(`Installing ${describe(programs)} from conda-forge into ${cache.root}`);
  const prefix = cache.newInstall();
  await installFromConda(conda, programs, { prefix, env, signal });
  for (const { name, version, condaPackage } of programs) {
    const file = join(prefix, 'bin', name);
    if (!isExecutable(file)) throw new Error(`conda-forge's ${condaPackage} has no ${name} for this platform`);
    cache.publish(name, version, file);
  }
}

async function fromRelease(program: Wanted, { cache, progress, signal }: Context): Promise<void> {
  const { name, version } = program;
  const platform = hostPlatform();
  const release = program.release?.(platform, version);
  if (!release) throw new Error(`${name} has no release for ${platform.os}/${platform.arch}`);
  progress?.(`Downloading ${name} ${version} from ${release.url}`);
  cache.publish(name, version, await downloadRelease(name, release, { into: cache.newInstall(), progress, signal }));
}

function describe(programs: Wanted[]): string {
  return programs.map(({ name, version }) => `${name} ${version}`).join(', ');
}
