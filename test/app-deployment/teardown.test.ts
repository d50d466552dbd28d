import { appDeployments } from '../../api/app-deployment.js';
import { jobs, namespaces, pods } from '../../api/objects.js';
import { feature as test } from '../support/feature.js';

test('deletion runs the teardown workflow and its Job, and leaves nothing', async ({ box, expect }) => {
  await box.provisioned('app', { teardown: box.job('-app', box.gate('go')) });
  await box.delete('app');
  await box.noted('-app');
  const { workflow } = await box.phase('app', 'Deleting');
  expect(await box.names(jobs)).toEqual(['provision-app', 'teardown-app']);
  box.open('go');
  await box.gone('app');
  const run = await box.settled('app', workflow.runId);
  expect([run.type, run.status.name]).toEqual(['teardown', 'COMPLETED']);
  await expect.poll(() => box.leftovers(), { timeout: 20_000 }).toEqual([]);
  expect(box.ledger()).toEqual(['+app', '-app']);
});

test('nothing provisioned means no teardown, and no teardown means none', async ({ box, expect }) => {
  await box.create('waiting', { dependencies: ['missing'] });
  await box.phase('waiting', 'Pending');
  await box.deleted('waiting');
  await box.provisioned('bare', { teardown: undefined });
  await box.deleted('bare');
  expect(box.ledger()).toEqual(['+bare']);
});

test('deletion lets a working provision finish, and only then tears down', async ({ box, expect }) => {
  await box.create('app', { provision: box.job('+app', `${box.gate('go')}; echo done >> ledger`) });
  await box.noted('+app');
  await box.delete('app');
  expect((await box.phase('app', 'Deleting')).ready.message).toContain('Running Job provision-app');
  box.open('go');
  await box.gone('app');
  expect(box.ledger()).toEqual(['+app', 'done', '-app']);
});

test('a failed teardown keeps the finalizer, is retried past `attempts`, and picks up a correction', async ({
  box,
  expect,
}) => {
  await box.provisioned('app', { teardown: box.job('broken', 'echo in use; exit 9') });
  await box.delete('app');
  await box.noted('broken', 4);
  const { message } = await box.event('TeardownFailed');
  expect(message).toMatch(/\(attempt \d\) failed: .*exit code 9: in use\. The next attempt follows after (100|200)ms/);
  expect((await box.get('app')).metadata.finalizers).toEqual(['windlass.dev/teardown']);
  await box.edit('app', { teardown: box.job('-app') });
  await box.gone('app');
  expect(box.ledger().at(-1)).toBe('-app');
});

test('an edit that breaks the teardown stalls the object, and deletion uses the last valid one', async ({
  box,
  expect,
}) => {
  await box.provisioned('app');
  await box.edit('app', { teardown: box.job('-v2') });
  await box.phase('app', 'Ready');
  await box.edit('app', { teardown: box.job('-v3', '', { container: { command: 'delete' } }) });
  expect((await box.reason('app', 'InvalidSpec')).ready.message).toContain('spec.teardown.template.spec.containers');
  await box.deleted('app');
  expect(box.ledger()).toEqual(['+app', '-v2']);
});

test('abandon lets a deleted object go without teardown, also while its Job hangs', async ({ box, expect }) => {
  await box.provisioned('app', { teardown: box.job('hangs', 'sleep 999') });
  await box.provisioned('held');
  await box.provisioned('holder', { dependencies: ['held'] });
  await Promise.all([box.delete('app'), box.delete('held')]);
  await box.noted('hangs');
  await Promise.all([box.annotate('app', 'abandon', 'true'), box.annotate('held', 'abandon', 'true')]);
  await Promise.all([box.gone('app'), box.gone('held')]);
  expect((await box.event('Abandoned')).type).toBe('Warning');
  await box.deleted('holder');
  expect(box.ledger()).toEqual(['+app', '+held', '+holder', 'hangs', '-holder']);
  await expect.poll(() => box.leftovers(), { timeout: 30_000 }).toEqual([]);
});

test('a cancelled teardown waits until a retry', async ({ box, expect }) => {
  await box.provisioned('app', { teardown: box.job('-app', box.gate('go')) });
  await box.delete('app');
  await box.noted('-app');
  await box.workflow('app').cancel();
  expect((await box.reason('app', 'Cancelled')).phase).toBe('Deleting');
  await box.settled('app');
  box.open('go');
  await box.annotate('app', 'retry', '1');
  await box.gone('app');
  expect(box.ledger()).toEqual(['+app', '-app', '-app']);
});

test("another controller's finalizer keeps the object, as Deleted", async ({ box, expect }) => {
  await box.create('app', {}, { finalizers: ['example.com/keep'] });
  await box.phase('app', 'Ready');
  await box.delete('app');
  await box.phase('app', 'Deleted');
  await box.settled('app');
  expect((await box.get('app')).metadata.finalizers).toEqual(['example.com/keep']);
});

test('removing the finalizer by hand ends the workflow and frees the pods', async ({ box, expect }) => {
  await box.create('app', { provision: box.job('+app', box.gate('go')) });
  await box.noted('+app');
  await box.delete('app');
  await box.kube.merge(appDeployments, box.at('app'), { metadata: { finalizers: null } });
  await box.settled('app');
  box.open('go');
  const finalizers = async () => (await box.list(pods)).flatMap(({ metadata }) => metadata.finalizers ?? []);
  await expect.poll(finalizers, { timeout: 30_000 }).toEqual([]);
});

test('in a namespace that is being deleted, it says how to go on, and that works', async ({ box, expect }) => {
  await box.provisioned('app');
  await box.create('idle', { dependencies: ['missing'] });
  await box.phase('idle', 'Pending');
  await box.kube.merge(namespaces, { name: box.namespace }, { metadata: { labels: { 'windlass.dev/guard': 'off' } } });
  await box.kube.delete(namespaces, { name: box.namespace });
  await box.gone('idle');
  const { work } = await box.says('app', /namespace is being deleted.*windlass\.dev\/abandon=true/);
  expect(work.failures).toBe(0);
  await box.annotate('app', 'abandon', 'true');
  await expect.poll(() => box.kube.get(namespaces, { name: box.namespace }), { timeout: 60_000 }).toBeUndefined();
});

test('a copy of a provisioned object under a new name owes no teardown', async ({ box, expect }) => {
  await box.provisioned('app');
  const { annotations } = (await box.get('app')).metadata;
  await box.create('copy', { dependencies: ['missing'] }, { annotations });
  await box.phase('copy', 'Pending');
  await box.deleted('copy');
  expect(box.ledger()).toEqual(['+app']);
});

test('the finalizer and the marks of a provision are put back after kubectl replace', async ({ box, expect }) => {
  await box.provisioned('app');
  const marks = async () => {
    const { annotations, finalizers } = (await box.get('app')).metadata;
    return { annotations, finalizers };
  };
  const before = await marks();
  expect(before.annotations).toHaveProperty(['windlass.dev/provisioned-by']);
  const replaced = await box.kubectl(['replace', '-f', '-', '-o', 'json'], JSON.stringify(box.manifest('app')));
  expect(JSON.parse(replaced.stdout).metadata.annotations).toBeUndefined();
  await expect.poll(marks, { timeout: 60_000 }).toEqual(before);
  await box.deleted('app');
  expect(box.ledger()).toEqual(['+app', '-app']);
});
