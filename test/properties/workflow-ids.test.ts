import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ALL_KINDS } from '../../api/kinds.js';
import { fitId, workflowId } from '../../api/workflows.js';
import { scheduleId } from '../../plan/system/cron.js';
import { seeded } from './seed.js';

// Temporal's own rules and the released format, written out here so that the product is not its own judge.
const STORED = 255;
const derivedFrom = (id: string) => [`temporal-sys-scheduler:${id}`, `${id}-2026-12-31T23:59:59Z`];
const released = ({ kind, namespace, name }) =>
  `windlass/${kind.toLowerCase()}/${namespace ? `${namespace}/` : ''}${name}`;

const word = (max: number) =>
  fc
    .integer({ min: 1, max })
    .chain((length) => fc.string({ unit: fc.constantFrom('a', 'b', '7'), minLength: length, maxLength: length }));
const ref = fc
  .record({ of: fc.constantFrom(...ALL_KINDS), namespace: word(63), name: word(253) })
  .map(({ of, namespace, name }) => ({
    kind: of.kind,
    namespace: of.scope === 'Cluster' ? undefined : namespace,
    name,
  }));
const system = fc.record({ kind: fc.constant('System'), namespace: word(63), name: word(253) });
const key = word(63).map((component) => `${component}-0123456789`);
const twinOf = (text: string) => `${text.slice(0, -1)}z`;

const holds = (...property) => fc.assert(fc.property(...property), seeded);

test("an object's workflow ID fits, and is as released if that fitted", () =>
  holds(ref, (ref) => {
    expect(workflowId(ref).length).toBeLessThanOrEqual(STORED);
    expect(workflowId(ref) === released(ref)).toBe(released(ref).length <= STORED);
  }));

test("a Schedule's ID leaves room for what Temporal adds, and is as released if that did", () =>
  holds(system, key, (system, key) => {
    const fits = (id: string) => derivedFrom(id).every(({ length }) => length <= STORED);
    const before = `${released(system)}/cron/${key}`;
    expect(fits(scheduleId(system, key))).toBe(true);
    expect(scheduleId(system, key) === before).toBe(fits(before));
  }));

test('IDs stay apart, even if only the last character of a name or key differs', () =>
  holds(system, key, (system, key) => {
    const twin = { ...system, name: twinOf(system.name) };
    const schedules = [scheduleId(system, key), scheduleId(twin, key), scheduleId(system, twinOf(key))];
    expect(new Set([workflowId(system), workflowId(twin), ...schedules]).size).toBe(5);
  }));

test("a caller's own ID is counted and cut in whole characters", () =>
  holds(fc.string({ unit: 'binary', minLength: 200, maxLength: 300, size: 'max' }), (id) => {
    expect([...fitId(id)].length).toBeLessThanOrEqual(STORED);
    expect(fitId(id).isWellFormed()).toBe(true);
    expect(fitId(id) === id).toBe([...id].length <= STORED);
  }));

test('the limit is exact, and a shortened ID never changes', () => {
  expect(fitId('a'.repeat(255))).toBe('a'.repeat(255));
  expect(fitId('a'.repeat(256))).toBe(`${'a'.repeat(222)}_b836e815e3c2961cf71a8ba03486aec5`);
});
