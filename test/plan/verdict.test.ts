// When a wait for an object is over.
import { expect, test } from 'vitest';
import { conditionsFor } from '../../api/conditions.js';
import { dependenciesOf, inputDigest } from '../../plan/app-deployment/dependencies.js';
import * as reports from '../../plan/app-deployment/reports.js';
import { verdictOn } from '../../plan/verdict.js';

const apiVersion = 'controller.azure.github.com/v1alpha1';
const DELETED = { deletionTimestamp: '2026-01-01T00:00:00Z' };
const SUSPENDED = { annotations: { 'windlass.dev/suspend': 'true' } };
const held = (hold) => ({
  annotations: { 'windlass.dev/held': hold },
  ownerReferences: [{ apiVersion, kind: 'Operation' }],
});

const ready = reports.ready;
const running = (app) => reports.working(app, 'Running');
const retrying = (app) => ({ ...running(app), reason: 'TeardownFailed' });
const waiting = () => reports.waitingForDependencies('others');
const failed = (app) => reports.failed(app, { reason: 'ProvisionFailed', message: 'exit code 1' });

function app(name, report, metadata = {}, dependencies = []) {
  const object = { apiVersion, kind: 'AppDeployment', metadata: { name, generation: 1, ...metadata } };
  Object.assign(object, { spec: { provision: {}, dependencies } });
  const appliedInput = inputDigest(
    object,
    dependenciesOf(object, () => undefined),
  );
  const conditions = conditionsFor(object, report(object), '');
  return { ...object, status: { observedGeneration: 1, phase: report(object).phase, conditions, appliedInput } };
}

const resultOf = (object, goal, others = []) =>
  verdictOn(object, goal, (name) => others.find(({ metadata }) => metadata.name === name)).result;

test.for([
  ['is Ready', app('a', ready), 'succeeded', 'pending'],
  ['is Ready and suspended', app('a', ready, SUSPENDED), 'succeeded', 'pending'],
  ['was Ready before an edit', app('a', ready, { generation: 2 }), 'pending', 'pending'],
  ['is gone', undefined, 'failed', 'succeeded'],
  ['is running', app('a', running), 'pending', 'pending'],
  ['has stalled', app('a', failed), 'failed', 'pending'],
  ['is asked to retry', app('a', failed, { annotations: { 'windlass.dev/retry': '1' } }), 'pending', 'pending'],
  ['is suspended', app('a', reports.suspended, SUSPENDED), 'failed', 'pending'],
  ['has just been resumed', app('a', reports.suspended), 'pending', 'pending'],
  ['awaits its turn in an Operation', app('a', reports.suspended, held('order')), 'pending', 'pending'],
  ['belongs to a suspended Operation', app('a', reports.suspended, held('suspended')), 'failed', 'pending'],
  ['retries its teardown', app('a', retrying, DELETED), 'failed', 'pending'],
  ['has a stalled teardown', app('a', failed, DELETED), 'failed', 'failed'],
  ['has a suspended teardown', app('a', reports.suspended, { ...DELETED, ...SUSPENDED }), 'failed', 'failed'],
])('an object that %s', ([, object, untilReady, untilGone]) => {
  expect([resultOf(object, 'ready'), resultOf(object, 'gone')]).toEqual([untilReady, untilGone]);
});

test.for([
  ['is missing', [], 'pending'],
  ['is running', [app('b', running)], 'pending'],
  ['has stalled', [app('b', failed)], 'failed'],
  ['is suspended', [app('b', reports.suspended, SUSPENDED)], 'failed'],
  ['awaits its turn in an Operation', [app('b', reports.suspended, held('order'))], 'pending'],
  ['waits for one that has stalled', [app('b', waiting, {}, ['c']), app('c', failed)], 'failed'],
  ['is Ready, with one that has stalled before it', [app('b', ready, {}, ['c']), app('c', failed)], 'pending'],
  ['is on a cycle', [app('b', waiting, {}, ['c']), app('c', waiting, {}, ['b'])], 'pending'],
])('an object whose dependency %s', ([, others, result]) => {
  expect(resultOf(app('a', waiting, {}, ['b']), 'ready', others)).toBe(result);
});

test('a Ready object that has yet to run on new outputs of a dependency has not finished', () => {
  const [dependant, dependency] = [app('a', ready, {}, ['b']), app('b', ready)];
  expect(resultOf(dependant, 'ready', [dependency])).toBe('succeeded');
  dependency.status.outputs = { host: 'new' };
  expect(resultOf(dependant, 'ready', [dependency])).toBe('pending');
});
