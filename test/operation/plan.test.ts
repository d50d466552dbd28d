import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GUARDED_KINDS } from '../../api/manifests/namespace-guard.js';
import { inputDigest } from '../../plan/app-deployment/dependencies.js';
import { preview } from '../../plan/kinds.js';
import { findFault, inputOf } from '../../plan/operation/applications.js';
import { childrenOf } from '../../plan/operation/children.js';
import { describeExpiry } from '../../plan/operation/expiry.js';
import { overviewOf } from '../../plan/operation/overview.js';
import { undoFor, withoutSpared } from '../../plan/operation/undo.js';
import { planWaves } from '../../plan/operation/waves.js';
import { lastWrite, teardownDigests, written } from '../../plan/operation/writes.js';
import { asReady } from '../../plan/preview.js';
import { seeded } from '../properties/seed.js';

const ID = 'a'.repeat(32);

const app = (name, dependencies = [], fields = {}) => ({ name, dependencies, provision: { run: name }, ...fields });

const operation = (applications, spec = {}, status = {}) => ({
  metadata: { namespace: 'shop', name: 'env', uid: 'uid', generation: 1, creationTimestamp: '2030-01-01T00:00:00Z' },
  spec: { applications, onFailure: 'Compensate', ...spec },
  status: { operationId: ID, ...status },
});

/** The AppDeployments that carrying it out leaves. */
const carriedOut = (op) => planWaves(op, []).flatMap((wave) => wave.map((planned) => written(op, planned)));

/** As they are once each has been provisioned, with no outputs. */
const provisioned = (all) =>
  all.map((one) =>
    asReady({ ...one, metadata: { ...one.metadata, generation: 1 } }, { appliedInput: inputDigest(one, []) }),
  );

const summary = (waves) => waves.map((wave) => wave.map(({ action, name }) => `${action} ${name}`));

test('waves add, change and keep in dependency order, and then remove in reverse', () => {
  const before = operation([app('db'), app('api', ['db']), app('cache'), app('warmer', ['cache'])]);
  const after = operation([app('web', ['api']), app('api', ['db'], { timeout: '2h' }), app('db'), app('queue')]);
  expect(summary(planWaves(after, carriedOut(before)))).toEqual([
    ['keep db', 'add queue'],
    ['change api'],
    ['add web'],
    ['remove warmer'],
    ['remove cache'],
  ]);
});

test("an Operation that is yet to be created can be planned, and takes no other's AppDeployments", () => {
  const fresh = { metadata: { namespace: 'shop', name: 'other' }, spec: operation([app('db')]).spec };
  const waves = planWaves(fresh, carriedOut(operation([app('db'), app('api')])));
  expect(waves).toMatchObject([[{ action: 'add', appDeployment: '<operationId>-db' }]]);
});

test.for([
  ['is in the files', true],
  ['is only in the cluster', false],
])('an AppDeployment that depends on an application, and %s, is planned after it', ([, isApplied]) => {
  const withDb = (provision) => ({ ...operation([app('db', [], { provision }), app('db2')]), kind: 'Operation' });
  const metadata = { namespace: 'shop', name: 'report', generation: 1 };
  const report = { kind: 'AppDeployment', metadata, spec: { provision: {}, dependencies: [`${ID}-db`] } };
  const stepsOf = (applied, present) =>
    preview(applied, { all: () => present, hasPassed: () => false }).map(
      ({ order = '-', action, object, what, why }) => `${order} ${action} ${object.metadata.name} ${what}: ${why}`,
    );
  expect(stepsOf([withDb('v1'), report], [report]).at(-1)).toBe('2 run report provision: it is new');

  const present = provisioned([...carriedOut(withDb('v1')), report]);
  expect(stepsOf([withDb('v2'), ...(isApplied ? present.slice(-1) : [])], present)).toEqual([
    '1 run env db: spec.provision has changed',
    '- reuse env db2: its input is the same',
    '2 mayRun report provision: only if the outputs of operation/env/db change',
  ]);
});

const graphs = fc.array(fc.uniqueArray(fc.nat(9), { maxLength: 2 }), { minLength: 1, maxLength: 10 }).map((all) =>
  all.map((to, from) =>
    app(
      `n${from}`,
      to.map((n) => `n${n % all.length}`),
    ),
  ),
);

test('any graph is either planned in order, or refused with a cycle that it has', () => {
  const outcomes = new Set();
  const property = fc.property(graphs, (applications) => {
    const op = operation(applications);
    const fault = findFault(op);
    outcomes.add(fault?.reason);
    if (fault) {
      const path = fault.message.split(': ')[1].split(' -> ');
      expect(path.at(-1)).toBe(path[0]);
      for (const [index, to] of path.slice(1).entries())
        expect(applications.find(({ name }) => name === path[index]).dependencies).toContain(to);
      expect(() => planWaves(op, [])).toThrow(fault.message);
      return;
    }
    const waveOf = (waves, name) => waves.findIndex((wave) => wave.some((planned) => planned.name === name));
    const [up, down] = [planWaves(op, []), planWaves(op, carriedOut(op), [])];
    expect([up.flat().length, down.flat().length]).toEqual([applications.length, applications.length]);
    for (const { name, dependencies } of applications) {
      for (const needed of dependencies) {
        expect(waveOf(up, needed)).toBeLessThan(waveOf(up, name));
        expect(waveOf(down, needed)).toBeGreaterThan(waveOf(down, name));
      }
    }
  });
  fc.assert(property, seeded);
  expect(outcomes).toEqual(new Set([undefined, 'DependencyCycle']));
});

