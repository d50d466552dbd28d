import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { configMaps, secrets } from '../../api/objects.js';
import { Environment } from '../operation/environment.js';
import { cli } from '../support/cli.js';
import { feature as test } from '../support/feature.js';
import { emit } from '../support/sandbox.js';
import { approve, awaited, planJob, succeeds } from './support.js';

const drifted = (status, reason) => status.conditions.find((one) => one.type === 'Drifted' && one.reason === reason);
const provisions = (box) => box.ledger().filter((line) => !line.startsWith('?'));

export function driftAndReruns() {
  test('drift is reported and leaves it Ready, and a failed check is no drift', async ({ box, expect }) => {
    const plan = box.job('?db', `[ ! -e broken ] || exit 1; ${emit({ changes: true, summary: 'a role is gone' })}`);
    box.open('broken');
    await box.provisioned('db', { plan, drift: { every: '5s' }, retry: { attempts: 1 } });
    const failed = await box.status('db', 'checked', (status) => drifted(status, 'CheckFailed'));
    expect([failed.ready.status, drifted(failed, 'CheckFailed').status]).toEqual(['True', 'Unknown']);
    rmSync(join(box.dir, 'broken'));
    const found = await box.status('db', 'drifted', (status) => drifted(status, 'Drifted'));
    expect([found.ready.status, drifted(found, 'Drifted').message]).toEqual(['True', 'a role is gone']);
    await box.settled('db');
    expect(await succeeds(cli(box, 'status'))).toMatch(/Drifted.*a role is gone/);
    await box.edit('db', { drift: null });
    await box.status('db', 'without drift', (status) => !drifted(status, 'Drifted'));
    expect(provisions(box)).toEqual(['+db']);
  });

  test('a repair waits for approval, and one that fails is not torn down', async ({ box, expect }) => {
    const provision = box.job('+db', '[ ! -e broken ] || exit 1');
    const drift = { every: '5s', action: 'Repair' };
    await box.provisioned('db', {
      provision,
      plan: planJob(box, 'db'),
      drift,
      approval: 'Updates',
      retry: { attempts: 1 },
    });
    const plan = await awaited(box, 'db');
    box.open('broken');
    await approve(box, 'db', plan);
    const { history } = await box.reason('db', 'ProvisionFailed');
    expect(history.at(-1)).toMatchObject({ cause: 'it has drifted', outcome: 'Failed' });
    expect(provisions(box)).toEqual(['+db', '+db']);
  });

  test('a change to the data in rerunOn provisions again, and dependants follow only new outputs', async ({
    box,
    expect,
  }) => {
    await box.kube.create(configMaps, { metadata: box.at('files'), data: { 'main.tf': 'one' } });
    await box.kube.create(secrets, { metadata: box.at('admin'), stringData: { password: 'hunter2' } });
    const rerunOn = [{ configMap: 'files' }, { secret: 'admin' }];
    const provision = box.job('+db', `if [ -e moved ]; then ${emit({ host: 'b' })}; else ${emit({ host: 'a' })}; fi`);
    const [db, twin] = await Promise.all([
      box.provisioned('db', { provision, rerunOn }),
      box.provisioned('twin', { provision: box.job('?twin'), teardown: undefined, rerunOn }),
      box.provisioned('api', { dependencies: ['db'] }),
    ]);
    // The same password gives each object another digest, so nobody can look it up.
    expect(db.rerunOn[1].digest).not.toBe(twin.rerunOn[1].digest);
    await box.deleted('twin');

    const labelled = await box.kube.merge(configMaps, box.at('files'), { metadata: { labels: { a: 'b' } } });
    await box.status('db', 'up to date', ({ rerunOn: [files] }) => files.version === labelled.metadata.resourceVersion);
    await box.kube.merge(configMaps, box.at('files'), { data: { 'main.tf': 'two' } });
    await box.status('db', 'rerun', ({ history, phase }) => history.length === 2 && phase === 'Ready');
    box.open('moved');
    await box.kube.merge(secrets, box.at('admin'), { stringData: { password: 'other' } });
    await box.noted('+api', 2);
    expect(provisions(box)).toEqual(['+db', '+api', '+db', '+db', '+api']);
    expect((await box.get('db')).status.history.map(({ cause }) => cause)).toEqual([
      undefined,
      'ConfigMap files changed',
      'Secret admin changed',
    ]);
    await Promise.all([box.deleted('api'), box.deleted('db')]);
    expect(await box.leftovers()).toEqual(['admin']);
  });

  test('rerun runs one application, or all of an Operation in order', async ({ box, expect }) => {
    const env = new Environment(box);
    await env.provisioned([env.app('api', ['db']), env.running('db', '+db', 'sleep 1; echo done >> ledger')]);
    await succeeds(cli(box, 'rerun operation/env/api'));
    await env.phase('Reconciled');
    await succeeds(cli(box, 'rerun operation/env'));
    expect(box.ledger().slice(3)).toEqual(['+api', '+db', 'done', '+api']);
  });
}
