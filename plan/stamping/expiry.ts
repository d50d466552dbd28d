// A stamped object that has expired is not put back, or it would live for ever.
import type { StampOwner } from './input.js';
import { retryUnderWay } from './own-kinds.js';
import { type RenderedStep, saltedDigest, type Stamp } from './stamp.js';

/** When a mutable step's missing object expired, if it did and neither a new input nor a retry asks for another. */
export function expiredAt(
  owner: StampOwner,
  { before, salts }: RenderedStep,
  stamp: Stamp,
  hasPassed: (time: number) => boolean,
): string | undefined {
  const { digest, expiresAt } = before?.applied ?? {};
  if (!expiresAt || digest !== saltedDigest(stamp, salts) || retryUnderWay(owner) !== undefined) return undefined;
  return hasPassed(Date.parse(expiresAt)) ? expiresAt : undefined;
}
