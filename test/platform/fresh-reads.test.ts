import { expect, test } from 'vitest';
import { withFreshReads } from '../../platform/kube/fresh-reads.js';

test('fetches each key once, also one that is absent, and discards what was thrown after a miss', async () => {
  const stored = { a: ['b', 'absent'], b: ['absent'] };
  const fetched = [];
  const answer = await withFreshReads((read) => {
    const get = (key) => read(key, async () => (fetched.push(key), stored[key]));
    return get('a').map(get);
  });
  expect(answer).toEqual([['absent'], undefined]);
  expect(fetched).toEqual(['a', 'b', 'absent']);
});

test('rejects with the error of a fetch, or of a question that missed nothing', async () => {
  await expect(withFreshReads((read) => read('a', () => Promise.reject(new Error('away'))))).rejects.toThrow('away');
  await expect(withFreshReads(() => JSON.parse(''))).rejects.toThrow(SyntaxError);
});
