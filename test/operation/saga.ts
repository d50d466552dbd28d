import { feature as test } from '../support/feature.js';
import { Environment } from './environment.js';

export function saga() {
  test('independent applications run side by side, and a failure tears all down in reverse', async ({
    box,
    expect,
  }) => {
    const env = new Environment(box);
    await env.create([
      env.app('never', ['bad']),
      env.running('bad', '+bad', `${box.gate('fail')}; [ -e mended ]`, ['db']),
      env.running('slow', '+slow', `${box.gate('finish')}; echo slow-done >> ledger`, ['db']),
      env.app('db'),
    ]);
    await Promise.all([box.noted('+bad'), box.noted('+slow')]);
    const { applications } = await env.says(/^1\/4 ready\. bad: Running Job .*; slow: Running Job/);
    expect(applications.map(({ phase }) => phase)).toEqual(['Pending', 'Deploying', 'Deploying', 'Ready']);
    box.open('fail');
    await env.reason('Compensating');
    box.open('finish');
    const undone = await env.reason('ProvisionFailed');
    expect(undone).toMatchObject({ phase: 'Failed', ready: '0/4', owesTeardown: false, failure: { parts: ['bad'] } });
    expect(undone.applications.map(({ phase }) => phase)).toEqual(['NotStarted', 'Failed', 'TornDown', 'TornDown']);
    expect(box.ledger().slice(3)).toEqual(['-bad', 'slow-done', '-slow', '-db']);
    expect((await env.settled()).status.name).toBe('FAILED');

    await env.edit({ ttl: '1h' });
    await env.reason('ProvisionFailed');
    expect(box.ledger()).toHaveLength(7);
    box.open('mended');
    await env.annotate('retry', '1');
    expect((await env.phase('Reconciled')).ready).toBe('4/4');
  });

  test('with onFailure: Keep nothing is undone, and a retry runs only what failed', async ({ box, expect }) => {
    const env = new Environment(box);
    await env.create([env.app('db'), env.running('api', '+api', '[ -e mended ]', ['db'])], { onFailure: 'Keep' });
    expect((await env.reason('ProvisionFailed')).message).toMatch(
      /exit code 1\. Nothing was undone, because onFailure is Keep$/,
    );
    box.open('mended');
    await env.annotate('retry', '1');
    await env.phase('Reconciled');
    expect(box.ledger()).toEqual(['+db', '+api', '+api']);
  });

  test('a compensation that fails says so, and takes a corrected teardown', async ({ box, expect }) => {
    const env = new Environment(box);
    const bad = env.running('bad', '+bad', 'exit 1', ['db'], { teardown: undefined });
    const retry = { attempts: 1, initialBackoff: '1h', maxBackoff: '1h' };
    await env.create([env.app('db', [], { teardown: box.job('-stuck', 'echo locked; exit 1'), retry }), bad]);
    await env.status('UndoFailed', ({ reason, message }) => reason === 'UndoFailed' && /db: .*locked/.test(message));
    const teardown = box.job('-db', box.gate('go'));
    await env.edit({ applications: [env.app('db', [], { retry, teardown }), env.app('bad', ['db'])] });
    // Whoever waits for the edit must not be given the old failure as its outcome.
    expect((await env.status('answered', () => true)).reason).toBe('Compensating');
    expect((await env.says(/db: Running Job/)).reason).toBe('Compensating');
    box.open('go');
    await env.phase('Reconciled');
    expect(box.ledger()).toEqual(['+db', '+bad', '-stuck', '-db', '+db', '+bad']);
  });

  test('cancelling its run stops the Jobs, and is compensated', async ({ box, expect }) => {
    const env = new Environment(box);
    await env.create([env.app('db'), env.running('api', '+api', box.gate('never'), ['db'])]);
    await box.noted('+api');
    await env.workflow.cancel();
    expect((await env.reason('Cancelled')).message).toContain('was torn down');
    expect(box.ledger()).toEqual(['+db', '+api', '-api', '-db']);
    expect((await env.settled()).status.name).toBe('CANCELLED');
  });

  test('a faulty list is refused before anything runs', async ({ box, expect }) => {
    const env = new Environment(box);
    await expect(env.create([env.app('a'), env.app('a')])).rejects.toThrow(/applications\[1\]: Duplicate value/);
    await expect(env.create([])).rejects.toThrow(/spec.applications/);
    await expect(env.create([env.app('A_')])).rejects.toThrow(/applications\[0\].name/);
    await expect(env.create([env.app('a')], { ttl: '1d' })).rejects.toThrow(/must be a duration/);
    await expect(env.create([env.app('a')], { expireAt: 'tomorrow' })).rejects.toThrow(/spec.expireAt/);

    await env.create([env.app('free'), env.app('a', ['b']), env.app('b', ['a'])]);
    expect((await env.reason('DependencyCycle')).message).toContain('a -> b -> a');
    await env.edit({ applications: [env.app('free'), env.app('a', ['dv'])] });
    expect((await env.reason('InvalidSpec')).message).toContain('a needs "dv", which is unknown');
    const teardown = box.job('-a', '', { container: { command: 'rm' } });
    await env.edit({ applications: [env.app('free'), env.app('a', ['free'], { teardown })] });
    expect((await env.reason('InvalidSpec')).message).toMatch(
      /spec\.applications\[1\]\.teardown.*command must be a list/,
    );
    expect(await env.children()).toEqual([]);
    await env.deleted();
    expect(box.ledger()).toEqual([]);
  });
}
