// What holds up the last object of the chain a <- b <- c <- d.
import { expect, test } from 'vitest';
import { dependenciesOf, inputDigest } from '../../plan/app-deployment/dependencies.js';
import { nextMove } from '../../plan/app-deployment/next-move.js';
import { hintedUpstream, dueStateDigest } from '../../plan/app-deployment/upstream.js';

const NAMES = ['a', 'b', 'c', 'd'];

function chain(...changes) {
  const apps = {};
  const lookup = (name) => apps[name];
  const input = (app) => inputDigest(app, dependenciesOf(app, lookup));
  for (const [index, name] of NAMES.entries()) {
    const dependencies = NAMES.slice(0, index).slice(-1);
    const app = { metadata: { name, generation: 1 }, spec: { provision: { name }, dependencies } };
    const conditions = [{ type: 'Ready', status: 'True' }];
    apps[name] = { ...app, status: { observedGeneration: 1, conditions, dependencies, appliedInput: input(app) } };
  }
  for (const [name, change] of changes) change(apps[name], input);
  return { d: apps.d, lookup };
}

function edited(app) {
  app.spec.provision = { edited: true };
  Object.assign(app.status, { phase: 'Pending', conditions: [] });
}
function running(app, input) {
  edited(app);
  app.status.work = { step: 'provision', input: input(app), job: {} };
}
function inBackoff(app, input) {
  running(app, input);
  delete app.status.work.job;
}
function rolledBack(app, input) {
  edited(app);
  Object.assign(app.status, { phase: 'Failed', failure: { input: input(app) } });
}
function leftHalfway(app, input) {
  rolledBack(app, input);
  delete app.status.appliedInput;
}
function suspended(app) {
  edited(app);
  app.metadata.annotations = { 'windlass.dev/suspend': 'true' };
}
const newOutputs = (app) => (app.status.outputs = { new: true });
const deleted = (app) => (app.metadata.deletionTimestamp = 'now');

// prettier-ignore
test.for([
  ['nothing', {}, 'provision', 'provision'],
  ['a running', { a: running }, 'a', 'a'],
  ['b about to run on new outputs', { a: newOutputs }, 'b', 'b'],
  ['b waiting for a', { a: running, b: edited }, 'a', 'a'],
  ['a rolled back', { a: rolledBack }, 'provision', 'provision'],
  ['b rolled back to outputs that are no more', { a: newOutputs, b: rolledBack }, 'b (failed)', 'provision'],
  ['a left halfway', { a: leftHalfway }, 'a (failed)', 'provision'],
  ['b waiting for a failed a', { a: rolledBack, b: edited }, 'a (failed)', 'provision'],
  ['a running behind a suspended b', { a: running, b: suspended }, 'b (suspended), a', 'a'],
  ['a being deleted', { a: deleted }, 'provision', 'provision'],
])('with %s', ([, changes, firstAttempt, secondAttempt]) => {
  const outcome = (own) => {
    const { d, lookup } = chain(...Object.entries(changes), ['d', own]);
    const move = nextMove(d, lookup, []);
    return move.report?.message.replace('Waiting for ', '') ?? move.to;
  };
  expect([outcome(edited), outcome(inBackoff)]).toEqual([firstAttempt, secondAttempt]);
});

test("the watcher's hint counts only while it is fresh, and for the state that it was given for", () => {
  const { d, lookup } = chain(['d', edited]);
  const hint = { about: dueStateDigest(d, lookup), answer: { busy: [], stuck: [] }, at: 0 };
  const usedAt = (now) => hintedUpstream(hint, dueStateDigest(d, lookup), now);
  expect([usedAt(1000), usedAt(31_000)]).toEqual([hint.answer, undefined]);
  newOutputs(lookup('c'));
  expect(usedAt(1000)).toBeUndefined();
});
