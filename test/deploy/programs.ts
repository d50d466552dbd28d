// Programs that only these tests need. Outside CI, a test that lacks one is skipped, with the reason.
import type { TestContext } from 'vitest';
import { searchPath } from '../../local-cluster/programs/files.js';
import { findInCatalog } from '../../local-cluster/programs/index.js';

const LUA = { version: '5.4.8', versionArgs: ['-v'], fits: /^Lua 5\./, condaPackage: 'lua' };

function lacking({ skip }: TestContext, why: string): never {
  if (process.env.CI) throw new Error(why);
  return skip(why);
}

/** From PATH, or installed into the cache like the local cluster's programs. */
export function findLua(context: TestContext) {
  return findInCatalog({ lua: LUA }, ['lua'], {}).then(
    ({ lua }) => lua,
    ({ message }) => lacking(context, message),
  );
}

export function findPromtool(context: TestContext) {
  const [found] = searchPath('promtool', process.env.PATH);
  return found ?? lacking(context, "promtool is not on PATH. Debian's package prometheus has it.");
}
