import { controllerRevisions } from '../../api/objects.js';
import { cli } from '../support/cli.js';
import { feature as test } from '../support/feature.js';
import { emit } from '../support/sandbox.js';
import { Environment } from './environment.js';

export function edits() {
  test('an edit runs only what differs, once each, and removes last', async ({ box, expect }) => {
    const env = new Environment(box);
    const db = (version) => env.running('db', `+db${version}`, emit({ version }));
    const api = env.running('api', '+api$DEP_DB_VERSION', '', ['db']);
    const web = (entry) => env.running('web', `${entry}$DEP_DB_VERSION`, '', ['api', 'db']);
    await env.provisioned([db(1), api, web('+web'), env.app('old', ['db']), env.app('same')]);
    const before = box.ledger().length;

    await env.edit({ applications: [db(2), api, web('+site'), env.app('new', ['web']), env.app('same')] });
    const { applications } = await env.phase('Reconciled');
    expect(box.ledger().slice(before)).toEqual(['+db2', '+api2', '+site2', '+new', '-old']);
    expect(applications.map(({ name }) => name)).toEqual(['db', 'api', 'web', 'new', 'same']);
    expect((await box.names(controllerRevisions)).filter((name) => name.startsWith('env-'))).toHaveLength(2);
  });

  test('a failed update goes back to the last good set, and removes nothing of it', async ({ box, expect }) => {
    const env = new Environment(box);
    const good = [env.app('db'), env.app('api', ['db']), env.app('old')];
    await env.provisioned(good);
    const applications = [
      env.running('db', '+db2', ''),
      env.app('cache', ['db']),
      env.running('api', '+api2', 'echo no such table; exit 1', ['db', 'cache']),
    ];
    await env.edit({ applications });
    expect((await env.reason('ProvisionFailed')).message).toMatch(/api failed.*the last good applications are back$/);
    expect(box.ledger().slice(3)).toEqual(['+db2', '+cache', '+api2', '+api', '+db', '-cache']);
    expect((await cli(box, 'logs operation/env/api').result()).stdout).toBe('no such table\n');

    await env.edit({ applications: good });
    expect((await env.phase('Reconciled')).failure).toBeUndefined();
    expect(box.ledger()).toHaveLength(9);
  });

  test('what was rolled back to is removed by its own teardown, also if that fails at first', async ({
    box,
    expect,
  }) => {
    const env = new Environment(box);
    await env.provisioned([env.app('db', [], { teardown: box.job('-db', '[ -e once ] || { : > once; exit 1; }') })]);
    await env.edit({ applications: [env.running('db', '+db2', 'exit 1', [], { teardown: box.job('-db2') })] });
    await env.reason('ProvisionFailed');
    await env.deleted();
    expect(box.ledger()).toEqual(['+db', '+db2', '+db', '-db', '-db']);
  });

  test('a rollback that fails is reported, and retried until it works', async ({ box, expect }) => {
    const env = new Environment(box);
    await env.provisioned([env.running('db', '+db', '[ ! -e migrated ] || [ -e mended ]')]);
    const bad = env.running('bad', '+bad', 'exit 1', ['db'], { teardown: undefined });
    await env.edit({ applications: [env.running('db', '+db2', ': > migrated'), bad] });
    await env.reason('UndoFailed');
    box.open('mended');
    await env.reason('ProvisionFailed');
    expect(box.ledger().at(-1)).toBe('+db');
    expect(await env.children()).toHaveLength(1);
  });

  test('an AppDeployment that is edited or deleted by hand is put back', async ({ box, expect }) => {
    const env = new Environment(box);
    await env.provisioned([env.app('db')]);
    const name = await env.child('db');
    await box.edit(name, { timeout: '5s' });
    await expect.poll(async () => (await box.get(name)).spec.timeout, { timeout: 30_000 }).toBe('1h');
    await box.delete(name);
    await box.noted('+db', 2);
    expect((await box.phase(name, 'Ready')).inherited).toBe(true);
    await env.phase('Reconciled');
    expect(box.ledger()).toEqual(['+db', '-db', '+db']);
  });
}
