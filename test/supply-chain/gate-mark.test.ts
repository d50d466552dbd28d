import { expect, test } from 'vitest';
import { nextMark, withMark } from '../../plan/stamping/gate-mark.js';
import { observedDigest, read } from '../../plan/stamping/reading.js';
import { dueRun } from '../../plan/stamping/runs.js';
import { deliverable, step, template } from './fixtures.js';

const COMPLETION = { observedCompletion: { succeeded: { key: 'status.ok', value: 'true' } } };
const MATCH = { observedMatches: [{ input: 'spec.want', output: 'status.got' }] };
const gateWith = (rule: object) => template(rule, 'ClusterDeploymentTemplate');

/** Stamps each revision with its spec in turn. The object then reports success, dated by `dating`. */
function verdict(rule: object, stamps: [string, object, ((live) => void)?][], dating: (generation: number) => object) {
  let live;
  for (const [revision, spec, meddle] of stamps) {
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
  return shut ? /unchanged|without status.observedGeneration/.exec(shut.message)?.[0] : 'open';
}

const UNDATED = 'without status.observedGeneration';
const dated = (observedGeneration) => ({ observedGeneration });
const undated = () => ({});
const onlyReady = (observedGeneration) => ({ conditions: [{ type: 'Ready', status: 'False', observedGeneration }] });
const unmark = (live) => delete live.metadata.annotations;
const atGenerationOne = (uid: string) => (live) => Object.assign(live.metadata, { uid, generation: 1 });

// prettier-ignore
test.for([
  ['the first revision', [['one', {}]], 'open'],
  ['a revision that changes nothing', [['one', {}], ['two', {}]], 'unchanged'],
  ['a return from one that changed nothing', [['one', {}], ['two', {}], ['one', {}]], 'unchanged'],
  ['a mended template', [['one', {}], ['two', {}], ['two', { at: 'two' }]], 'open'],
  ['a new URL', [['one', { url: 'blue' }], ['two', { url: 'green' }]], 'open'],
  ['a revision that reached the spec first', [['one', { at: 'one' }], ['one', { at: 'two' }], ['two', { at: 'two' }]], 'open'],
  ['a revision that is only part of a word', [['1', { a: 'x:1.2', b: 2, c: 'v2' }], ['2', { a: 'x:1.2', b: 2, c: 'v2' }]], 'unchanged'],
  ['a lost mark', [['one', {}], ['two', {}, unmark], ['two', {}]], 'unchanged'],
  ['a lost mark, with the revision in the spec', [['one', { at: 'one' }, unmark], ['one', { at: 'one' }]], 'open'],
  ['a change that the server takes for none', [['one', { cpu: '1' }], ['two', { cpu: '1000m' }, atGenerationOne('first')]], 'unchanged'],
  ['a restored object', [['one', { url: 'blue' }], ['two', { url: 'green' }, atGenerationOne('second')]], 'open'],
])('a gate by observedCompletion, at %s', ([, stamps, expected]) => {
  expect(verdict(COMPLETION, stamps, dated)).toBe(expected);
});

// prettier-ignore
test.for([
  ['the revision', ['one', 'one'], ['two', 'two'], undated, 'open'],
  ['an image with the revision', ['one', 'app:one'], ['two', 'app:two'], undated, 'open'],
  ["Flux's URL", ['main@sha1:6f3a', 'x/6f3a.tar.gz'], ['main@sha1:77b0', 'x/77b0.tar.gz'], undated, 'open'],
  ['a value that an earlier revision may have had', ['one', 'green'], ['two', 'blue'], undated, UNDATED],
  ['a constant', ['one', 'ok'], ['two', 'ok'], undated, UNDATED],
  ['a constant, with a generation', ['one', 'ok'], ['two', 'ok'], dated, 'open'],
  ['a constant, with the generation of something else', ['one', 'ok'], ['two', 'ok'], onlyReady, UNDATED],
])('a gate that compares %s', ([, first, second, dating, expected]) => {
  const stamps = [first, second].map(([revision, want]) => [revision, { revision, want }]);
  expect(verdict(MATCH, stamps, dating)).toBe(expected);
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
