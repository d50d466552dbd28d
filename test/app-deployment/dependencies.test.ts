import { jobs, pods, secrets } from '../../api/objects.js';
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

test('outputs reach status, dependants and teardown as literal text', async ({ box, expect }) => {
  const text = `$(HOME) $$ \`id\` "q" 'q' \\n é\n`;
  const message = `{"text": ${JSON.stringify(text)}, "db.port": 5432, "id": 12345678901234567890, "v": 1.10, "on": true, "list": [1, {"a": null}]}`;
  const dump = (prefix) =>
    `printf '%s|' "$${prefix}_TEXT" "$${prefix}_DB_PORT" "$${prefix}_ID" "$${prefix}_V" "$${prefix}_ON" "$${prefix}_LIST" > ${prefix}`;
  const { outputs } = await box.provisioned('my-db', {
    provision: box.job('db', emit(message)),
    teardown: box.job('-db', dump('OUTPUT')),
  });
  expect(outputs).toEqual({
    text,
    'db.port': 5432,
    id: '12345678901234567890',
    v: '1.10',
    on: true,
    list: [1, { a: null }],
  });

  const container = { env: [{ name: 'URL', value: 'db:$(DEP_MY_DB_DB_PORT)' }] };
  const provision = box.job('$URL', dump('DEP_MY_DB'), { container });
  await box.provisioned('web', { dependencies: ['my-db'], provision, teardown: box.job('-web $DEP_MY_DB_ON') });
  await Promise.all([box.deleted('web'), box.deleted('my-db')]);
  const expected = `${text}|5432|12345678901234567890|1.10|true|[1,{"a":null}]|`;
  expect([box.read('DEP_MY_DB'), box.read('OUTPUT')]).toEqual([expected, expected]);
  expect(box.ledger()).toEqual(['db', 'db:5432', '-web true', '-db']);
});

test('changed outputs provision each dependant once, in order, and equal outputs none', async ({ box, expect }) => {
  await box.provisioned('a', { provision: box.job('a1', emit({ v: 1 })) });
  await box.provisioned('b', {
    dependencies: ['a'],
    provision: box.job('b$DEP_A_V', 'echo "{\\"v\\": $DEP_A_V}" > /dev/termination-log'),
  });
  await box.provisioned('c', { dependencies: ['a', 'b'], provision: box.job('c$DEP_A_V$DEP_B_V') });
  await box.edit('a', { provision: box.job('a1 again', emit({ v: 1 })) });
  await box.phase('a', 'Ready');
  await box.edit('a', { provision: box.job('a2', emit({ v: 2 })) });
  await box.noted('c22');
  await box.phase('c', 'Ready');
  expect(box.ledger()).toEqual(['a1', 'b1', 'c11', 'a1 again', 'a2', 'b2', 'c22']);
});

test.for([
  ['colliding keys', emit({ 'a-b': 1, a_b: 2 }), /"a-b" and "a_b" collide: both become A_B/],
  ['JSON without its end', emit('{"a": "b'), /not complete JSON/],
  ['JSON that Kubernetes cut off', emit({ a: 'x'.repeat(5000) }), /cut off at 4096 bytes/],
  ['a misspelt secret key', emit({ pasword: 'hunter22' }), /secretOutputs names "password"/],
])('%s is an error: the Job is not run again, and is undone', async ([, script, message], { box, expect }) => {
  const secretOutputs = script.includes('hunter22') ? ['password'] : undefined;
  await box.create('app', { provision: box.job('+app', script), secretOutputs });
  const status = await box.phase('app', 'Failed');
  expect(status.ready).toMatchObject({ reason: 'InvalidOutputs', message: expect.stringMatching(message) });
  expect(JSON.stringify(status)).not.toContain('hunter22');
  expect(box.ledger()).toEqual(['+app', '-app']);
});

test('outputs of two dependencies that become one variable stall the dependant', async ({ box, expect }) => {
  await box.provisioned('a', { provision: box.job('a', emit({ b_c: 1 })) });
  await box.provisioned('a-b', { provision: box.job('a-b', emit({ c: 2 })) });
  await box.create('app', { dependencies: ['a', 'a-b'] });
  expect((await box.reason('app', 'InvalidSpec')).ready.message).toMatch(
    /"b_c" of a and "c" of a-b collide.*DEP_A_B_C/,
  );
  expect(box.ledger()).toEqual(['a', 'a-b']);
});

test('secret outputs travel by reference, and appear in no status, history, Event, log or Job', async ({
  box,
  stack,
  expect,
}) => {
  const secret = `s3cret-${box.namespace}`;
  const provision = (suffix) =>
    box.job('db', `printf '{"host": "h", "password": "s3cret-%s${suffix}"}' ${box.namespace} > /dev/termination-log`);
  const status = await box.provisioned('db', {
    secretOutputs: ['password'],
    provision: provision(''),
    teardown: box.job('-db $OUTPUT_PASSWORD'),
  });
  expect(status.outputs).toEqual({ host: 'h' });
  expect(status.secretOutputs).toMatchObject({ secretName: 'db-outputs', keys: ['password'] });
  await box.settled('db');
  expect([await box.names(jobs), await box.names(pods)]).toEqual([[], []]);

  await box.provisioned('web', { dependencies: ['db'], provision: box.job('web $DEP_DB_PASSWORD') });
  const leaky = box.job('leaky', 'echo "cannot log in with $DEP_DB_PASSWORD"; exit 1');
  await box.create('leaky', { dependencies: ['db'], provision: leaky, retry: { attempts: 1 }, onFailure: 'Keep' });
  expect((await box.phase('leaky', 'Failed')).ready.message).toContain('cannot log in with [redacted]');

  const everything = await box.kubectl(['get', 'appdeployments,events,jobs,pods,controllerrevisions', '-o', 'json']);
  const histories = await Promise.all(['db', 'web', 'leaky'].map((name) => box.historyText(name)));
  expect(histories[2]).toContain('cannot log in');
  for (const text of [everything.stdout, ...histories, stack.processes[0].output]) expect(text).not.toContain(secret);

  await box.deleted('leaky');
  await box.edit('db', { provision: provision('-rotated') });
  await box.noted(`web ${secret}-rotated`);
  await Promise.all([box.deleted('web'), box.deleted('db')]);
  expect(box.ledger()).toContain(`web ${secret}`);
  expect(box.ledger().at(-1)).toBe(`-db ${secret}-rotated`);
  expect(await box.names(secrets)).toEqual([]);
});

test("someone else's Secret of the same name is never overwritten or deleted", async ({ box, expect }) => {
  await box.kube.create(secrets, { metadata: box.at('db-outputs'), stringData: { mine: 'yes' } });
  await box.create('db', { secretOutputs: ['password'] });
  await box.says('db', /Secret db-outputs, which exists and was not made by Windlass/);
  await box.deleted('db');
  expect(box.ledger()).toEqual([]);
  expect((await box.kube.get(secrets, box.at('db-outputs'))).data).toEqual({ mine: 'eWVz' });
});
