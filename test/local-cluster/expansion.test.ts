import { expect, test } from 'vitest';
import { expand } from '../../local-cluster/node/environment.js';

const variables = new Map(Object.entries({ A: 'a', REF: '$(A)', EMPTY: '' }));

test.for([
  ['$(A)-$(A)', 'a-a'],
  ['$(REF)', '$(A)'],
  ['x$(EMPTY)y', 'xy'],
  ['$(MISSING)', '$(MISSING)'],
  ['$$(A)', '$(A)'],
  ['$$$(A)', '$a'],
  ['$$$$(A)', '$$(A)'],
  ['echo $$ $A ${A} $', 'echo $ $A ${A} $'],
  ['$(A', '$(A'],
  ['$(A $$', '$(A $'],
  ['$(x$(A))', '$(x$(A))'],
  ['$(echo $$)', '$(echo $$)'],
  ['$()', '$()'],
] as const)('%s expands to %s', ([text, expanded]) => {
  expect(expand(text, variables)).toBe(expanded);
});
