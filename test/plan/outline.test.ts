// What `windlass status` and the console show of an object and of its steps.
import { expect, test } from 'vitest';
import { conditionsFor } from '../../api/conditions.js';
import { DEFINITIONS } from '../../api/kinds.js';
import * as jobs from '../../plan/app-deployment/reports.js';
import { recordSetback } from '../../plan/app/attempts.js';
import * as apps from '../../plan/app/reports.js';
import { stepsOf, summaryOf } from '../../plan/kinds.js';
import { overviewOf } from '../../plan/operation/overview.js';
import * as operations from '../../plan/operation/reports.js';
import * as providers from '../../plan/provider/reports.js';
import * as systems from '../../plan/system/reports.js';
import { goalOf, verdictOn } from '../../plan/verdict.js';

const DELETED = { deletionTimestamp: '2026-01-01T00:00:00Z' };
const SUSPENDED = { annotations: { 'windlass.dev/suspend': 'true' } };
const IGNORED = { annotations: { 'openmcp.cloud/operation': 'ignore' } };
const retry = { attempts: 3, initialBackoff: '1s', maxBackoff: '1s' };
const SPECS = {
  AppDeployment: { provision: {} },
  Operation: { applications: ['db', 'api', 'web'].map((name) => ({ name })) },
  ServiceProvider: { image: 'new', retry },
  System: {},
  App: { retry, provisioner: { services: [{ db: {} }, { cache: {} }] } },
};

/** An object whose status has this report. */
function reported(kind, report, status = {}, metadata = {}) {
  const { apiVersion } = DEFINITIONS.find((known) => known.kind === kind);
  const object = { apiVersion, kind, metadata: { name: 'a', generation: 1, ...metadata }, spec: SPECS[kind], status };
  const said = report(object);
  const conditions = conditionsFor(object, said, '');
  return { ...object, status: { ...status, observedGeneration: 1, phase: said.phase, conditions } };
}

const job = (...rest) => reported('AppDeployment', ...rest);
const operation = (...rest) => reported('Operation', ...rest);
const provider = (...rest) => reported('ServiceProvider', ...rest);
const system = (...rest) => reported('System', ...rest);
const app = (...rest) => reported('App', ...rest);

const at = (step, failures = 0, more = {}) => ({ work: { step, id: 'now', failures, ...more } });
const working = (reports, reason?) => (object) => reports.working(object, 'At work', reason);
const failed = (reports) => (object) => reports.failed(object, object.status.failure);
const failure = (step, reason, more = {}) => ({ failure: { step, reason, message: 'It broke', ...more } });
const stalled = (report) => (object) => ({ ...report(object), state: 'stalled' });
const degraded = () => ({ phase: 'Degraded', state: 'idle', reason: 'ComponentsUnavailable', message: '' });
const shown = ({ state, phase }) => `${state} ${phase}`;

test.for([
  ['a provision under way', job(working(jobs), at('provision')), 'working Deploying', 'pending'],
  ['a backoff', job(working(jobs, 'AttemptFailed'), at('provision', 1)), 'working Retrying', 'pending'],
  ['a pod that cannot start', job(working(jobs, 'PodBlocked'), at('provision')), 'waiting Blocked', 'pending'],
  ['a rollback', job(working(jobs), at('rollback')), 'working RollingBack', 'pending'],
  ['an undo of an install', app(working(apps), at('compensate')), 'working Undoing', 'pending'],
  ['an undo of an install that fails', app(apps.backingOff, at('compensate', 1)), 'failed UndoFailed', 'pending'],
  ['a teardown', job(working(jobs), at('teardown'), DELETED), 'working Deleting', 'pending'],
  [
    'a teardown between attempts',
    job(working(jobs, 'AttemptFailed'), at('teardown', 1), DELETED),
    'failed TeardownFailed',
    'pending',
  ],
  [
    'a teardown at its next attempt',
    job(working(jobs), at('teardown', 1), DELETED),
    'failed TeardownFailed',
    'pending',
  ],
  [
    'a teardown that was corrected after it failed',
    job(working(jobs), at('teardown', 1, { failedGeneration: 0 }), DELETED),
    'working Deleting',
    'pending',
  ],
  [
    'a deleted object whose provision is ending',
    job(working(jobs, 'Stopping'), at('provision', 1), DELETED),
    'working Deleting',
    'pending',
  ],
  [
    'an expiry that fails',
    operation(working(operations, 'TeardownFailed'), at('expire')),
    'failed TeardownFailed',
    'pending',
  ],
  ['a removal that has stalled', app(apps.backingOff, at('remove', 3), DELETED), 'failed TeardownFailed', 'failed'],
  [
    'a removal that a link holds',
    app((one) => apps.stillLinked(one, []), {}, DELETED),
    'failed DeletionStuck',
    'failed',
  ],
  ['a failed provider', provider(failed(providers), failure('init', 'InitFailed')), 'failed Failed', 'failed'],
  ['a provider without pods', provider((one) => providers.serving(one, undefined)), 'failed Degraded', 'pending'],
  ['an ignored provider', provider(working(providers), at('rollout'), IGNORED), 'idle Ignored', 'failed'],
  ['a suspended provider', provider(providers.suspended, {}, SUSPENDED), 'idle Suspended', 'failed'],
  ['a suspended Operation', operation(operations.suspended, {}, SUSPENDED), 'idle Suspended', 'failed'],
  ['a name that is taken', operation(stalled(working(operations, 'ObjectConflict'))), 'failed Failed', 'failed'],
  ["a System's Secret that is taken", system(working(systems, 'ObjectConflict')), 'failed Blocked', 'pending'],
  ['a release without pods', system(degraded), 'failed Degraded', 'failed'],
  ['a release of no version', system(working(systems, 'WaitingForVersion')), 'waiting Waiting', 'pending'],
])('%s is shown as what it is', ([, object, words, result]) => {
  expect(shown(summaryOf(object))).toBe(words);
  expect(verdictOn(object, goalOf(object), () => undefined).result).toBe(result);
});

