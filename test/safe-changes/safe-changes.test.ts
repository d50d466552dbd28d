import { describe } from 'vitest';
import { approval } from './approval.js';
import { concurrency } from './concurrency.js';
import { deletionPolicies } from './deletion-policies.js';
import { driftAndReruns } from './drift.js';
import { history } from './history.js';
import { renames } from './renames.js';

// The groups run side by side, on the cluster of support/feature.js.
describe('safe changes', () => {
  for (const group of [driftAndReruns, approval, concurrency, renames, deletionPolicies, history]) group();
});
