import { Problem } from '../problem.js';
import { spend, spendOnText } from './budget.js';

export const LIMIT = {
  pathLength: 1024,
  /** Filters within filters. */
  pathNesting: 4,
  /** Of a stamped object, roughly as characters of JSON. */
  size: 1024 * 1024,
  nesting: 100,
  /** Params that refer to params. */
  paramDepth: 16,
};

export function tooLarge(): Problem {
  return new Problem('the result is larger than the limit of 1 MiB');
}

/** It stops at the limit, because a value that shares its parts can be far larger than the memory that it takes. */
export function checkSize(value: unknown): number {
  let size = 0;
  const visit = (part: unknown, depth: number): void => {
    spend(1);
    size += typeof part === 'string' ? part.length + 3 : 2;
    if (size > LIMIT.size) throw tooLarge();
    if (typeof part !== 'object' || part === null) return;
    if (depth >= LIMIT.nesting) throw new Problem(`the result is nested deeper than the limit of ${LIMIT.nesting}`);
    if (!Array.isArray(part)) for (const key of Object.keys(part)) size += key.length + 3;
    for (const child of Object.values(part)) visit(child, depth + 1);
  };
  visit(value, 0);
  spendOnText(size);
  return size;
}
