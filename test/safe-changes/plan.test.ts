// The decisions behind safe changes that need no cluster.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextCheckAt } from '../../plan/app-deployment/drift.js';
import { findingsOf } from '../../plan/app-deployment/approval.js';
import { hintedWait } from '../../plan/app-deployment/upstream.js';
import { differences } from '../../plan/differences.js';
import { recordChange, recordOutcome } from '../../plan/history.js';
import { findFault } from '../../plan/operation/applications.js';

const pod = (message) => ({
  metadata: {},
  spec: { containers: [{ name: 'main' }] },
  status: { containerStatuses: [{ name: 'main', state: { terminated: { exitCode: 0, message } } }] },
});

test('a plan has changes unless it says that it has none', () => {
  expect([undefined, '{}', '{"changes": false}'].map((message) => findingsOf(pod(message)).changes)).toEqual([
    true,
    true,
    false,
  ]);
  expect(() => findingsOf(pod('{"changes": "false"}'))).toThrow('"changes"');
});

test('checks are one interval apart, and those of objects that were made together are spread over it', () => {
  const hour = 3_600_000;
  const next = (uid, since) =>
    nextCheckAt({
      metadata: { uid },
      spec: { drift: { every: '1h' } },
      status: { drift: { since: new Date(since).toISOString() } },
    });
  const start = Date.UTC(2030, 0, 1);
  const times = Array.from({ length: 600 }, (_, index) => next(`uid-${index}`, start));
  expect(times.filter((time) => time <= start || time > start + hour)).toEqual([]);
  expect(new Set(times.map((time) => Math.floor((time - start) / 120_000))).size).toBe(30);
  expect(next('uid-0', times[0] + 9000)).toBe(times[0] + hour);
});

test('two specs have differences exactly if they differ', () => {
  const specs = fc.tuple(fc.jsonValue({ maxDepth: 3 }), fc.jsonValue({ maxDepth: 3 }));
  const agrees = ([a, b]) =>
    differences(a, structuredClone(a)).length === 0 && differences({ a, x: 1 }, { a: b, x: 2 }).length > 0;
  fc.assert(fc.property(specs, agrees), { seed: 1 });
  const [db, api] = [{ name: 'db', timeout: '1h' }, { name: 'api' }];
  const paths = (...applications) => differences({ applications: [db, api] }, { applications }).map(({ path }) => path);
  expect(paths({ ...db, timeout: '2h' })).toEqual(['applications[api]', 'applications[db].timeout']);
  expect(paths(api, db)).toEqual(['applications']);
});

test('a change is superseded by the next, fails until a retry, and stays a success', () => {
  const object = { metadata: { generation: 1 }, spec: {} };
  const outcomes = () => object.status.history.map(({ outcome }) => outcome);
  for (const revision of ['a', 'b', 'b']) recordChange(object, { revision });
  recordOutcome(object, { state: 'stalled', message: 'No room' });
  expect(outcomes()).toEqual(['Superseded', 'Failed']);
  for (const state of ['reconciling', 'ready', 'stalled']) recordOutcome(object, { state, message: '' });
  expect(outcomes()).toEqual(['Superseded', 'Succeeded']);
});

test('two applications cannot claim one previous name', () => {
  const applications = ['a', 'b'].map((name) => ({ name, previousNames: ['db'] }));
  expect(findFault({ spec: { applications } }).message).toBe(
    'spec.applications[1].previousNames: "db" is still in use',
  );
});

test('an old hint lets a member wait without listing its group, and never gives it a turn', () => {
  const slot = { id: 'a', group: 'db', jobs: 0 };
  const turnOf = (isTurn: boolean, status = {}, about = 'same') =>
    hintedWait(
      { spec: { concurrency: { group: 'db' } }, status },
      { about, at: 0, answer: { queue: { isTurn } } },
      'same',
    )?.isTurn;
  expect([turnOf(false, { slot }), turnOf(true)]).toEqual([false, false]);
  expect([turnOf(true, { slot }), turnOf(false, {}, 'other')]).toEqual([undefined, undefined]);
});
