import type { Cache } from '../../api/cache.js';
import { operations } from '../../api/operation.js';
import { type Outliner, pointerTo, type State } from '../outline.js';

const STATES: Record<string, State> = { Reconciled: 'ready', Failed: 'failed' };

export const cacheOutliner: Outliner<Cache> = {
  steps: ({ metadata: { namespace }, status }) =>
    (status?.members ?? []).map(({ name, phase }) => ({
      name,
      phase,
      state: STATES[phase] ?? 'working',
      after: [],
      objects: [pointerTo(operations, { namespace, name })],
    })),
};
