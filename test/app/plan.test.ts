import { expect, test } from 'vitest';
import { whyNeedless } from '../../inspect/requests.js';
import { recordSetback } from '../../plan/app/attempts.js';
import { unreadyWorkloads } from '../../plan/app/health.js';
import { isStillDue, nextMove, NOTHING_RELATED } from '../../plan/app/next-move.js';
import { inputOf, interfacesOf, removalOptions, servicesOf } from '../../plan/app/spec.js';
import { newWork } from '../../plan/work.js';

const retry = { attempts: 2, initialBackoff: '1s', maxBackoff: '1m' };
const app = (provisioner, spec = {}, metadata = {}) => ({
  metadata: { name: 'app', namespace: 'here', uid: 'uid', generation: 1, ...metadata },
  spec: { provisioner, retry, timeout: '10m', onFailure: 'Compensate', ...spec },
  status: {},
});

test('services come in order before the App’s own, with the default package of their name', () => {
  expect(servicesOf(app({ services: [{ db: null }, { cache: { package: 'x@1' } }] }))).toEqual([
    { service: 'db', requested: '@provisioner/db', index: 0 },
    { service: 'cache', requested: 'x@1', index: 1 },
    { service: 'app', requested: '@provisioner/app' },
  ]);
});

test.for([
  ['skip', /must be a map, or the word ignore/],
  [[], /must be a map/],
  [{ package: 7 }, /spec.provisioner.package must be/],
  [{ services: ['db'] }, /services\[0\] must have one key/],
  [{ services: [{ a: {}, b: {} }] }, /services\[0\] must have one key/],
  [{ services: [{ db: 'yes' }] }, /whose value is a map/],
  [{ services: [{ db: { services: [] } }] }, /services of its own/],
  [{ services: [{ app: {} }] }, /given to two/],
  [{ services: Array(21).fill({ db: {} }) }, /at most 20/],
])('%j is refused, and still has a digest', ([provisioner, cause]) => {
  expect(() => servicesOf(app(provisioner))).toThrow(cause);
  expect(inputOf(app(provisioner))).toHaveLength(16);
});

test('removal options, retries and callers are no reason to run a provisioner', () => {
  const plain = inputOf(app({ services: [{ db: {} }] }));
  const deprovision = { force: true };
  const dressed = app({ deprovision, services: [{ db: { deprovision } }] }, { timeout: '1h', allowCallsFrom: ['*'] });
  expect(inputOf(dressed)).toBe(plain);
  expect(inputOf(app({ services: [{ db: { size: 1 } }] }))).not.toBe(plain);
  expect(inputOf(app({ deprovision }))).toBe(inputOf(app(undefined)));
});

test('only a clear no gives the volumes up, and only a clear yes forces', () => {
  const read = (value) => removalOptions(app({ deprovision: { 'keep-vol': value, force: value } }));
  for (const no of [false, 'false', 'No', 0]) expect(read(no)).toEqual({ keepVolumes: false, force: false });
  for (const yes of [true, 'yes']) expect(read(yes)).toEqual({ keepVolumes: true, force: true });
  for (const odd of [null, '', 'nope', {}, [false]]) expect(read(odd)).toEqual({ keepVolumes: true, force: false });
});

test('interfaces come from labels, and from services as a map or a list', () => {
  const labels = { 'system.codezero.io/interface-a': 'true', 'system.codezero.io/interface-off': 'false' };
  expect(interfacesOf(app({}, { services: { b: {} } }, { labels }))).toEqual(['a', 'b']);
  expect(interfacesOf(app({}, { services: [{ c: {} }] }))).toEqual(['c']);
});

function failing(status, spec = {}) {
  const failed = app({}, spec);
  failed.status = { revision: 'new', ...status };
  failed.status.work = newWork(failed, status.lastGoodRevision ? 'update' : 'create', inputOf(failed));
  recordSetback(failed, failed.status.work, { message: 'no' }, 0);
  recordSetback(failed, failed.status.work, { message: 'not yet', waitsFor: 'RegistryUnavailable' }, 0);
  expect(isStillDue(failed)).toBe(true);
  recordSetback(failed, failed.status.work, { message: 'no' }, 0);
  return nextMove(failed, NOTHING_RELATED);
}

test('only a first create by this very object is compensated', () => {
  expect(failing({})).toEqual({ to: 'run', step: 'compensate' });
  expect(failing({ lastGoodRevision: 'old' })).toEqual({ to: 'run', step: 'rollback' });
  const givingUp = (why) => ({ to: 'giveUp', undo: { because: expect.stringContaining(why) } });
  expect(failing({ inherited: true })).toEqual(givingUp('restored'));
  expect(failing({}, { onFailure: 'Keep' })).toEqual(givingUp('Keep'));
});

