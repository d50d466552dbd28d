import { durationMs } from '../../api/duration.js';
import type { Operation } from '../../api/operation.js';

/** In epoch milliseconds. It follows from the object alone, so no restart can move it. */
export function expiryOf({ metadata, spec: { expireAt, ttl } }: Operation): number | undefined {
  const times = [
    Date.parse(expireAt ?? ''),
    ttl ? Date.parse(metadata.creationTimestamp ?? '') + durationMs(ttl) : NaN,
  ];
  const known = times.filter((time) => !Number.isNaN(time));
  return known.length > 0 ? Math.min(...known) : undefined;
}

export function describeExpiry(operation: Operation): string | undefined {
  const time = expiryOf(operation);
  return time === undefined ? undefined : new Date(time).toISOString().replace('.000Z', 'Z');
}
