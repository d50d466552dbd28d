import { controllerRevisions, events, jobs, pods, secrets } from '../../api/objects.js';
import { cli } from '../support/cli.js';
import { feature as test } from '../support/feature.js';
import { emit } from '../support/sandbox.js';
import { until } from '../support/until.js';

const ONCE = { attempts: 1 };
const SLOW_RETRY = { attempts: 3, initialBackoff: '1h', maxBackoff: '1h' };

test('a first provision is retried with growing backoff, compensated, and stays Failed', async ({ box, expect }) => {
  const script = `date +%s%3N >> times; echo $WINDLASS_STEP_ID >> ids; echo starting; printf '\\033[31mno room\\n'; exit 7`;
  await box.create('app', { provision: box.job('+app', script), retry: { attempts: 3, initialBackoff: '1s' } });
  const { ready, conditions } = await box.phase('app', 'Failed');

  expect(box.ledger()).toEqual(['+app', '+app', '+app', '-app']);
  expect(ready.reason).toBe('ProvisionFailed');
  expect(ready.message).toMatch(
    /\(attempt 3 of 3\) failed: .*exit code 7: no room\. It was undone by the teardown Job$/,
  );
  expect(conditions.map(({ type }) => type)).toEqual(['Ready', 'Stalled']);
  const [first, second, third] = box.read('times').trim().split('\n').map(Number);
  expect(second - first).toBeGreaterThanOrEqual(1000);
  expect(third - second).toBeGreaterThanOrEqual(2000);
  expect(new Set(box.read('ids').trim().split('\n')).size).toBe(1);

  const warnings = (await box.list(events))
    .filter(({ reason }) => reason === 'AttemptFailed')
    .map(({ message }) => message);
  expect(warnings).toContainEqual(expect.stringMatching(/\(attempt 1 of 3\).*exit code 7.*no room.*after 1s$/));
  expect(warnings).toContainEqual(expect.stringMatching(/\(attempt 2 of 3\).*after 2s$/));
  expect((await box.settled('app')).status.name).toBe('FAILED');
  expect(await box.names(jobs)).toEqual([expect.stringMatching(/^provision-app-3-/), 'teardown-app']);

  await box.edit('app', { timeout: '2h' });
  await box.phase('app', 'Failed');
  await box.deleted('app');
  expect(box.ledger()).toEqual(['+app', '+app', '+app', '-app']);
});

test('the termination message is preferred to the log', async ({ box, expect }) => {
  await box.create('app', { provision: box.job('+app', `echo log; ${emit('the disk is full')}; exit 2`), retry: ONCE });
  expect((await box.phase('app', 'Failed')).ready.message).toContain('exit code 2: the disk is full.');
});

test('what a failed first provision reported reaches its compensation, secrets by reference', async ({
  box,
  expect,
}) => {
  const provision = box.job(
    '+app',
    `printf '{"id": "vm-1", "token": "%s"}' abc''def | tee /dev/termination-log; exit 1`,
  );
  const teardown = box.job('-$OUTPUT_ID $OUTPUT_TOKEN');
  await box.create('app', { provision, teardown, secretOutputs: ['token'], retry: ONCE });
  const status = await box.phase('app', 'Failed');
  expect(box.ledger()).toEqual(['+app', '-vm-1 abcdef']);
  expect(JSON.stringify(status)).not.toContain('abcdef');
  expect(status.outputs).toBeUndefined();
});

test('a failed pod within backoffLimit is not a failed attempt', async ({ box, expect }) => {
  const provision = box.job('+app', '[ -e once ] || { touch once; exit 1; }', { backoffLimit: 1 });
  const { jobCounts } = await box.provisioned('app', { provision, retry: ONCE });
  expect([jobCounts, box.ledger()]).toEqual([{ provision: 1 }, ['+app', '+app']]);
});

test('a failed update runs the last good provision again, never the teardown', async ({ box, expect }) => {
  const good = box.job('v1', emit({ v: 1 }));
  await box.provisioned('app', { provision: good });
  await box.edit('app', { provision: box.job('v2', `seq 30000; ${emit({ v: 2 })}; exit 1`) });
  const status = await box.phase('app', 'Failed');
  expect(status.ready.message).toMatch(/undone by running the last good provision again$/);
  expect(status.outputs).toEqual({ v: 1 });
  await box.settled('app');
  const { stdout, output } = await cli(box, 'logs appdeployment/app').result();
  expect(output).toContain('appdeployment/app/provision (failed): container main, the last 64 KiB as kept');
  expect(stdout).toMatch(/^19079\n19080\n[\d\n]*\n30000\n$/);
  const keptLogs = () =>
    box.kube.list(controllerRevisions, { namespace: box.namespace, labelSelector: 'windlass.dev/role=log' });
  expect(await keptLogs()).toHaveLength(1);

  await box.edit('app', { provision: good });
  await box.phase('app', 'Ready');
  expect(await keptLogs()).toEqual([]);
  expect(box.ledger()).toEqual(['v1', 'v2', 'v2', 'v1']);
});

