// Kinds and objects as they are named on a command line.
import type { Definition, Kind, Managed } from '../../api/kind.js';
import { ALL_KINDS, DEFINITIONS } from '../../api/kinds.js';
import { NAME_PATTERN } from '../../api/names.js';
import type { Resource } from '../../api/objects.js';
import { UserError } from '../../platform/errors.js';
import type { Connection } from './connect.js';
import type { Followed } from './follow.js';
import { label } from './progress.js';

export interface Found extends Followed {
  object: Managed;
}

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

export function definitionOf({ apiVersion, kind }: { apiVersion?: string; kind?: string }): Definition | undefined {
  return DEFINITIONS.find((known) => known.kind === kind && known.apiVersion === apiVersion);
}

export function isDriven(kind: Resource<unknown> | undefined): kind is Kind {
  return ALL_KINDS.some((known) => known === kind);
}

/** `KIND/NAME…` or `KIND NAME…`. */
export function parseTargets(words: string[], namespace: string): Followed[] {
  const [first = '', ...rest] = words;
  if (!first.includes('/') && rest.length === 0) {
    throw new UserError(`Name the object too, as in ${kindNamed(first).kind.toLowerCase()}/NAME.`);
  }
  return (first.includes('/') ? words : rest.map((name) => `${first}/${name}`)).map((word) => {
    const [kindWord = '', ...parts] = word.split('/');
    const [kind, name] = [kindNamed(kindWord), parts.join('/')];
    if (!NAME_PATTERN.test(name)) throw new UserError(`"${word}" does not name an object. Give KIND/NAME.`);
    return { kind, name, namespace: kind.scope === 'Namespaced' ? namespace : undefined };
  });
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

export function found(kind: Definition, object: Managed): Found {
  const { namespace, name, uid } = object.metadata;
  return { kind, namespace, name, uid, object };
}
