import { feature as test } from '../support/feature.js';
import { emit } from '../support/sandbox.js';

test('dependants wait by name, start in order, and are torn down in reverse', async ({ box, expect }) => {
  await box.create('c', { dependencies: ['a', 'b'] });
  await box.create('b', { dependencies: ['a'] });
  expect((await box.says('c', /a \(does not exist\), b$/)).phase).toBe('Pending');
  await box.create('a');
  await box.phase('c', 'Ready');

  await box.delete('a');
  expect((await box.reason('a', 'WaitingForDependants')).ready.message).toMatch(/: b, c$/);
  await box.delete('b');
  await box.says('b', /: c$/);
  expect((await box.phase('c', 'Ready')).ready.status).toBe('True');
  await box.delete('c');
  await box.gone('a');
  expect(box.ledger()).toEqual(['+a', '+b', '+c', '-c', '-b', '-a']);
  await expect.poll(() => box.leftovers(), { timeout: 20_000 }).toEqual([]);
});

test('a dependant is woken by a signal, and no timer fires', async ({ box, expect }) => {
  await box.create('b', { dependencies: ['a'] });
  await box.reason('b', 'WaitingForDependencies');
  await box.create('a');
  await box.phase('b', 'Ready');
  const { events } = await box.workflow('b').fetchHistory();
  expect(events.filter((event) => event.timerStartedEventAttributes).length).toBeGreaterThan(0);
  expect(events.filter((event) => event.timerFiredEventAttributes)).toEqual([]);
});

test("with an opId, a dependency is <opId>-<d>, or the original's shortened form of that", async ({ box, expect }) => {
  const opId = '0123456789abcdef0123456789abcdef';
  const long = 'a-dependency-with-a-name-that-is-far-too-long';
  await box.provisioned('db', { provision: box.job('decoy', emit({ host: 'wrong' })) });
  await box.create('web', { opId, dependencies: ['db', long], provision: box.job('web $DEP_DB_HOST') });
  await box.says('web', new RegExp(`${opId}-db \\(does not exist\\)`));
  await box.provisioned(`${opId}-db`, { opId, provision: box.job('db', emit({ host: 'right' })) });
  await box.provisioned(`${opId.slice(0, 26)}-${long.slice(0, 36)}`, { opId, provision: box.job('long') });
  await box.phase('web', 'Ready');
  expect(box.ledger()).toEqual(['decoy', 'db', 'long', 'web right']);
});

test('a cycle is named on each member, and ends when any of them is edited', async ({ box, expect }) => {
  await box.create('a', { dependencies: ['b'] });
  await box.create('b', { dependencies: ['c'] });
  await box.create('c', { dependencies: ['a'] });
  await box.create('self', { dependencies: ['self'] });
  const { conditions } = await box.says('a', /cycle: a -> b -> c -> a$/);
  expect(conditions.find(({ type }) => type === 'Stalled').reason).toBe('DependencyCycle');
  await box.says('b', /cycle: b -> c -> a -> b$/);
  await box.says('self', /cycle: self -> self$/);
  await box.edit('c', { dependencies: [] });
  await box.phase('a', 'Ready');
  expect(box.ledger()).toEqual(['+c', '+b', '+a']);
});

test('an edit that closes a cycle between Ready objects stalls it and does not deadlock deletion', async ({
  box,
  expect,
}) => {
  await box.provisioned('a');
  await box.provisioned('b', { dependencies: ['a'] });
  await box.edit('a', { dependencies: ['b'] });
  await box.reason('a', 'DependencyCycle');
  await Promise.all([box.deleted('a'), box.deleted('b')]);
  expect(box.ledger()).toEqual(['+a', '+b', '-b', '-a']);
});

test('a dependant that was never provisioned does not hold its dependency', async ({ box, expect }) => {
  await box.provisioned('a');
  await box.create('b', { dependencies: ['a', 'missing'] });
  await box.says('b', /^Waiting for missing/);
  await box.deleted('a');
  await box.deleted('b');
  expect(box.ledger()).toEqual(['+a', '-a']);
});

test('a dependency that is dropped from the spec is let go', async ({ box, expect }) => {
  await box.provisioned('a');
  await box.provisioned('b', { dependencies: ['a'] });
  await box.delete('a');
  await box.reason('a', 'WaitingForDependants');
  await box.edit('b', { dependencies: null });
  await box.gone('a');
  expect(box.ledger()).toEqual(['+a', '+b', '-a']);
});
