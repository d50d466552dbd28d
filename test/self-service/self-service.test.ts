import { describe } from 'vitest';
import { ordering } from './ordering.js';
import { pools } from './pools.js';
import { revisions } from './revisions.js';

// The groups run side by side, on the cluster of support/feature.js.
describe('self-service', () => {
  for (const group of [revisions, pools, ordering]) group();
});
