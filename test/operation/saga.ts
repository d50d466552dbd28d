import { controllerRevisions, events } from '../../api/objects.js';
import { cli } from '../support/cli.js';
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

  test("an application's log outlives the undo, and needs no ID", async ({ box, expect }) => {
    const env = new Environment(box);
    const log = `ERROR: column email exists\n${'    at migrate (db.js:1:1)\n'.repeat(25)}`;
    await env.create([env.app('db'), env.running('tofu', '+tofu', `printf '${log}'; exit 3`, ['db'])]);
    const { message, operationId } = await env.reason('ProvisionFailed');
    expect(message).toMatch(
      /^Application tofu failed: Job tofu\/provision .*code 3: ERROR: column email exists\. It was undone: [\w ]*$/,
    );
    expect(await env.children()).toEqual([]);
    const said = (await box.list(events)).filter(({ involvedObject }) => involvedObject.kind === 'Operation');
    expect(said.map(({ message }) => message).join('\n')).toContain('column email exists');
    expect(said.map(({ message }) => message).join('\n')).not.toContain(operationId);

    const names = ['operation/env', 'operation/env/tofu', 'operation/env --step tofu/provision'];
    for (const name of [...names, `Operation ${box.namespace}/env/tofu`]) {
      const { stdout, output } = await cli(box, `logs ${name}`).result();
      expect([stdout, output]).toEqual([log, expect.stringContaining('==> operation/env/tofu/provision (failed)')]);
    }
    expect((await cli(box, 'status operation/env/tofu').result()).stdout).toMatch(/^operation\/env\/tofu.* Failed/);
    expect((await cli(box, 'logs operation/env/tfu').result()).output).toContain('Its steps are db, tofu.');
    expect((await cli(box, 'delete operation/env/tofu').result()).output).toContain('is a step');

    await env.edit({ applications: [env.app('db')] });
    const { history } = await env.phase('Reconciled');
    expect((await box.names(controllerRevisions)).filter((name) => name.startsWith('env-'))).toEqual(
      history.map(({ revision }) => revision).sort(),
    );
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
    const bad = env.running('bad', '+bad', 'echo no room; exit 1', ['db'], { teardown: undefined });
    const retry = { attempts: 1, initialBackoff: '1h', maxBackoff: '1h' };
    await env.create([env.app('db', [], { teardown: box.job('-stuck', 'echo locked; exit 1'), retry }), bad]);
    await env.status('UndoFailed', ({ reason, message }) => reason === 'UndoFailed' && /db: .*locked/.test(message));
    expect(await cli(box, 'logs operation/env').result()).toMatchObject({
      stdout: 'no room\nlocked\n',
      output: expect.stringContaining('The undo of operation/env is failing.'),
    });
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
