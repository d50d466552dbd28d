// `--set a.b=value`, applied to a spec.
import { UserError } from '../../platform/errors.js';
import { isMapping, type Mapping, own, UNSET } from './fields.js';

/** JSON where that loses nothing, and otherwise the text itself: `2` is a number, and `1.10` and `007` are not. */
export function typedValue(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value !== 'number' || String(value) === text ? value : text;
  } catch {
    return text;
  }
}

/** Makes the mappings on the way. A number in the path picks an item of a list. `$unset` removes. */
export function setAt(root: Mapping, path: string[], value: unknown): void {
  const refuse = (problem: string): never => {
    throw new UserError(`${path.join('.')} cannot be set: ${problem}.`);
  };
  if (path.some((key) => key === '' || key === '__proto__')) refuse('it is not a path of fields');
  path.reduce<unknown>((parent, key, depth) => {
    const above = path.slice(0, depth).join('.');
    const isLast = depth === path.length - 1;
    if (Array.isArray(parent)) {
      if (!/^\d+$/.test(key) || Number(key) > parent.length) refuse(`${above} is a list of ${parent.length}`);
      if (isLast && value === UNSET) return void parent.splice(Number(key), 1);
    } else if (!isMapping(parent)) refuse(`${above} has no fields`);
    const holder = parent as Mapping;
    if (isLast && value === UNSET) return delete holder[key];
    return (holder[key] = isLast ? value : (own(holder, key) ?? {}));
  }, root);
}
