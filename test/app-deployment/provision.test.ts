import { FINALIZER } from '../../api/labels.js';
import { controllerRevisions, jobs, pods, resource, serviceAccounts } from '../../api/objects.js';
import { feature as test } from '../support/feature.js';
import { until } from '../support/until.js';

const quotas = resource('v1', 'ResourceQuota');

test('provision runs a real Job once, turns Ready, and leaves no workflow running', async ({ box, expect }) => {
  const provision = { ...box.job('+app', 'echo hello from the job'), backoffLimit: undefined };
  await box.create('app', { provision }, { labels: { team: 'a', 'app.kubernetes.io/instance': 'gitops' } });
  const status = await box.phase('app', 'Ready');

  expect(box.ledger()).toEqual(['+app']);
  expect(status.conditions.map(({ type, status }) => [type, status])).toEqual([['Ready', 'True']]);
  const run = await box.settled('app');
  expect([run.type, run.status.name]).toEqual(['provision', 'COMPLETED']);
  expect(status.workflow).toMatchObject({ id: `windlass/appdeployment/${box.namespace}/app`, runId: run.runId });

  const job = await box.kube.get(jobs, box.at('provision-app'));
  expect(job.spec).toMatchObject({ backoffLimit: 4, podReplacementPolicy: 'Failed', activeDeadlineSeconds: 3600 });
  expect(job.spec.template.spec.restartPolicy).toBe('Never');
  expect(job.metadata.ownerReferences).toBeUndefined();
  expect(job.metadata.labels.team).toBe('a');
  expect(job.metadata.labels['app.kubernetes.io/instance']).toBeUndefined();
  expect((await box.kubectl(['logs', 'job/provision-app'])).stdout).toBe('hello from the job\n');
  expect((await box.list(pods))[0].metadata.finalizers ?? []).not.toContain(FINALIZER.result);
  expect((await box.event('Provisioned')).involvedObject.name).toBe('app');
  expect((await box.kubectl(['get', 'windlass'])).stdout).toMatch(/PHASE +READY +AGE +MESSAGE\n\S*app +Ready +True/);
});

test('a plain provision is at most 30 history events, named, and found by search', async ({ box, stack, expect }) => {
  await box.provisioned('app');
  const run = await box.settled('app');
  expect(run.historyLength).toBeLessThanOrEqual(30);
  expect(await run.staticSummary()).toBe(`AppDeployment ${box.namespace}/app`);
  const query = `WindlassKind = 'AppDeployment' AND WindlassNamespace = '${box.namespace}' AND WindlassName = 'app'`;
  await expect.poll(async () => (await stack.temporal.workflow.count(query)).count, { timeout: 20_000 }).toBe(1);
});

test('the defaults are visible in the stored spec', async ({ box, expect }) => {
  const { spec } = await box.create('app', { retry: undefined });
  expect(spec).toMatchObject({
    retry: { attempts: 3, initialBackoff: '10s', maxBackoff: '5m' },
    timeout: '1h',
    onFailure: 'Compensate',
  });
});

test('both Jobs get OPERATION_ID as literal text, over a value of their own', async ({ box, expect }) => {
  const container = { env: [{ name: 'OPERATION_ID', value: 'mine' }] };
  const opId = 'op $(HOME) $$';
  await box.provisioned('app', {
    opId,
    provision: box.job('+$OPERATION_ID', '', { container }),
    teardown: box.job('-$OPERATION_ID'),
  });
  await box.provisioned('plain', { provision: box.job('${OPERATION_ID-unset}') });
  await box.deleted('app');
  expect(box.ledger()).toEqual([`+${opId}`, 'unset', `-${opId}`]);
});

test('any valid JobSpec runs: init containers, several containers and indexed completions', async ({ box, expect }) => {
  const container = (name, entry) => ({ ...box.job(entry).template.spec.containers[0], name });
  const spec = { initContainers: [container('first', 'init')], containers: [container('a', 'a'), container('b', 'b')] };
  await box.provisioned('with.dots', { provision: { completions: 2, completionMode: 'Indexed', template: { spec } } });
  expect(box.ledger().sort()).toEqual(['a', 'a', 'b', 'b', 'init', 'init']);
});

test('a changed provision runs again under a new name, and only the last Job stays', async ({ box, expect }) => {
  await box.provisioned('app');
  await box.edit('app', { provision: box.job('v2') });
  await box.phase('app', 'Ready');
  await box.settled('app');
  expect(box.ledger()).toEqual(['+app', 'v2']);
  expect(await box.names(jobs)).toEqual([expect.stringMatching(/^provision-app-2-/)]);
  const { history } = (await box.get('app')).status;
  expect(await box.names(controllerRevisions)).toEqual(history.map(({ revision }) => revision).sort());
});

