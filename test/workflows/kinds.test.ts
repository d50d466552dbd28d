import { expect, test } from 'vitest';
import { ALL_KINDS } from '../../api/kinds.js';
import * as workflows from '../../workflows/index.js';

test('every workflow type that a kind names is exported', () => {
  const named = ALL_KINDS.flatMap((kind) => Object.values(kind.workflows));
  expect(Object.keys(workflows)).toEqual(expect.arrayContaining(named));
});