const inEffect = { appliedInput: 'old', owesTeardown: true };
const serving = { initInput: 'done', serving: { image: 'old' } };
const pins = (...services) => services.map((service) => ({ service, created: true, finished: 'then' }));
const entries = (...all) => ({ applications: ['db', 'api', 'web'].map((name, index) => ({ name, ...all[index] })) });
const READY = { phase: 'Ready' };

test.for([
  [
    'a provision that was rolled back',
    job(failed(jobs), { ...inEffect, ...failure('provision', 'ProvisionFailed') }),
    ['failed Failed'],
  ],
  [
    'a provision that was undone, and then succeeded',
    job(jobs.ready, { ...inEffect, jobCounts: { provision: 2, teardown: 1 } }),
    ['ready Done'],
  ],
  [
    'a cancelled teardown',
    job(failed(jobs), { ...inEffect, jobCounts: { teardown: 1 }, ...failure('teardown', 'Cancelled') }, DELETED),
    ['ready Done', 'failed Failed'],
  ],
  ['a finished teardown', job(jobs.deleted, { jobCounts: { teardown: 1 } }, DELETED), ['idle TornDown', 'ready Done']],
  [
    'a Job whose pod cannot start',
    job(working(jobs, 'PodBlocked'), at('provision', 0, { job: { name: 'j', role: 'provision' } })),
    ['waiting Blocked'],
  ],
  [
    'a rollout that was rolled back',
    provider(failed(providers), { ...serving, ...failure('rollout', 'RolloutFailed') }),
    ['ready Done', 'failed Failed'],
  ],
  [
    'an init between attempts',
    provider(working(providers, 'AttemptFailed'), at('init', 1)),
    ['working Retrying', 'waiting NotStarted'],
  ],
  [
    'a cancelled init',
    provider(failed(providers), failure('deployProvider', 'Cancelled')),
    ['failed Failed', 'waiting NotStarted'],
  ],
  [
    'an Operation that was rolled back',
    operation(failed(operations), {
      ...entries(READY, READY, READY),
      failure: operations.failureOf(new Map(), ['api', 'web'], 'new'),
    }),
    ['ready Ready', 'failed RolledBack', 'failed RolledBack'],
  ],
  [
    'an Operation whose teardown fails',
    operation(
      working(operations, 'TeardownFailed'),
      entries({ phase: 'Deleting' }, { phase: 'Deleting', reason: 'TeardownFailed' }, { phase: 'TornDown' }),
      DELETED,
    ),
    ['working Deleting', 'failed TeardownFailed', 'idle TornDown'],
  ],
  [
    'an App that was rolled back',
    app(failed(apps), {
      lastGoodRevision: 'old',
      packages: pins('db', 'cache', 'a'),
      ...failure('update', 'UpdateFailed', { parts: ['cache'], undo: 'Rolled back' }),
    }),
    ['ready Installed', 'failed Failed', 'ready Installed'],
  ],
  [
    'an install that was undone',
    app(failed(apps), failure('create', 'InstallFailed', { parts: ['cache'], undo: 'Removed' })),
    ['idle TornDown', 'failed Failed', 'waiting NotStarted'],
  ],
  [
    'a release without pods',
    system(degraded, { release: 'b', versions: ['a', 'b'].map((version) => ({ version, state: 'Ready' })) }),
    ['ready Ready', 'failed Degraded'],
  ],
])('the steps of %s say what became of each', ([, object, words]) => {
  expect(stepsOf(object).map(shown)).toEqual(words);
});

test("an App's failure names the provisioner that failed", () => {
  const object = app(working(apps), at('update', 2));
  recordSetback(object, object.status.work, { message: 'no', service: 'cache' }, 0);
  expect(object.status.failure.parts).toEqual(['cache']);
});

test.for([
  [
    'this release',
    entries({ phase: 'Deleting', appDeployment: 'x-db' }, { phase: 'Deleting' }, { phase: 'Pending' }),
    ['TornDown', 'Failed', 'NotStarted'],
  ],
  [
    'release 0.1',
    entries({ phase: 'Absent' }, { phase: 'Failed' }, { phase: 'Absent' }),
    ['Absent', 'Failed', 'Absent'],
  ],
])('applications without an AppDeployment, last recorded by %s, settle at once', ([, last, phases]) => {
  const object = operation(working(operations), { ...last, failure: { message: 'Application api failed: no' } });
  const overview = overviewOf(object, new Map());
  expect(overview.applications.map(({ phase }) => phase)).toEqual(phases);
  expect(overviewOf({ ...object, status: { ...object.status, ...overview } }, new Map())).toEqual(overview);
});
