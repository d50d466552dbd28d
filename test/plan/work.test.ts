import { expect, test } from 'vitest';
import { isReady, isStalled } from '../../api/conditions.js';
import { acceptRetry } from '../../plan/work.js';

test.for([
  ['Ready', isReady],
  ['Stalled', isStalled],
])('once a retry is accepted, an old %s does not pass for its result', ([type, holds]) => {
  const status = { observedGeneration: 1, conditions: [{ type, status: 'True' }] };
  const object = { metadata: { generation: 1, annotations: {} }, status };
  expect(holds(object)).toBe(true);
  object.metadata.annotations['windlass.dev/retry'] = '1';
  acceptRetry(object, status);
  expect(holds(object)).toBe(false);
});
