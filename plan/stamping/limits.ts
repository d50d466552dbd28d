import { Problem } from '../problem.js';

export const LIMIT = {
  pathLength: 1024,
  /** Filters within filters. */
  pathNesting: 4,
  /** The values that one path may visit. */
  pathVisits: 200_000,
  /** Of a stamped object, roughly as characters of JSON. */
  size: 1024 * 1024,
  nesting: 100,
  /** Params that refer to params. */
  paramDepth: 16,
};

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function tooLarge(): Problem {
  return new Problem('the result is larger than the limit of 1 MiB');
}

/** It stops at the limit, because a value that shares its parts can be far larger than the memory that it takes. */
export function checkSize(value: unknown): number {
  let size = 0;
  const visit = (part: unknown, depth: number): void => {
    size += typeof part === 'string' ? part.length + 3 : 2;
    if (size > LIMIT.size) throw tooLarge();
    if (typeof part !== 'object' || part === null) return;
    if (depth >= LIMIT.nesting) throw new Problem(`the result is nested deeper than the limit of ${LIMIT.nesting}`);
    if (!Array.isArray(part)) for (const key of Object.keys(part)) size += key.length + 3;
    for (const child of Object.values(part)) visit(child, depth + 1);
  };
  visit(value, 0);
  return size;
}

/** Puts where a Problem arose before its message. */
export function within<R>(place: string, work: () => R): R {
  try {
    return work();
  } catch (error) {
    throw error instanceof Problem ? new Problem(`${place}: ${error.message}`) : error;
  }
}

/** A Problem as a value. Any other error is thrown. */
export function attempt<R>(work: () => R): R | Problem {
  try {
    return work();
  } catch (error) {
    if (error instanceof Problem) return error;
    throw error;
  }
}

/** Someone's text, short enough for a message. */
export function excerpt(text: string, length = 200): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…`;
}
