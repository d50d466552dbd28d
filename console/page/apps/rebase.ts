// Replaying and undoing one page's changes to a draft, which later pages may have changed too.

function isBranch(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** `target` with the changes that lead from `from` to `to`. With those two swapped, it takes the changes back. */
export function rebase<T>(target: T, from: T, to: T): T {
  if (JSON.stringify(from) === JSON.stringify(to)) return target;
  if (!isBranch(target) || !isBranch(from) || !isBranch(to)) return to;
  if (Array.isArray(to)) {
    const hasSameItems = [target, from].every((list) => Array.isArray(list) && list.length === to.length);
    return hasSameItems ? (to.map((item: unknown, index) => rebase(target[index], from[index], item)) as T) : to;
  }
  const entries = Object.keys({ ...target, ...to }).map((key) => [key, rebase(target[key], from[key], to[key])]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as T;
}
