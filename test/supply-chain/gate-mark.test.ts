import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextMark, withMark } from '../../plan/stamping/gate-mark.js';
import { observedDigest, read } from '../../plan/stamping/reading.js';
import { dueRun } from '../../plan/stamping/runs.js';
import { seeded } from '../properties/seed.js';
import { deliverable, step, template } from './fixtures.js';

const COMPLETION = { observedCompletion: { succeeded: { key: 'status.ok', value: 'true' } } };
const MATCH = { observedMatches: [{ input: 'spec.want', output: 'status.got' }] };
const gateWith = (rule: object) => template(rule, 'ClusterDeploymentTemplate');

/** A revision and its spec. `rule` is that of an edited template, and `meddle` changes the object after it is stamped. */
type Stamping = [string | number, object, { rule?: object; meddle?: (live) => void }?];

/** Stamps each revision in turn. The object then reports success, dated by `dating`. */
function verdict(firstRule: object, stamps: Stamping[], dating: (generation: number) => object) {
  let live;
  let rule = firstRule;
  for (const [revision, spec, { meddle, ...edit } = {}] of stamps) {
    rule = edit.rule ?? rule;
    const order = {
      template: gateWith(rule),
      deployment: { values: { revision } },
      salts: [],
      before: { applied: {} },
    };
    const stamp = { apiVersion: 'test/v1', kind: 'Check', metadata: {}, spec };
    const { uid = 'first', generation = 0 } = live?.metadata ?? {};
    const edits = Number(JSON.stringify(spec) !== JSON.stringify(live?.spec));
    live = withMark(stamp, nextMark(order, stamp, live));
    live.metadata = { ...live.metadata, uid, generation: generation + edits };
    meddle?.(live);
  }
  const status = { ok: true, got: live.spec.want, ...dating(live.metadata.generation) };
  const { shut } = read(gateWith(rule), { ...live, status });
  return shut
    ? /was not seen to change|no longer contains|without status.observedGeneration/.exec(shut.message)?.[0]
    : 'open';
}

const UNDATED = 'without status.observedGeneration';
const BLIND = 'was not seen to change';
const ELSEWHERE = 'no longer contains';
const dated = (observedGeneration) => ({ observedGeneration });
const undated = () => ({});
const onlyReady = (observedGeneration) => ({ conditions: [{ type: 'Ready', status: 'False', observedGeneration }] });
const unmark = { meddle: (live) => delete live.metadata.annotations };
const atGenerationOne = (uid: string) => ({ meddle: (live) => Object.assign(live.metadata, { uid, generation: 1 }) });
const edited = { rule: { ...COMPLETION, ytt: 'edited' } };