test('a consumer that is being deleted too does not hold its target up', () => {
  const deletionTimestamp = '2026-01-01T00:00:00Z';
  const target = { ...app({}, {}, { deletionTimestamp }), status: { revision: 'good' } };
  const incoming = [{ namespace: 'here', name: 'other', revision: '1' }];
  const move = (metadata) => nextMove(target, { ...NOTHING_RELATED, incoming, find: () => app({}, {}, metadata) });
  expect(move({})).toMatchObject({ report: { reason: 'StillLinked' } });
  expect(move({ deletionTimestamp })).toEqual({ to: 'run', step: 'remove' });
});

function installed(provisioner, status = {}) {
  const made = app(provisioner);
  made.status = {
    phase: 'Running',
    revision: 'good',
    lastGoodRevision: 'good',
    appliedInput: inputOf(made),
    ...status,
  };
  return made;
}

function reportWith(status, { provisioner = {}, kind = 'Deployment', replicas = 2, phase = 'Running' } = {}) {
  const inventory = [{ apiVersion: 'apps/v1', kind, name: 'db', service: 'db', fingerprint: 'same' }];
  const owner = installed(provisioner, { inventory, phase });
  const live = { metadata: { generation: 2 }, spec: { replicas }, status: { observedGeneration: 2, ...status } };
  return nextMove(owner, { ...NOTHING_RELATED, unready: unreadyWorkloads(owner, () => live) }).report;
}

const overdue = { conditions: [{ type: 'Progressing', status: 'False', reason: 'ProgressDeadlineExceeded' }] };
const refused = { conditions: [{ type: 'ReplicaFailure', status: 'True', message: 'exceeded quota' }] };

test.for([
  [{ readyReplicas: 2 }, {}, 'Running ready Running', /^Taken over as it was$/],
  [{ readyReplicas: 3, ...overdue }, {}, 'Running ready Running', /^Taken over as it was$/],
  [{}, { replicas: 0 }, 'Running ready Running', /^Taken over as it was$/],
  [{ readyReplicas: 1 }, {}, 'Degraded reconciling PodsNotReady', /^Not all pods of the Deployment db are ready$/],
  [{}, { kind: 'StatefulSet' }, 'Degraded reconciling PodsNotReady', /^No pod of the StatefulSet db is ready$/],
  [{}, { phase: 'Installing' }, 'Installing reconciling PodsNotReady', /^No pod/],
  [refused, {}, 'Degraded reconciling PodsNotReady', /is ready: exceeded quota$/],
  [overdue, {}, 'Degraded stalled RolloutStuck', /passed its deadline/],
  [{ ...overdue, observedGeneration: 1 }, {}, 'Degraded reconciling PodsNotReady', /^No pod/],
  [overdue, { provisioner: { services: [{ db: { wait: 'no' } }] } }, 'Running ready Running', /wait: false allows$/],
  [{}, { provisioner: { wait: false, services: [{ db: {} }] } }, 'Degraded reconciling PodsNotReady', /^No pod/],
])('a workload with the status %j and %j makes its App %s', ([status, options, expected, words]) => {
  const { phase, state, reason, message } = reportWith(status, options);
  expect([`${phase} ${state} ${reason}`, message]).toEqual([expected, expect.stringMatching(words)]);
});

test('a link that will not be applied degrades its consumer, and one that may yet be is waited for', () => {
  const link = { namespace: 'here', name: 'hub', revision: '1' };
  const reason = (target) =>
    nextMove(installed({}, { links: [link] }), { ...NOTHING_RELATED, find: () => target }).report.reason;
  const failing = { work: { step: 'refresh', lastFailure: 'no' }, observedGeneration: 1 };
  expect(reason(undefined)).toBe('LinkBroken');
  expect(reason(app({}, {}, { namespace: 'closed' }))).toBe('LinkBroken');
  expect(reason(installed({}, { ...failing, conditions: [{ type: 'Stalled', status: 'True' }] }))).toBe('LinkBroken');
  expect(reason(installed({}, failing))).toBe('WaitingForLink');
  expect(reason(installed({}, { linkedBy: [{ ...link, name: 'app' }] }))).toBe('Running');
});

test('a retry is said to mend no link', () => {
  const degradedBy = (reason) => {
    const conditions = [
      { type: 'Ready', status: 'False', reason },
      { type: 'Stalled', status: 'True', reason },
    ];
    return {
      ...installed({}, { phase: 'Degraded', observedGeneration: 1, conditions }),
      apiVersion: 'system.codezero.io/v1',
      kind: 'App',
    };
  };
  expect(whyNeedless('retry', degradedBy('LinkBroken'))).toContain('mends neither pods nor links');
  expect(whyNeedless('retry', degradedBy('UpdateFailed'))).toBeUndefined();
});
