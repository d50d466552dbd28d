import { operations } from '../../api/operation.js';
import { Environment } from '../operation/environment.js';
import { cli, file } from '../support/cli.js';
import { feature as test } from '../support/feature.js';
import { emit } from '../support/sandbox.js';
import { succeeds } from './support.js';

/** Runs `windlass apply` or `windlass plan` on the Operation with these applications. */
function onFile(box, command: string, applications) {
  const { apiVersion, kind } = operations;
  const manifest = { apiVersion, kind, metadata: { name: 'env' }, spec: { applications } };
  return succeeds(cli(box, `${command} -f ${file(box, 'env.yaml', manifest)}`));
}

export function renames() {
  test('previousNames keeps outputs and history, runs neither Job, and frees the old name', async ({ box, expect }) => {
    const env = new Environment(box);
    const db = env.running('db', '+db', emit({ host: 'pg' }), [], { deletionPolicy: 'Protect' });
    const database = { ...db, name: 'database', previousNames: ['db'] };
    const api = (needed) => env.running('api', '+api $DEP_DB_HOST/$DEP_DATABASE_HOST', '', [needed]);
    await onFile(box, 'apply', [db, api('db')]);
    expect(await onFile(box, 'plan', [database, api('database')])).toContain('it is renamed to database');
    await onFile(box, 'apply', [database, api('database')]);
    expect((await env.phase('Reconciled')).applications).toMatchObject([
      { name: 'database', outputs: { host: 'pg' } },
      { name: 'api' },
    ]);
    expect(await succeeds(cli(box, 'history operation/env/database'))).toContain('The first spec on record');
    expect(box.ledger()).toEqual(['+db', '+api pg/', '+api /pg']);

    await succeeds(cli(box, 'rollback operation/env'));
    await onFile(box, 'apply', [database, api('database')]);
    expect(box.ledger().slice(3)).toEqual(['+api pg/', '+api /pg']);

    const other = env.app('db', ['database'], { provision: box.job('+other'), teardown: box.job('-other') });
    await env.edit({
      applications: [{ ...db, name: 'database', deletionPolicy: 'Teardown' }, other, env.app('last', ['db'])],
    });
    await env.phase('Reconciled');
    await env.deleted();
    expect(box.ledger().slice(5)).toEqual(['+other', '+last', '-api', '-last', '-other', '-db']);
  });

  test('a rename is undone with the edit that fails', async ({ box, expect }) => {
    const env = new Environment(box);
    await env.provisioned([env.app('db')]);
    const database = { ...env.app('db'), name: 'database', previousNames: ['db'] };
    await env.edit({ applications: [database, env.running('api', '+api', 'exit 1', ['database'])] });
    const { applications } = await env.reason('ProvisionFailed');
    expect(applications.filter(({ appDeployment }) => appDeployment).map(({ name }) => name)).toEqual(['db']);
    expect(box.ledger()).toEqual(['+db', '+api', '-api']);
  });

  test('without previousNames, the same teardown and outputs spare the dropped application', async ({
    box,
    expect,
  }) => {
    const env = new Environment(box);
    const db = (name, password, script = ':') =>
      env.running(name, `+${name}`, `${script}; ${emit({ host: 'pg', password })}`, [], {
        teardown: box.job('dropdb'),
        secretOutputs: ['password'],
      });
    await onFile(box, 'apply', [db('db', 'first-secret')]);
    expect(await onFile(box, 'plan', [db('database', 'first-secret')])).toMatch(
      /DESTRUCTIVE.*give database previousNames: \[db\]/,
    );

    await env.edit({ applications: [db('broken', 'first-secret', 'exit 1')] });
    await env.reason('ProvisionFailed');
    await env.edit({ applications: [db('database', 'first-secret')] });
    await env.status('renamed', ({ phase, applications }) => phase === 'Reconciled' && applications.length === 1);
    expect((await box.event('Retained')).message).toContain('the same thing under another name');
    expect(box.ledger()).toEqual(['+db', '+broken', '+database']);

    await env.edit({ applications: [db('another', 'second-secret')] });
    await env.status('replaced', ({ phase, applications }) => phase === 'Reconciled' && applications.length === 1);
    expect(box.ledger().slice(3)).toEqual(['+another', 'dropdb']);
  });
}
