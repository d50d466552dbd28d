// The rules that every kind's steps share, and the rows that follow from a status.
import { expect, test } from 'vitest';
import { appDeployments } from '../../api/app-deployment.js';
import { STEPS as APP } from '../../api/steps/app.js';
import { STEPS } from '../../api/steps/app-deployment.js';
import { STEPS as PROVIDER } from '../../api/steps/provider.js';
import { Journal } from '../../controllers/journal.js';
import { attemptRows } from '../../plan/rows.js';
import { chooseUndo } from '../../plan/undo.js';
import { attemptLimit, failAttempt } from '../../plan/work.js';

const policy = { retry: { attempts: 3, initialBackoff: '10s', maxBackoff: '15s' }, onFailure: 'Compensate' };
const object = (status, spec = {}) => ({ metadata: { generation: 1 }, spec: { ...policy, ...spec }, status });

test.for([
  ['a first one is removed', STEPS.provision, {}, {}, false, 'compensate'],
  ['an update goes back', STEPS.provision, {}, {}, true, 'rollback'],
  ['a restored one goes back', APP.update, { inherited: true }, {}, true, 'rollback'],
  ['a restored one is never removed', APP.create, { inherited: true }, {}, false, /restored or taken over$/],
  ['Keep leaves an update', PROVIDER.rollout, {}, { onFailure: 'Keep' }, true, /onFailure is Keep$/],
  ['init stays', PROVIDER.init, {}, {}, false, /init has no undo$/],
])('undo: %s', ([, step, status, spec, hasGoodVersion, expected]) => {
  const undo = chooseUndo(object(status, spec), step, hasGoodVersion);
  expect(undo.step ?? undo.because).toMatch(expected);
});

test('the backoff doubles up to its limit, and only a step with an undo is given up', () => {
  const pauses = (step) => {
    const work = { failures: 0 };
    const terms = { policy, limit: attemptLimit(step, policy), generation: 1, now: 0 };
    return [1, 2, 3].map(() => failAttempt(work, 'it broke', terms) && Date.parse(work.backoff.until));
  };
  expect(pauses(STEPS.provision)).toEqual([10_000, 15_000, false]);
  expect(pauses(STEPS.compensate)).toEqual([10_000, 15_000, 15_000]);
});

/** What an activity tells its workflow after it has read the first status and saved the others. */
function told(open, ...statuses) {
  const journal = new Journal(open);
  for (const one of statuses.map((status) => object(status))) journal.observe(one, attemptRows(appDeployments, one));
  return journal.news.rows.map(({ title, outcome }) => [title, outcome?.result, outcome?.message].filter(Boolean));
}

const running = { work: { step: 'provision', id: 'id', failures: 1, job: { name: 'job-2' } } };
const ended = (id) => ({ lastAttempt: { id, step: 'provision', result: 'failed', message: `${id} broke` } });
const [open] = attemptRows(appDeployments, object(running));

test('a new run opens the row of a running Job, and leaves out what had already ended', () => {
  expect(told([], { ...running, ...ended('job-1') })).toEqual([['Provision, attempt 2 of 3']]);
});

test('a result that was saved just before a crash still ends its row', () => {
  expect(told([open], ended('job-2'))).toEqual([['Provision, attempt 2 of 3', 'failed', 'job-2 broke']]);
});

test('a row that status ceases to mention is never a success', () => {
  expect(told([open], running, {})[0][1]).toBe('stopped');
  expect(told([open], running, { failure: { message: 'too late' } })[0].slice(1)).toEqual(['failed', 'too late']);
});