// prettier-ignore
test.for([
  ['the first revision', [['one', {}]], 'open'],
  ['a revision that changes nothing', [['one', {}], ['two', {}]], BLIND],
  ['a return from one that changed nothing', [['one', {}], ['two', {}], ['one', {}]], BLIND],
  ['a mended template', [['one', {}], ['two', {}], ['two', { at: 'two' }]], 'open'],
  ['an edit that has nothing to do with the revision', [['one', {}], ['two', {}], ['two', { history: 3 }, edited]], BLIND],
  ['the revision after a template is mended with a URL', [['one', {}], ['two', {}], ['two', { url: 'green' }, edited], ['three', { url: 'blue' }]], 'open'],
  ['an edit that puts the URL in place of the revision', [['one', { at: 'one' }], ['one', { url: 'blue' }, edited], ['two', { url: 'green' }]], 'open'],
  ['a rollback that reaches the spec first', [['a', { at: 'a' }], ['b', { at: 'b' }], ['b', { at: 'a' }]], ELSEWHERE],
  ['an edit while the spec is at another revision', [['a', { at: 'a' }], ['a', { at: 'b' }], ['a', { at: 'b', history: 3 }, edited]], BLIND],
  ['a spec that comes back to the revision', [['a', { at: 'a' }], ['a', { at: 'b' }], ['a', { at: 'a' }]], 'open'],
  ['revisions that end in the same file name', [['1.0/app.tgz', { file: 'app.tgz' }], ['2.0/app.tgz', { file: 'app.tgz' }]], BLIND],
  ['an input that reaches an earlier revision late', [['a', { at: 'a' }], ['b', { at: 'a' }], ['c', { at: 'a' }], ['c', { at: 'b' }]], ELSEWHERE],
  ['an input that catches up', [['a', { at: 'a' }], ['c', { at: 'a' }], ['c', { at: 'b' }], ['c', { at: 'c' }]], 'open'],
  ['a constant that looks like the revision', [['1', { pool: 'pool-2' }], ['2', { pool: 'pool-2' }], ['2', { pool: 'pool-2' }]], BLIND],
  ['such a constant after an edit', [['1', { pool: 'pool-2' }], ['1', { pool: 'pool-2', size: 'large' }], ['2', { pool: 'pool-2', size: 'large' }]], BLIND],
  ['an edit after such a constant', [['1', { pool: 'pool-2' }], ['2', { pool: 'pool-2' }], ['2', { pool: 'pool-2', size: 'large' }, edited]], BLIND],
  ['a template that is mended beside such a constant', [['1', { pool: 'pool-2' }], ['2', { pool: 'pool-2' }], ['2', { pool: 'pool-2', at: '2' }, edited]], 'open'],
  ['constants that look like both revisions', [['1', { pools: ['1', '2'] }], ['2', { pools: ['1', '2'] }]], BLIND],
  ['the same commit on another branch', [['main@sha1:6f3a90c', { at: '6f3a90c' }], ['next@sha1:6f3a90c', { at: '6f3a90c' }]], 'open'],
  ['a new URL', [['one', { url: 'blue' }], ['two', { url: 'green' }]], 'open'],
  ['a revision that reached the spec first', [['one', { at: 'one' }], ['one', { at: 'two' }], ['two', { at: 'two' }]], 'open'],
  ['a revision that reached the spec two ahead', [['a', { at: 'a' }], ['a', { at: 'c' }], ['b', { at: 'c' }], ['c', { at: 'c' }]], 'open'],
  ['the revision after one that was taken for a constant', [['a', { at: 'b' }], ['b', { at: 'b' }], ['b', { at: 'c' }], ['c', { at: 'c' }]], 'open'],
  ['a spec that looks like the revision, but came with another', [['c', { at: 'c' }], ['b', { at: 'a' }], ['a', { at: 'a' }]], BLIND],
  ['a revision that is only part of a word', [['1', { a: 'x:1.2', b: 2, c: 'v2' }], ['2', { a: 'x:1.2', b: 2, c: 'v2' }]], BLIND],
  ['a lost mark', [['one', {}], ['two', {}, unmark], ['two', {}]], BLIND],
  ['a lost mark, with the revision in the spec', [['one', { at: 'one' }, unmark], ['one', { at: 'one' }]], 'open'],
  ['a change that the server takes for none', [['one', { cpu: '1' }], ['two', { cpu: '1000m' }, atGenerationOne('first')]], BLIND],
  ['a restored object', [['one', { url: 'blue' }], ['two', { url: 'green' }, atGenerationOne('second')]], 'open'],
])('a gate by observedCompletion, at %s', ([, stamps, expected]) => {
  expect(verdict(COMPLETION, stamps, dated)).toBe(expected);
});

// prettier-ignore
test.for([
  ['the revision', ['one', 'one'], ['two', 'two'], undated, 'open'],
  ['an image with the revision', ['one', 'app:one'], ['two', 'app:two'], undated, 'open'],
  ['a tag with a v', ['41', 'app:v41'], ['42', 'app:v42'], undated, 'open'],
  ['an image with a revision that is a number', [41, 'app:41'], [42, 'app:42'], undated, 'open'],
  ['a word that only ends in the revision', ['41', 'dev41'], ['42', 'dev42'], undated, UNDATED],
  ['a longer version', ['1', 'v1.1'], ['2', 'v1.2'], undated, UNDATED],
  ['a constant that looks like the revision', ['14', 'postgres:15'], ['15', 'postgres:15'], undated, UNDATED],
  ["Flux's URL", ['main@sha1:6f3a', 'x/6f3a.tar.gz'], ['main@sha1:77b0', 'x/77b0.tar.gz'], undated, 'open'],
  ['a value that an earlier revision may have had', ['one', 'green'], ['two', 'blue'], undated, UNDATED],
  ['a constant', ['one', 'ok'], ['two', 'ok'], undated, UNDATED],
  ['a constant, with a generation', ['one', 'ok'], ['two', 'ok'], dated, 'open'],
  ['a constant, with the generation of something else', ['one', 'ok'], ['two', 'ok'], onlyReady, UNDATED],
])('a gate that compares %s', ([, first, second, dating, expected]) => {
  const stamps = [first, second].map(([revision, want]) => [revision, { revision, want }]);
  expect(verdict(MATCH, stamps, dating)).toBe(expected);
});

