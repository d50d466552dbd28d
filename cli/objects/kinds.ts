// Kinds and objects as they are named on a command line.
import type { Definition, Managed } from '../../api/kind.js';
import { DEFINITIONS } from '../../api/kinds.js';
import { NAME_PATTERN } from '../../api/names.js';
import type { Resource } from '../../api/objects.js';
import { type Found, found, label, type Target } from '../../inspect/target.js';
import { UserError } from '../../platform/errors.js';
import type { Connection } from './connect.js';

/** By its name, plural or short name, in any case, and with or without its group. */
export function kindNamed(word: string): Definition {
  const [name = '', ...rest] = word.toLowerCase().split('.');
  const found = DEFINITIONS.find(
    ({ kind, plural, group, version, crd }) =>
      [kind.toLowerCase(), plural, ...(crd?.shortNames ?? [])].includes(name) &&
      ['', group, `${version}.${group}`].includes(rest.join('.')),
  );
  if (found) return found;
  const known = DEFINITIONS.map(({ kind }) => kind.toLowerCase()).join(', ');
  throw new UserError(`"${word}" is not one of Windlass's kinds: ${known}. Name an object as KIND/NAME.`);
}

/** `KIND/NAME…` or `KIND NAME…`. */
function parseTargets(words: string[], namespace: string): Target[] {
  const [first = '', ...rest] = words;
  if (!first.includes('/') && rest.length === 0) {
    throw new UserError(`Name the object too, as in ${kindNamed(first).kind.toLowerCase()}/NAME.`);
  }
  const targets = (first.includes('/') ? words : rest.map((name) => `${first}/${name}`)).map((word) => {
    const [kindWord = '', ...parts] = word.split('/');
    const [kind, name] = [kindNamed(kindWord), parts.join('/')];
    if (!NAME_PATTERN.test(name)) throw new UserError(`"${word}" does not name an object. Give KIND/NAME.`);
    return { kind, name, namespace: kind.scope === 'Namespaced' ? namespace : undefined };
  });
  return [...new Map(targets.map((target) => [label(target), target])).values()];
}

/** Unless `lenient`, throws if any is missing, so that a typing error changes nothing. */
export async function findTargets({ kube, namespace }: Connection, words: string[], lenient = false): Promise<Found[]> {
  const all = parseTargets(words, namespace).map(async (target) => {
    const object = await kube.get(target.kind as Resource<Managed>, target);
    if (object || lenient) return object ? [found(target.kind, object)] : [];
    throw new UserError(`There is no ${label(target)}${target.namespace ? ` in namespace ${target.namespace}` : ''}.`);
  });
  return (await Promise.all(all)).flat();
}
