import { expect, test } from 'vitest';
import { handOnReads, takeReads } from '../../controllers/fenced-read.js';
import { withLookup } from '../../controllers/stamping/lookup.js';

test.for([
  ['only its status has changed', { resourceVersion: '8' }, 'old'],
  ['its spec was edited', { generation: 2 }, 'new'],
  ['it was labelled', { labels: { kind: 'web' } }, 'new'],
  ['it was annotated', { annotations: { 'windlass.dev/retry': '1' } }, 'new'],
])("the template of an owner's upkeep, when since its look %s", async ([, change, expected]) => {
  const metadata = { uid: 'one', generation: 1, resourceVersion: '7' };
  const templateOf = (reads, stored: string, edit = {}) =>
    withLookup({ kube: { get: async () => stored }, reads, object: { metadata: { ...metadata, ...edit } } }, (lookup) =>
      lookup.template({ kind: 'ClusterTemplate', name: 'web' }),
    );
  const reads = new Map();
  await templateOf(reads, 'old');
  const due = { ticket: { reads: handOnReads(reads) } };
  expect(await templateOf(takeReads(due), 'new', change)).toBe(expected);
  // A second try at the upkeep reads for itself.
  expect(await templateOf(takeReads(due), 'new', change)).toBe('new');
});
