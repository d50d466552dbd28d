import { type Cache, caches } from '../../api/cache.js';
import { digest } from '../../api/digest.js';
import type { Operation } from '../../api/operation.js';
import { dueByBasis } from '../basis.js';
import { type Predicate, requestsOf, type SecretAddress } from '../due.js';
import { inputsOf, poolOf, UNCLAIMED } from './members.js';
import { type Facts, type Survey, survey } from './next-move.js';

export function basisOf(
  cache: Cache,
  { members, madeWith }: Facts,
  { available, unwanted, missing, isExpired }: Survey,
): string {
  const names = (some: Operation[]): string[] => some.map(({ metadata }) => metadata.name).sort();
  const phases = members.map(({ metadata, status }) => `${metadata.name} ${status?.phase}`).sort();
  return digest([requestsOf(cache), madeWith, phases, names(available), names(unwanted), missing, isExpired]);
}

export function byPool(member: Operation): string[] {
  return [`${member.metadata.namespace}/${poolOf(member)}`];
}

function secrets({ metadata, spec }: Cache): SecretAddress[] {
  return inputsOf(spec.operationTemplate, metadata.namespace);
}

export const cachePredicate: Predicate<Cache> = {
  secrets,
  due(cache, related) {
    const { reader } = related;
    const versions = secrets(cache).map((input) => related.versionOf(input));
    const facts = {
      members: reader.indexed(UNCLAIMED, byPool, `${cache.metadata.namespace}/${cache.metadata.name}`),
      // Until the watcher has asked for them, they are taken to be as the workflow found them.
      madeWith: versions.includes(undefined) ? (cache.status?.madeWith ?? '') : digest(versions),
      hasPassed: (time: number) => reader.hasPassed(time),
    };
    // The time matters only to a backoff that has yet to be recorded, and then the object is due anyway.
    return dueByBasis(caches, cache, basisOf(cache, facts, survey(cache, facts, 0)));
  },
};
