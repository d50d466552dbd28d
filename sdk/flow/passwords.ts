// The `generate` option, which takes the settings of the npm package generate-password.
import { Fields, isMapping } from './fields.js';
import type { PasswordRules } from './model.js';

const DEFAULT_LENGTH = 32;
const SIMILAR = 'ilLI|`oO0';
const CLASSES = {
  lowercase: 'abcdefghijklmnopqrstuvwxyz',
  uppercase: 'ABCDEFGHIJKLMNOPQRSTUVWXYZ',
  numbers: '0123456789',
  symbols: '!#%*+-.=?@^_~',
};

/** Reads the `generate` field of this mapping: true, or settings. */
export function readPasswordRules(parent: Fields): PasswordRules | undefined {
  const hasSettings = isMapping(parent.get('generate'));
  if (!hasSettings && !parent.flag('generate')) return undefined;
  const rules = hasSettings ? parent.mapping('generate') : new Fields({}, parent.path, parent.warn);
  rules.knows(['length', 'exclude', 'excludeSimilarCharacters', ...Object.keys(CLASSES)]);
  const excluded = (rules.text('exclude') ?? '') + (rules.flag('excludeSimilarCharacters') ? SIMILAR : '');
  const alphabet = Object.entries(CLASSES)
    .flatMap(([name, characters]) => ((rules.flag(name) ?? name !== 'symbols') ? [...characters] : []))
    .filter((character) => !excluded.includes(character))
    .join('');
  if (alphabet.length < 2) parent.refuse('generate', 'leaves no characters to choose from');
  return { length: rules.integer('length', 1, 4096) ?? DEFAULT_LENGTH, alphabet };
}
