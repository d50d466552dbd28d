import type { Blueprint } from '../../api/blueprint.js';
import { durationMs } from '../../api/duration.js';
import type { Requirement } from '../../api/requirement.js';

function earliest(...times: number[]): number | undefined {
  const known = times.filter((time) => !Number.isNaN(time));
  return known.length > 0 ? Math.min(...known) : undefined;
}

export function describeTime(time: number | undefined): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString().replace('.000Z', 'Z');
}

/**
 * When it expires, which counts from its own creation and not from that of a pool's member. A time past the Blueprint's
 * limit is refused, and the last one that was granted stays. A limit that is lowered shortens nothing that was granted.
 */
export function grantExpiry(
  { metadata, spec, status = {} }: Requirement,
  blueprint: Blueprint | undefined,
): { expiresAt?: string; defaultExpiresAt?: string; refusal?: string } {
  const after = (ttl?: string): number => (ttl ? Date.parse(metadata.creationTimestamp ?? '') + durationMs(ttl) : NaN);
  const at = (time = ''): number => Date.parse(time);
  const asked = earliest(after(spec.ttl), at(spec.expireAt), after(spec.template?.ttl), at(spec.template?.expireAt));
  const { limits, template } = blueprint?.spec ?? {};
  // A limit that is raised brings back nothing that has expired.
  const hasBegun = Boolean(status.operationUid) || status.phase === 'Expired';
  const defaultExpiresAt = hasBegun
    ? status.defaultExpiresAt
    : describeTime(earliest(after(template?.ttl), after(limits?.ttl)));
  const ceiling = after(limits?.ttl);
  if (asked === undefined || !(asked > ceiling) || asked <= at(status.expiresAt))
    return { expiresAt: describeTime(asked) ?? defaultExpiresAt, defaultExpiresAt };
  const field = asked === after(spec.ttl) ? `spec.ttl is ${spec.ttl}` : `spec.expireAt is ${spec.expireAt}`;
  const refusal = `${field}, and the Blueprint lets an environment live for at most ${limits?.ttl}, until ${describeTime(ceiling)}`;
  return { expiresAt: hasBegun ? status.expiresAt : describeTime(ceiling), defaultExpiresAt, refusal };
}
