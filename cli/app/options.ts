import { delimiter } from 'node:path';
import { Option } from 'commander';
import { DEFAULT_MEMORY_MIB } from '../../provisioners/host/settings.js';
import { matching, wholeNumber } from '../parsers.js';

const allowed = matching(
  /^(\*|@[\w.~-]+\/\*|(@[\w.~-]+\/)?[\w.~-]+(@[\s^~<>=v]*[\dx*][\w\s.^~<>=*|+-]*)?)$/,
  'name, name@range, @scope/* or *',
);

function items(text: string, separator: string): string[] {
  return text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}

/** Which packages run, where they come from, and how. For a worker, and for `windlass app`. */
export function appOptions(): Option[] {
  return [
    new Option('--allow-provisioner <packages>', 'packages that may run besides the bundled: name[@range] or @scope/*')
      .env('WINDLASS_ALLOW_PROVISIONERS')
      .argParser((text, earlier: string[] = []) => [...earlier, ...items(text, ',').map(allowed)]),
    new Option('--provisioner-registry <url>', 'the npm registry of provisioners; by default the public one')
      .env('WINDLASS_PROVISIONER_REGISTRY')
      .argParser(
        matching(/^(https?:\/\/[^\s@/?#]+(\/[^\s?#]*)?)?$/, 'a URL without credentials; those go in an .npmrc'),
      ),
    new Option('--provisioner-npmrc <file>', 'an .npmrc with tokens, registries of scopes and a cafile').env(
      'WINDLASS_PROVISIONER_NPMRC',
    ),
    new Option('--provisioner-folders <folders>', 'local packages, joined as in PATH; they are allowed and come first')
      .env('WINDLASS_PROVISIONER_FOLDERS')
      .argParser((text, earlier: string[] = []) => [...earlier, ...items(text, delimiter)]),
    new Option('--provisioner-cache <folder>', 'where packages are kept; by default in ~/.cache/windlass').env(
      'WINDLASS_PROVISIONER_CACHE',
    ),
    new Option('--provisioner-memory <MiB>', "the most that a provisioner's process may hold")
      .env('WINDLASS_PROVISIONER_MEMORY')
      .default(DEFAULT_MEMORY_MIB)
      .argParser(wholeNumber(96, 65_536)),
  ];
}
