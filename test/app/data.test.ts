import { expect, test } from 'vitest';
import { describeKeptData, passwordCommands, removalEffects } from '../../plan/app/data.js';

const NONE = {
  namespace: 'shop',
  name: 'db',
  claims: [],
  passwords: [],
  answers: [],
  ownedClaims: [],
  isPartial: false,
};
const DEPLOYMENT = { kind: 'Deployment', name: 'db' };
const CLAIM = { kind: 'PersistentVolumeClaim', name: 'db-data' };
const appWith = (...inventory) => ({ metadata: { name: 'db' }, spec: {}, status: { inventory } });

test('a removal names the volume of an earlier install, which it deletes too', () => {
  const data = { ...NONE, claims: ['db-data'], passwords: ['ROOT'], answers: ['TOKEN'] };
  const stored = [
    'the volume db-data, left by an earlier install',
    'the generated password ROOT (Secret db-generated)',
  ];
  expect(removalEffects(appWith(DEPLOYMENT), data, false)).toEqual({
    deleted: [...stored, 'the secret answer TOKEN'],
    kept: [],
    notes: ['It uses no volume, so nothing that its pods have stored can be kept.'],
  });
  expect(removalEffects(appWith(DEPLOYMENT), data, true)).toMatchObject({
    deleted: ['the secret answer TOKEN'],
    kept: stored,
  });
  expect(removalEffects(appWith(CLAIM), data, false).deleted[0]).toBe('the volume db-data');
});

test('a removal says when nothing can be kept, but not when the user may not see everything', () => {
  expect(removalEffects(appWith(DEPLOYMENT), NONE, true).notes).toEqual([
    expect.stringMatching(/^Nothing can be kept/),
  ]);
  const partial = removalEffects(appWith(CLAIM), { ...NONE, claims: ['db-data'], isPartial: true }, false);
  expect([partial.deleted.at(-1), partial.notes]).toEqual([expect.stringContaining('you may not see'), []]);
});

test("a StatefulSet's retention policy deletes its volumes even when the data is to be kept", () => {
  const app = appWith({ kind: 'StatefulSet', name: 'db' });
  expect(removalEffects(app, { ...NONE, ownedClaims: ['data-db-0'] }, true).deleted).toEqual([
    'the volume data-db-0, which goes with its StatefulSet',
  ]);
});

test('an App that runs no removal is not said to delete anything', () => {
  for (const app of [appWith(), { ...appWith(CLAIM), spec: { provisioner: 'ignore' } }]) {
    const { deleted, kept } = removalEffects(app, { ...NONE, claims: ['db-data'] }, false);
    expect([deleted, kept.length]).toEqual([[], 1]);
  }
});

test('an install is told of kept data only when there is some', () => {
  expect(describeKeptData(NONE)).toBeUndefined();
  expect(describeKeptData({ ...NONE, claims: ['a', 'b'] })).toContain('left the volumes a, b. This install takes');
});

test('a generated password that a typed one replaces is not offered for reading', () => {
  const commands = passwordCommands({ ...NONE, passwords: ['ROOT', 'a.b'], answers: ['ROOT'] });
  expect(commands.map(({ command }) => command)).toEqual([
    `kubectl get secret db-generated -n shop -o go-template='{{index .data "a.b" | base64decode}}'`,
  ]);
});
