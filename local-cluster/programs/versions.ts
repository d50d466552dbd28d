import { statSync } from 'node:fs';
import { join } from 'node:path';
import { etcdEnvironment, type Program } from './catalog.js';
import { readJson, searchPath, writePrivate } from './files.js';
import { runToEnd } from './process.js';

const PROBE_TIMEOUT_MS = 20_000;

/** The first program of this name on PATH whose version fits. Each file is asked for its version once. */
export async function findOnPath(
  name: string,
  program: Program,
  { path, cache }: { path: string | undefined; cache: string },
): Promise<string | undefined> {
  const answersFile = join(cache, `${name}.versions.json`);
  const answers = readJson<Record<string, { stamp: string; output: string }>>(answersFile) ?? {};
  for (const candidate of searchPath(name, path)) {
    const { ino, size, mtimeMs } = statSync(candidate);
    const stamp = `${ino} ${size} ${mtimeMs}`;
    if (answers[candidate]?.stamp !== stamp) {
      const output = await askVersion(candidate, program);
      if (output === undefined) continue;
      answers[candidate] = { stamp, output };
      writePrivate(answersFile, JSON.stringify(answers));
    }
    if (program.fits.test(answers[candidate].output)) return candidate;
  }
  return undefined;
}

/** Gives undefined if the program does not run. */
async function askVersion(file: string, program: Program): Promise<string | undefined> {
  // With a HOME that cannot exist, it reads none of the user's configuration.
  const env = { PATH: '/usr/bin:/bin', HOME: '/dev/null', ...etcdEnvironment() };
  const launch = { argv: [file, ...program.versionArgs], env, cwd: '/' };
  const result = await runToEnd(launch, AbortSignal.timeout(PROBE_TIMEOUT_MS)).catch(() => undefined);
  return result?.code === 0 ? result.output : undefined;
}
