import type { Cache } from '../../api/cache.js';
import type { Operation } from '../../api/operation.js';
import type { ObjectReader } from '../object-reader.js';
import { findFault } from '../operation/applications.js';
import type { Planned } from '../preview.js';
import { UNCLAIMED } from './members.js';
import { survey } from './next-move.js';
import { byPool } from './predicate.js';

export function templateFault({ spec }: Cache): string | undefined {
  return findFault({ spec: spec.operationTemplate } as Operation)?.message.replace('spec.', 'spec.operationTemplate.');
}

export function previewCache(object: Cache, reader: ObjectReader): Planned[] {
  const { namespace, name } = object.metadata;
  const fault = templateFault(object);
  if (fault) return [{ object, action: 'stall', what: '-', why: fault }];
  const members = reader.indexed({ ...UNCLAIMED, namespace }, byPool, `${namespace}/${name}`);
  const facts = {
    members,
    madeWith: object.status?.madeWith ?? '',
    hasPassed: (time: number) => reader.hasPassed(time),
  };
  const { unwanted, missing } = survey(object, facts, Date.now());
  const removals = unwanted.map(({ metadata }): Planned => ({
    object,
    action: 'remove',
    order: 1,
    what: metadata.name,
    why: 'the pool has no use for it',
    destructive: true,
  }));
  if (missing > 0)
    return [...removals, { object, action: 'run', order: 1, what: 'members', why: `it lacks ${missing}` }];
  return removals.length > 0
    ? removals
    : [{ object, action: 'reuse', what: 'members', why: 'they are as the template says' }];
}
