import { jobs, pods, secrets } from '../../api/objects.js';
import { cli } from '../support/cli.js';
import { feature as test } from '../support/feature.js';
import { emit } from '../support/sandbox.js';
import { until } from '../support/until.js';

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
  expect(await box.names(jobs)).toEqual([]);
  // The Job controller can hold a deleted pod for a second more.
  await expect.poll(() => box.names(pods), { timeout: 30_000 }).toEqual([]);

  await box.provisioned('web', { dependencies: ['db'], provision: box.job('web $DEP_DB_PASSWORD') });
  const leaky = box.job('leaky', 'echo "cannot log in with $DEP_DB_PASSWORD"; exit 1');
  await box.create('leaky', { dependencies: ['db'], provision: leaky, retry: { attempts: 1 }, onFailure: 'Keep' });
  expect((await box.phase('leaky', 'Failed')).ready.message).toContain('cannot log in with [redacted]');

  const everything = await box.kubectl(['get', 'appdeployments,events,jobs,pods,controllerrevisions', '-o', 'json']);
  const histories = await Promise.all(['db', 'web', 'leaky'].map((name) => box.historyText(name)));
  expect(histories[2]).toContain('cannot log in');
  for (const text of [everything.stdout, ...histories, stack.output()]) expect(text).not.toContain(secret);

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

test('after invalid outputs only a changed provision or secretOutputs runs again, and the undo gets what was readable', async ({
  box,
  expect,
}) => {
  const provision = box.job('+app', emit({ id: 'db-7', password: 'hunter22' }));
  await box.create('app', { provision, teardown: box.job('-$OUTPUT_ID'), secretOutputs: ['pasword'] });
  await box.reason('app', 'InvalidOutputs');
  await box.edit('app', { timeout: '2h' });
  await box.reason('app', 'InvalidOutputs');
  expect(box.ledger()).toEqual(['+app', '-db-7']);
  await box.edit('app', { secretOutputs: ['password'] });
  expect((await box.phase('app', 'Ready')).outputs).toEqual({ id: 'db-7' });
});

test.for(['password', 'pasword'])(
  'a failing Job does not leak its secret through status or its log, with the key %s',
  async (key, { box, expect }) => {
    const script = `p=hunter''22; echo "{\\"password\\": \\"$p\\"}" > /dev/termination-log; echo "no admin:$p@db"; exit 1`;
    await box.create('app', {
      provision: box.job('+app', script),
      secretOutputs: [key],
      onFailure: 'Keep',
      retry: { attempts: 1 },
    });
    const status = await box.phase('app', 'Failed');
    expect(status.ready.message).toContain('no admin:[redacted]@db');
    expect(JSON.stringify(status)).not.toContain('hunter22');
    await box.settled('app');
    await until('its pod to go', async () => (await box.names(pods)).length === 0);
    expect((await cli(box, 'logs appdeployment/app').result()).stdout).toBe('no admin:[redacted]@db\n');
  },
);

test('what each failed attempt reported reaches the compensation', async ({ box, expect }) => {
  const script = `if [ -e once ]; then ${emit({ vm: 'vm2' })}; else ${emit({ disk: 'd1' })}; fi; touch once; exit 1`;
  await box.create('app', { provision: box.job('+app', script), teardown: box.job('-$OUTPUT_DISK $OUTPUT_VM') });
  await box.phase('app', 'Failed');
  expect(box.ledger().at(-1)).toBe('-d1 vm2');
});

test('an update that reports nothing keeps the outputs, and an empty object clears them', async ({ box, expect }) => {
  await box.provisioned('app', { provision: box.job('v1', emit({ id: 'x' })) });
  await box.edit('app', { provision: box.job('v2', emit('already exists')) });
  expect((await box.phase('app', 'Ready')).outputs).toEqual({ id: 'x' });
  await box.edit('app', { provision: box.job('v3', emit({})) });
  expect((await box.phase('app', 'Ready')).outputs).toBeUndefined();
});

test('a retry writes a lost Secret again, and abandoning leaves it', async ({ box, expect }) => {
  await box.provisioned('db', { provision: box.job('+db', emit({ pw: 'hunter22' })), secretOutputs: ['pw'] });
  await box.kube.delete(secrets, box.at('db-outputs'));
  await box.annotate('db', 'retry', '1');
  await box.phase('db', 'Ready');
  await box.annotate('db', 'abandon', 'true');
  await box.deleted('db');
  expect([box.ledger(), await box.names(secrets)]).toEqual([['+db', '+db'], ['db-outputs']]);
  expect((await box.event('Abandoned')).message).toContain('Secret db-outputs');
});

test('a rollback that needs a secret output which is gone says so instead of hanging', async ({ box, expect }) => {
  await box.provisioned('db', { provision: box.job('db1', emit({ pw: 'hunter22' })), secretOutputs: ['pw'] });
  await box.provisioned('web', {
    dependencies: ['db'],
    provision: box.job('web', '[ -n "$DEP_DB_PW" ]'),
    retry: { attempts: 1 },
  });
  await box.edit('db', { provision: box.job('db2', emit({ password: 'hunter22' })), secretOutputs: ['password'] });
  expect((await box.phase('web', 'Failed')).ready.message).toMatch(/not undone.*key pw of the Secret db-outputs/);
});