test.for([
  [operation([app('a'), app('a')]), 'spec.applications[1].name repeats "a"'],
  [operation([app('a')], { expireAt: '2030-13-45T00:00:00Z' }), 'spec.expireAt is "2030-13-45T00:00:00Z"'],
  [operation([app('a', [], { provision: 'x'.repeat(600_000) })]), 'larger than 512 KiB'],
])('what an older CRD let through, or none can see, is refused: %#', ([op, message]) => {
  expect(findFault(op).message).toContain(message);
});

test.for([
  [{}, undefined],
  [{ ttl: '36h' }, '2030-01-02T12:00:00Z'],
  [{ ttl: '36h', expireAt: '2030-01-02T02:00:00+02:00' }, '2030-01-02T00:00:00Z'],
  [{ ttl: '1h', expireAt: '2031-01-01T00:00:00Z' }, '2030-01-01T01:00:00Z'],
])('%j expires at %s', ([spec, time]) => {
  expect(describeExpiry(operation([app('a')], spec))).toBe(time);
});

test('only a first provision of its own is torn down, and only a changed set is rolled back', () => {
  const applications = [app('db', [], { onFailure: 'Keep' }), app('api')];
  const step = (status, failed = ['api'], spec = {}) => undoFor(operation(applications, spec, status), failed).step;
  expect([step({}), step({ appliedInput: 'old' }), step({ appliedInput: 'old', inherited: true })]).toEqual([
    'compensate',
    'rollback',
    'rollback',
  ]);
  expect(step({ inherited: true })).toBeUndefined();
  expect(step({}, ['api'], { onFailure: 'Keep' })).toBeUndefined();
  expect(step({ appliedInput: 'old' }, ['db'])).toBeUndefined();
  expect(step({ appliedInput: inputOf(operation(applications.toReversed())) })).toBeUndefined();
});

test('an undo spares what is kept or inherited, and all that those need', () => {
  const kept = app('db', ['subnet'], { onFailure: 'Keep' });
  const op = operation([app('net'), app('subnet', ['net']), kept, app('api', ['db']), app('dns'), app('queue')]);
  const children = childrenOf(op, carriedOut(op));
  children.get('dns').status = { inherited: true };
  expect([...withoutSpared(op, children).keys()].sort()).toEqual(['api', 'queue']);
});

test('the teardown of an update that was rolled back is not used on what it never made', () => {
  const [child] = carriedOut(operation([app('db', [], { teardown: 'v1' })]));
  const teardownFrom = (fields) => lastWrite(operation([app('db', [], fields)]), 'db', child).spec?.teardown;
  expect(teardownFrom({ teardown: 'corrected' })).toBe('corrected');
  expect(teardownFrom({ provision: 'v2', teardown: 'v2' })).toBeUndefined();
});

test('a stuck teardown is replaced by that of another provision only if that was edited meanwhile', () => {
  const [child] = carriedOut(operation([app('db', [], { teardown: 'v1' })]));
  Object.assign(child.metadata, { deletionTimestamp: 'now', generation: 2 });
  child.status = { observedGeneration: 2, work: { step: 'teardown', failures: 1 } };
  const withTeardown = (teardown, status) => operation([app('db', [], { provision: 'v2', teardown })], {}, status);
  const sent = (atFirst, now) => {
    const status = { work: { step: 'teardown' }, teardowns: teardownDigests(withTeardown(atFirst)) };
    return (lastWrite(withTeardown(now, status), 'db', child).spec ?? child.spec).teardown;
  };
  expect([sent('v2', 'v2'), sent(undefined, undefined), sent('v2', 'mended')]).toEqual(['v1', 'v1', 'mended']);
});

test('the largest outputs of the most applications keep status small', () => {
  const op = operation(Array.from({ length: 100 }, (_, index) => app(`n${index}`)));
  const status = { outputs: { text: 'x'.repeat(12_000) } };
  const children = childrenOf(
    op,
    carriedOut(op).map((child) => ({ ...child, status })),
  );
  const { applications } = overviewOf(op, children);
  expect(applications).toHaveLength(100);
  expect(applications[0].outputs).toEqual(status.outputs);
  expect(JSON.stringify(applications).length).toBeLessThan(300_000);
});

test('the guard covers both kinds', () => {
  expect(GUARDED_KINDS.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['AppDeployment', 'Operation']));
});
