// A field that the API server has defaulted belongs to no manager, so server-side apply never removes it. It can then
// make a valid change invalid, as a Deployment's default `rollingUpdate` does to the strategy `Recreate`.
import type { KubeObject, Metadata } from '../api/objects.js';
import { type Fields, union, withSpecFields } from './field-owners.js';
import { isFields } from './fields.js';

/**
 * Managed fields in which we own the defaults that may have caused this refusal, so that the next apply removes them and
 * the server chooses them anew. The first has those at the fields that the refusal names, and the next those beside them.
 */
export function claimsOnDefaults(live: KubeObject & { spec?: unknown }, refusal: string): Metadata['managedFields'][] {
  const entries = live.metadata.managedFields ?? [];
  // A refusal quotes the object's name and values, which can hold any word.
  const isFinal = /immutable|may not change|updates to .* are forbidden/.test(refusal.replace(/"[\w.:/-]*"/g, ''));
  if (entries.length === 0 || isFinal) return [];
  const owned = entries.map(({ fieldsV1 }) => (fieldsV1 as Fields | undefined)?.['f:spec'] ?? {}).reduce(union, {});
  const named = [...refusal.matchAll(/(?<=[\s[])spec[\w.[\]]*(?=: [A-Z])/g)].map(([path]) => path);
  const beside = named.map((path) => path.replace(/\.[^.]*$/, ''));
  // A CRD's rule for the whole object names no field.
  const claims = [named, refusal.includes('<nil>: ') ? ['spec'] : beside].map((scopes) =>
    JSON.stringify(unowned(live.spec, owned, 'spec', scopes)),
  );
  return [...new Set(claims)].flatMap((claim) =>
    claim === '{}' ? [] : [withSpecFields(live, JSON.parse(claim) as Fields)],
  );
}

/** The fields of `value` that are within one of the scopes and not in `owned`. */
function unowned(value: unknown, owned: Fields, path: string, scopes: string[]): Fields {
  const found = childrenOf(value, owned, path).flatMap(([key, child, at]): [string, Fields][] => {
    const below = unowned(child, owned[key] ?? {}, at, scopes);
    const isClaimed =
      !owned[key] && scopes.some((scope) => at === scope || at.startsWith(`${scope}.`) || at.startsWith(`${scope}[`));
    if (Object.keys(below).length === 0) return isClaimed ? [[key, {}]] : [];
    return [[key, isClaimed ? { '.': {}, ...below } : below]];
  });
  return Object.fromEntries(found);
}

/** Each with its key in managed fields and its path. Only an owner's entry tells by which fields a list's items are known. */
function childrenOf(value: unknown, owned: Fields, path: string): [key: string, child: unknown, path: string][] {
  if (isFields(value)) return Object.entries(value).map(([name, child]) => [`f:${name}`, child, `${path}.${name}`]);
  if (!Array.isArray(value)) return [];
  return Object.keys(owned).flatMap((key) => {
    const identity = key.startsWith('k:') ? Object.entries(JSON.parse(key.slice(2)) as object) : undefined;
    const index = value.findIndex((item) => isFields(item) && identity?.every(([name, part]) => item[name] === part));
    return index < 0 ? [] : [[key, value[index], `${path}[${index}]`]];
  });
}
