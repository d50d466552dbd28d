import type { Program } from './catalog.js';
import { searchPath } from './files.js';
import { runChecked } from './process.js';

export function findConda(path: string | undefined): string | undefined {
  return ['micromamba', 'mamba', 'conda'].flatMap((name) => searchPath(name, path))[0];
}

/** Makes a new environment at `prefix`, from conda-forge alone. */
export async function installFromConda(
  conda: string,
  programs: Program[],
  { prefix, env, signal }: { prefix: string; env: NodeJS.ProcessEnv; signal?: AbortSignal },
): Promise<void> {
  const packages = new Set(programs.map(({ condaPackage, version }) => `${condaPackage}==${version}`));
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  // With the user's environment, so that their proxy and mirror settings apply.
  await runChecked(
    { argv: [conda, 'create', '--yes', '--quiet', '--prefix', prefix, ...channel, ...packages], env },
    signal,
  );
}