test('other edits, and a retry of what is Ready, run nothing', async ({ box, expect }) => {
  await box.provisioned('quiet');
  await box.provisioned('app');
  const edits = [
    { timeout: '5m' },
    { retry: { attempts: 9 } },
    { onFailure: 'Keep' },
    { teardown: box.job('-v2') },
    { dependencies: ['quiet'] },
  ];
  for (const edit of edits) {
    await box.edit('app', edit);
    await box.phase('app', 'Ready');
  }
  await box.annotate('app', 'retry', '1');
  expect((await box.phase('app', 'Ready')).jobCounts).toEqual({ provision: 1 });
  await box.deleted('app');
  expect(box.ledger()).toEqual(['+quiet', '+app', '-v2']);
});

test('an edit lets the working Job finish first', async ({ box, expect }) => {
  await box.create('app', { provision: box.job('v1', `${box.gate('go')}; echo v1 done >> ledger`) });
  await box.noted('v1');
  await box.edit('app', { provision: box.job('v2') });
  await box.phase('app', 'Deploying');
  box.open('go');
  await box.phase('app', 'Ready');
  expect(box.ledger()).toEqual(['v1', 'v1 done', 'v2']);
});

test('a missing service account is waited for', async ({ box, expect }) => {
  await box.create('app', { teardown: box.job('-app', '', { pod: { serviceAccountName: 'cleaner' } }) });
  const { ready, phase } = await box.reason('app', 'WaitingForCluster');
  expect([phase, ready.message]).toEqual(['Pending', expect.stringMatching(/spec\.teardown.*cleaner/)]);
  expect(box.ledger()).toEqual([]);
  await box.kube.create(serviceAccounts, { metadata: box.at('cleaner') });
  await box.phase('app', 'Ready');
});

test('a full quota is waited for, and a Job that is kept for its log does not fill one', async ({ box, expect }) => {
  await box.kube.create(quotas, { metadata: box.at('q'), spec: { hard: { pods: '0', 'count/jobs.batch': '1' } } });
  await until('the quota to count', async () => (await box.kube.get(quotas, box.at('q'))).status?.used);
  await box.create('app');
  await box.says('app', /exceeded quota/);
  expect(await box.names(jobs)).toEqual([]);
  await box.kube.merge(quotas, box.at('q'), { spec: { hard: { pods: '5' } } });
  await box.phase('app', 'Ready');
  await box.deleted('app');
  expect(box.ledger()).toEqual(['+app', '-app']);
});

test('names that the original operator confused get Jobs of their own', async ({ box, expect }) => {
  const names = ['payments-service-east-1', 'payments-service-east-2', 'payments-service-eu-1'];
  await Promise.all(names.map((name) => box.provisioned(name)));
  expect(await box.names(jobs)).toEqual(names.map((name) => `provision-${name}`));
  expect(box.ledger().sort()).toEqual(names.map((name) => `+${name}`));
});

test("someone else's Job with the same name is neither adopted nor touched", async ({ box, expect }) => {
  const spec = box.job('theirs', '', { pod: { restartPolicy: 'Never' } });
  const theirs = await box.kube.create(jobs, { metadata: box.at('provision-app'), spec });
  await box.noted('theirs');
  await box.provisioned('app');
  await box.deleted('app');
  expect(box.ledger()).toEqual(['theirs', '+app', '-app']);
  expect((await box.list(jobs)).map(({ metadata }) => metadata.uid)).toEqual([theirs.metadata.uid]);
});

test('suspend starts no further step, teardown included', async ({ box, expect }) => {
  await box.create('app', {}, { annotations: { 'windlass.dev/suspend': 'true' } });
  await box.reason('app', 'Suspended');
  await box.settled('app');
  expect(box.ledger()).toEqual([]);
  await box.annotate('app', 'suspend', null);
  await box.phase('app', 'Ready');

  await box.annotate('app', 'suspend', 'true');
  await box.delete('app');
  expect((await box.reason('app', 'Suspended')).phase).toBe('Deleting');
  expect(box.ledger()).toEqual(['+app']);
  await box.annotate('app', 'suspend', 'false');
  await box.gone('app');
  expect(box.ledger()).toEqual(['+app', '-app']);
});

test('a finalizer that was dropped is put back', async ({ box, expect }) => {
  await box.provisioned('app');
  await box.kubectl(['replace', '-f', '-'], JSON.stringify(box.manifest('app')));
  await until('the finalizer', async () => (await box.get('app')).metadata.finalizers);
  await box.deleted('app');
  expect(box.ledger()).toEqual(['+app', '-app']);
});

test('a missing priority class is waited for', async ({ box, expect }) => {
  await box.create('app', { provision: box.job('+app', '', { pod: { priorityClassName: box.namespace } }) });
  await box.reason('app', 'WaitingForCluster');
  await box.kubectl(['create', 'priorityclass', box.namespace, '--value=1']);
  await box.phase('app', 'Ready');
  expect(box.ledger()).toEqual(['+app']);
});
