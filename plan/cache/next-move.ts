// Which members a pool has to lose and to gain.
import type { Cache, CacheStatus } from '../../api/cache.js';
import { findCondition, isStalled, leadingCondition } from '../../api/conditions.js';
import { digest } from '../../api/digest.js';
import { durationMs } from '../../api/duration.js';
import type { Operation } from '../../api/operation.js';
import { isDeleted } from '../../api/requests.js';
import { excerpt } from '../../api/text.js';
import { isClaimable, isCurrent, memberSpec } from './members.js';

export interface Facts {
  members: Operation[];
  /** A digest of the versions of the Secrets and ConfigMaps that the template uses. */
  madeWith: string;
  hasPassed(time: number): boolean;
}

export interface Survey {
  available: Operation[];
  /** To be torn down: failed, outdated, too old or too many. */
  unwanted: Operation[];
  /** How many to create now. */
  missing: number;
  backoff: CacheStatus['backoff'];
  isExpired: boolean;
}

const FIRST_BACKOFF_MS = 10_000;
const LONGEST_BACKOFF_MS = 3_600_000;

const createdAt = ({ metadata }: Operation): number => Date.parse(metadata.creationTimestamp ?? '');

export function survey(cache: Cache, facts: Facts, now: number): Survey {
  const { operationTemplate: template, size, maxAge = '24h', readyWithin = '2h', expireTime } = cache.spec;
  const since = Date.parse(cache.status?.since ?? '') || 0;
  const isOlder = (from: number, age: string): boolean => facts.hasPassed(Math.max(from, since) + durationMs(age));
  const live = facts.members
    .filter((member) => !isDeleted(member))
    .sort((a, b) => createdAt(a) - createdAt(b) || a.metadata.name.localeCompare(b.metadata.name));
  const current = live.filter((member) => isCurrent(member, template, facts.madeWith));
  const ready = current.filter((member) => isClaimable(member, template, facts.madeWith));
  const unready = current.filter((member) => !ready.includes(member));
  const unreadySince = (member: Operation): number =>
    Date.parse(findCondition(member, 'Ready')?.lastTransitionTime ?? '') || createdAt(member);
  const failed = unready.filter((member) => isStalled(member) || isOlder(unreadySince(member), readyWithin));
  const coming = unready.filter((member) => !failed.includes(member));
  // Old ones are replaced one at a time, so that the pool is never empty for their sake.
  const aged = ready.length >= size ? ready.slice(0, 1).filter((member) => isOlder(createdAt(member), maxAge)) : [];
  const kept = [...ready.filter((member) => !aged.includes(member)), ...coming].slice(0, size);

  const backoff = nextBackoff(cache, facts, { failed, ready }, now);
  // Members whose teardown hangs still cost money, so there is a limit to their replacements.
  const room = Math.min(size - kept.length, 2 * size - facts.members.length);
  const mayProbe = backoff && coming.length === 0 && facts.hasPassed(Date.parse(backoff.until));
  return {
    available: kept.filter((member) => ready.includes(member)),
    unwanted: live.filter((member) => !kept.includes(member)),
    missing: Math.max(0, backoff ? Math.min(room, Number(mayProbe)) : room),
    backoff,
    isExpired: expireTime !== undefined && facts.hasPassed(Date.parse(expireTime)),
  };
}

/** After a failure, one member at a time is tried, ever less often, until one is Ready. */
function nextBackoff(
  { spec, status }: Cache,
  { madeWith }: Facts,
  members: Record<'failed' | 'ready', Operation[]>,
  now: number,
): CacheStatus['backoff'] {
  const terms = digest([memberSpec(spec.operationTemplate), madeWith, status?.handledRetry]);
  const last = status?.backoff?.terms === terms ? status.backoff : undefined;
  const isLater = (member: Operation): boolean => !last || createdAt(member) > Date.parse(last.at);
  const failed = members.failed.find(isLater);
  if (!failed) return members.ready.some(isLater) ? undefined : last;
  const failures = (last?.failures ?? 0) + 1;
  const until = now + Math.min(FIRST_BACKOFF_MS * 2 ** (failures - 1), LONGEST_BACKOFF_MS);
  const said = leadingCondition(failed)?.message ?? '';
  const message = excerpt(
    `${failed.metadata.name} ${isStalled(failed) ? 'failed' : 'was not Ready in time'}: ${said}`,
    2000,
  );
  return { failures, at: new Date(now).toISOString(), until: new Date(until).toISOString(), message, terms };
}
