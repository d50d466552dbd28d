import type { Blueprint } from '../../api/blueprint.js';
import { caches } from '../../api/cache.js';
import { type Outliner, pointerTo, type StepSummary } from '../outline.js';
import { poolName } from './predicate.js';

function steps({ metadata: { namespace, name }, status }: Blueprint): StepSummary[] {
  const { revisions = [], latestRevision, rollout, pool } = status ?? {};
  const inUse = revisions.filter(({ number, environments }) => environments > 0 || number === latestRevision);
  const ofRevisions = inUse.map(({ number, environments }): StepSummary => {
    const isHalted = rollout?.state === 'Halted' && rollout.revision === number;
    const message = `${environments} environment${environments === 1 ? '' : 's'}`;
    const phase = isHalted ? 'Halted' : number === latestRevision ? 'Latest' : 'Earlier';
    return { name: `revision-${number}`, state: isHalted ? 'failed' : 'ready', phase, message, after: [], objects: [] };
  });
  const objects = [pointerTo(caches, { namespace, name: poolName(name) })];
  const isFull = /^(\d+)\/\1$/.test(pool ?? '');
  const ofPool: StepSummary = {
    name: 'pool',
    state: isFull ? 'ready' : 'working',
    phase: `${pool} available`,
    after: [],
    objects,
  };
  return pool ? [...ofRevisions, ofPool] : ofRevisions;
}

export const blueprintOutliner: Outliner<Blueprint> = { steps };