test('a gate whose spec reads another step opens only while both are at the same revision', () => {
  const revision = fc.constantFrom(...'abcd');
  fc.assert(
    fc.property(fc.array(fc.tuple(revision, revision), { minLength: 1, maxLength: 8 }), (moves) => {
      const stamps = [['a', 'a'], ...moves].map(([given, at]) => [given, { at }]);
      const [given, at] = moves.at(-1);
      if (verdict(COMPLETION, stamps, dated) === 'open') expect(at).toBe(given);
      expect(verdict(COMPLETION, [...stamps, ['last', { at: 'last' }]], dated)).toBe('open');
    }),
    seeded,
  );
});

const AVAILABLE = {
  observedCompletion: { succeeded: { key: 'status.conditions[?(@.type=="Available")].status', value: 'True' } },
};
const READY = { observedMatches: [{ input: 'spec.replicas', output: 'status.readyReplicas' }] };

test.for([
  ['Deployment', AVAILABLE, { replicas: 2 }, 'it has pods of an earlier spec (2 of 2)'],
  ['Deployment', AVAILABLE, { replicas: 3, updatedReplicas: 1 }, 'it has pods of an earlier spec (2 of 3)'],
  ['Deployment', READY, { replicas: 3, updatedReplicas: 1 }, 'it has pods of an earlier spec (2 of 3)'],
  ['Deployment', READY, { replicas: 2, updatedReplicas: 2 }, undefined],
  ['Deployment', {}, { replicas: 3, updatedReplicas: 1 }, undefined],
  ['StatefulSet', READY, { replicas: 2, updatedReplicas: 1 }, 'it has pods of an earlier spec (1 of 2)'],
  ['DaemonSet', AVAILABLE, { currentNumberScheduled: 2 }, 'it has pods of an earlier spec (2 of 2)'],
  ['DaemonSet', AVAILABLE, { currentNumberScheduled: 2, updatedNumberScheduled: 2 }, undefined],
])('old pods do not answer for a new revision: %s, %j, %j', ([kind, rule, counts, expected]) => {
  const conditions = [{ type: 'Available', status: 'True' }];
  const status = { observedGeneration: 2, readyReplicas: 2, conditions, ...counts };
  const object = { apiVersion: 'apps/v1', kind, metadata: { generation: 2 }, spec: { replicas: 2 }, status };
  expect(read(gateWith(rule), object).shut?.message).toBe(expected);
});

test('a rule that stops comparing the revision no longer vouches for the result', () => {
  const [one, two] = ['one', 'two'].map((revision) => [revision, { revision, want: 'small' }]);
  const byRevision = { observedMatches: [{ input: 'spec.revision', output: 'status.revision' }] };
  expect(verdict(byRevision, [one, two, [...two, { rule: MATCH }]], undated)).toBe(UNDATED);
  expect(verdict(byRevision, [one, two, [...two, { rule: MATCH }]], dated)).toBe('open');
});

test('a rule that begins to compare the revision opens a gate that was stalled', () => {
  const [one, two] = ['one', 'two'].map((revision) => [revision, { want: revision }]);
  const byConstant = { observedMatches: [{ input: 'kind', output: 'status.kind' }] };
  expect(verdict(byConstant, [one, two, [...two, { rule: MATCH }]], undated)).toBe('open');
});

test('a gate that stays shut for a new cause wakes its owner', () => {
  const [behind, unmatched] = [1, 2].map((observedGeneration) =>
    observedDigest(gateWith(MATCH), [
      { metadata: { generation: 2 }, spec: { want: 1 }, status: { observedGeneration } },
    ]),
  );
  expect(behind).not.toBe(unmatched);
});

test('the first run of a step that was mutable does not take the name of its old object', () => {
  const order = { step: step('gate'), template: gateWith({}), rendered: { metadata: { name: 'check' } }, salts: [] };
  const nameAfter = (before) => dueRun({ owner: deliverable() }, { ...order, before }, []).name;
  expect(nameAfter(undefined)).toBe('check');
  expect(nameAfter({ applied: {}, stampedRef: { name: 'check' } })).toMatch(/^check-\w{8}$/);
});
