// The order of updates. That of first provisions and of teardowns is in dependencies.test.ts.
import { Environment } from '../operation/environment.js';
import { feature as test } from '../support/feature.js';
import { emit } from '../support/sandbox.js';

const NEEDS = { db: [], migrate: ['db'], seed: ['db', 'migrate'], app: ['db', 'seed'] };

/** Only db has outputs, so nothing but the graph tells app to wait for migrate. The second migration takes a while. */
function applications(box, version) {
  const scripts = { db: emit({ version }), migrate: '[ $DEP_DB_VERSION = 1 ] || sleep 3; echo migrated >> ledger' };
  return Object.entries(NEEDS).map(([name, dependencies]) => ({
    name,
    dependencies,
    provision: box.job(name, scripts[name]),
  }));
}

const ONE_ROUND = ['db', 'migrate', 'migrated', 'seed', 'app'];

test('new outputs run each AppDeployment once, after everything upstream of it', async ({ box, expect }) => {
  for (const { name, ...spec } of applications(box, 1)) await box.create(name, spec);
  await box.phase('app', 'Ready');
  await box.edit('db', { provision: applications(box, 2)[0].provision });
  await box.status('app', 'provisioned again', ({ finishedSteps }) => finishedSteps === 2);
  expect(box.ledger()).toEqual([...ONE_ROUND, ...ONE_ROUND]);
});

test("new outputs run each of an Operation's applications once, after everything upstream", async ({ box, expect }) => {
  const env = new Environment(box);
  await env.provisioned(applications(box, 1));
  await env.edit({ applications: applications(box, 2) });
  await env.phase('Reconciled');
  expect(box.ledger()).toEqual([...ONE_ROUND, ...ONE_ROUND]);
});

test('an edit, a new object and a second attempt all wait for an update far upstream', async ({ box, expect }) => {
  await box.create('a');
  await box.create('b', { dependencies: ['a'] });
  await box.create('c', { dependencies: ['b'] });
  await box.provisioned('edited', { dependencies: ['c'] });
  const failsOnce = box.job('+flaky', `${box.gate('fail')}; [ -e once ] || { : > once; exit 1; }`);
  await box.create('flaky', { dependencies: ['c'], provision: failsOnce });
  await box.noted('+flaky');

  await box.edit('a', { provision: box.job('+a2', box.gate('a2')) });
  await box.edit('edited', { provision: box.job('+edited2') });
  await box.create('new', { dependencies: ['c'] });
  box.open('fail');
  for (const name of ['edited', 'new', 'flaky']) await box.says(name, /^Waiting for a$/);
  expect((await box.get('flaky')).status.work.failures).toBe(1);
  await box.noted('+a2');
  box.open('a2');
  for (const name of ['edited', 'new', 'flaky']) await box.phase(name, 'Ready');
  expect(box.ledger().slice(5, 6)).toEqual(['+a2']);
  expect(box.ledger().slice(6).sort()).toEqual(['+edited2', '+flaky', '+new']);
});
