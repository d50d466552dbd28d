// Kinds as they are named on a command line.
import type { Definition } from '../../api/kind.js';
import { DEFINITIONS } from '../../api/kinds.js';
import { UserError } from '../../platform/errors.js';

/** By its name, plural or short name, in any case, and with or without its group. */
export function findKind(word: string): Definition | undefined {
  const [name = '', ...rest] = word.toLowerCase().split('.');
  return DEFINITIONS.find(
    ({ kind, plural, group, version, crd }) =>
      [kind.toLowerCase(), plural, ...(crd?.shortNames ?? [])].includes(name) &&
      ['', group, `${version}.${group}`].includes(rest.join('.')),
  );
}

export function kindNamed(word: string): Definition {
  const kind = findKind(word);
  if (!kind) throw unknownKind(word);
  return kind;
}

export function unknownKind(word: string, advice = 'Name an object as KIND/NAME.'): UserError {
  const known = DEFINITIONS.map(({ kind }) => kind.toLowerCase()).join(', ');
  return new UserError(`"${word}" is not one of Windlass's kinds: ${known}. ${advice}`);
}
