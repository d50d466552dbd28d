import { canonicalJson } from '../api/digest.js';
import type { Difference } from '../api/workflows.js';

/** Items that all have names, such as applications and containers, are matched by them. Other lists are one value. */
function partsOf(value: unknown): Map<string, unknown> | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (!Array.isArray(value)) return new Map(Object.entries(value).map(([key, part]) => [`.${key}`, part]));
  const named = (value as ({ name?: unknown } | null)[]).filter((item) => typeof item?.name === 'string');
  const parts = new Map(named.map((item) => [`[${String(item?.name)}]`, item]));
  return parts.size === value.length ? parts : undefined;
}

export function differences(before: unknown, after: unknown, path = ''): Difference[] {
  if (canonicalJson(before) === canonicalJson(after)) return [];
  const whole = [{ path: path.replace(/^\./, ''), before, after }];
  const [old, now] = [partsOf(before), partsOf(after)];
  if (!old || !now) return whole;
  const keys = [...new Set([...old.keys(), ...now.keys()])].sort();
  const found = keys.flatMap((key) => differences(old.get(key), now.get(key), path + key));
  // With no part changed, it is their order that has.
  return found.length > 0 ? found : whole;
}