test('onFailure: Keep undoes nothing, and deletion still tears down', async ({ box, expect }) => {
  const good = box.job('v1');
  await box.create('app', { provision: box.job('v0', 'exit 1'), onFailure: 'Keep', retry: ONCE });
  await box.says('app', /Nothing was undone, because onFailure is Keep/);
  await box.edit('app', { provision: good });
  await box.phase('app', 'Ready');
  await box.edit('app', { provision: box.job('v2', 'exit 1') });
  await box.phase('app', 'Failed');
  await box.edit('app', { provision: good });
  await box.phase('app', 'Ready');
  await box.deleted('app');
  expect(box.ledger()).toEqual(['v0', 'v1', 'v2', 'v1', '-app']);
});

test('the retry annotation runs a failed object again, as a new step', async ({ box, expect }) => {
  await box.create('app', { provision: box.job('+app', 'echo $WINDLASS_STEP_ID >> ids; [ -e fixed ]'), retry: ONCE });
  await box.phase('app', 'Failed');
  box.open('fixed');
  await box.annotate('app', 'retry', 'now');
  await box.phase('app', 'Ready');
  expect(box.ledger()).toEqual(['+app', '-app', '+app']);
  expect(new Set(box.read('ids').trim().split('\n')).size).toBe(2);
});

test('the retry annotation replaces a Job that hangs', async ({ box, expect }) => {
  await box.create('app', {
    provision: box.job('+app', '[ -e once ] || { touch once; echo hung >> ledger; sleep 999; }'),
    retry: ONCE,
  });
  await box.noted('hung');
  await box.annotate('app', 'retry', 'now');
  await box.phase('app', 'Ready');
  expect(box.ledger()).toEqual(['+app', 'hung', '+app']);
});

test('an edit ends a backoff at once, and so does deletion', async ({ box, expect }) => {
  await box.create('app', { provision: box.job('v1', 'exit 1'), retry: SLOW_RETRY });
  await box.says('app', /attempt 1 of 3\) failed.* The next attempt follows after 1h/);
  await box.edit('app', { timeout: '2h' });
  await box.says('app', /attempt 2 of 3\) failed.* The next/);
  await box.edit('app', { provision: box.job('v2', 'exit 1') });
  await box.says('app', /attempt 1 of 3\) failed.* The next/);
  await box.deleted('app');
  expect(box.ledger()).toEqual(['v1', 'v1', 'v2', '-app']);
});

test('a Job that runs past the timeout is stopped and undone', async ({ box, expect }) => {
  await box.create('app', {
    provision: box.job('+app', 'echo waiting for a lock; sleep 999'),
    timeout: '8s',
    retry: ONCE,
  });
  expect((await box.reason('app', 'ProvisionFailed')).ready.message).toContain('timed out after 8s');
  expect((await cli(box, 'logs appdeployment/app').result()).stdout).toBe('waiting for a lock\n');
  expect(box.ledger()).toEqual(['+app', '-app']);
});

test.for([
  ['pull its image', { container: { image: 'registry.invalid/missing:1' } }, /ErrImagePull/],
  ['be scheduled', { pod: { nodeSelector: { disk: 'none' } } }, /cannot be scheduled/],
  [
    'find its Secret',
    { container: { envFrom: [{ secretRef: { name: 'absent' } }] } },
    /CreateContainerConfigError.*absent/,
  ],
])(
  'a pod that cannot %s says so, and fails by the timeout with nothing to undo',
  async ([, options, why], { box, expect }) => {
    await box.create('app', { provision: box.job('+app', '', options), timeout: '8s', retry: ONCE });
    expect((await box.event('PodBlocked')).message).toMatch(why);
    const { ready } = await box.phase('app', 'Failed');
    expect(ready.message).toMatch(/timed out after 8s.*Nothing ran/);
    expect(ready.message).toMatch(why);
    await box.deleted('app');
    expect(box.ledger()).toEqual([]);
  },
);

test('a failure that podFailurePolicy calls final is undone without another attempt', async ({ box, expect }) => {
  const rules = [{ action: 'FailJob', onExitCodes: { operator: 'In', values: [42] } }];
  const provision = box.job('+app', '[ -e tried ] && exit 42; touch tried; exit 1', { podFailurePolicy: { rules } });
  await box.create('app', { provision, retry: { attempts: 5, initialBackoff: '100ms' } });
  const { ready } = await box.reason('app', 'ProvisionFailed');
  expect(ready.message).toMatch(/attempt 2 of 5.*FailJob rule of its podFailurePolicy.*exit code 42/);
  expect(box.ledger()).toEqual(['+app', '+app', '-app']);
});

test("why a pod cannot start is told without the pod's Secrets", async ({ box, expect }) => {
  await box.kube.create(secrets, { metadata: box.at('key'), stringData: { KEY: 'swordfish' } });
  const container = { image: 'registry.invalid/swordfish:1', envFrom: [{ secretRef: { name: 'key' } }] };
  await box.create('app', { provision: box.job('+app', '', { container }) });
  const status = await box.reason('app', 'PodBlocked');
  expect(status.ready.message).toContain('registry.invalid/[redacted]:1');
  expect(JSON.stringify([status, await box.event('PodBlocked')])).not.toContain('swordfish');
  await box.deleted('app');
});

test('an edit replaces a Job that cannot start, and deletion stops one', async ({ box, expect }) => {
  const stuck = box.job('stuck', '', { container: { image: 'registry.invalid/missing:1' } });
  await Promise.all([box.create('edited', { provision: stuck }), box.create('deleted', { provision: stuck })]);
  await Promise.all([box.reason('edited', 'PodBlocked'), box.reason('deleted', 'PodBlocked')]);
  await box.edit('edited', { provision: box.job('fixed') });
  await Promise.all([box.phase('edited', 'Ready'), box.deleted('deleted')]);
  expect(box.ledger()).toEqual(['fixed']);
});

test('a failed compensation is reported and retried until a corrected teardown works', async ({ box, expect }) => {
  const teardown = box.job('broken', 'echo denied; exit 4');
  await box.create('app', {
    provision: box.job('+app', 'exit 1'),
    teardown,
    retry: { attempts: 1, initialBackoff: '1h' },
  });
  const { ready, phase } = await box.reason('app', 'UndoFailed');
  expect([phase, ready.message]).toEqual([
    'Failed',
    expect.stringMatching(/^Undoing.*exit code 4: denied.*The failure: .*exit code 1/),
  ]);
  await box.edit('app', { teardown: box.job('-app', box.gate('go')) });
  expect((await box.status('app', 'answered', () => true)).ready.reason).toBe('Compensating');
  box.open('go');
  await box.says('app', /It was undone by the teardown Job/);
  expect(box.ledger()).toEqual(['+app', 'broken', '-app']);
});

test('cancelling a provision stops its Job, compensates, and holds until a retry', async ({ box, expect }) => {
  await box.create('app', { provision: box.job('+app', box.gate('go')) });
  await box.noted('+app');
  const { runId } = await box.workflow('app').describe();
  await box.workflow('app').cancel();
  expect((await box.phase('app', 'Failed')).ready.reason).toBe('Cancelled');
  expect((await box.settled('app', runId)).status.name).toBe('CANCELLED');
  expect(box.ledger()).toEqual(['+app', '-app']);
  expect((await box.list(pods)).filter(({ status }) => status.phase === 'Running')).toEqual([]);

  box.open('go');
  await box.annotate('app', 'retry', '1');
  await box.phase('app', 'Ready');
  expect(box.ledger()).toEqual(['+app', '-app', '+app']);
});

test('cancelling does not interrupt an undo', async ({ box, expect }) => {
  const teardown = box.job('-app', `${box.gate('go')}; echo undone >> ledger`);
  await box.create('app', { provision: box.job('+app', 'exit 1'), teardown, retry: ONCE });
  await box.noted('-app');
  await box.workflow('app').cancel();
  await until('a look after the cancellation', async () =>
    /CancelRequestedEventAttributes.*Record the cancellation/.test(await box.historyText('app')),
  );
  box.open('go');
  await box.reason('app', 'ProvisionFailed');
  expect(box.ledger()).toEqual(['+app', '-app', 'undone']);
});

test.for(['Never', 'OnFailure'])(
  'with restartPolicy %s, a failed pod is reported at once, and an edit or deletion does not wait for the next',
  async (restartPolicy, { box, expect }) => {
    const provision = box.job('bad', 'echo bad credentials; exit 1', { backoffLimit: 99, pod: { restartPolicy } });
    for (const name of ['edited', 'deleted']) await box.create(name, { provision });
    for (const name of ['edited', 'deleted'])
      await box.says(name, /has a pod that failed: .*exit code 1: bad credentials.*backoffLimit/);
    await box.edit('edited', { provision: box.job('fixed') });
    await Promise.all([box.phase('edited', 'Ready'), box.deleted('deleted')]);
    expect(
      box
        .ledger()
        .filter((entry) => entry !== 'bad')
        .sort(),
    ).toEqual(['-deleted', 'fixed']);
  },
);

test('an edit that leaves the provision alone does not cut short the undo of a cancelled run', async ({
  box,
  expect,
}) => {
  const spec = { provision: box.job('+app', box.gate('go')), teardown: box.job('broken', 'exit 1'), retry: SLOW_RETRY };
  await box.create('app', spec);
  await box.noted('+app');
  await box.workflow('app').cancel();
  await box.reason('app', 'UndoFailed');
  box.open('go');
  await box.edit('app', { teardown: box.job('-app') });
  await box.phase('app', 'Ready');
  expect(box.ledger()).toEqual(['+app', 'broken', '-app', '+app']);
});
