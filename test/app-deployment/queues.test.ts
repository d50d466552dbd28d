// Time in a queue is not the step's time. These tests play the part of Kueue.
import { jobs, pods, resourceQuotas } from '../../api/objects.js';
import { feature as test } from '../support/feature.js';
import { fillQuota } from '../support/quota.js';
import { until } from '../support/until.js';

const TERMS = { timeout: '10s', retry: { attempts: 1 } };

const jobOf = (box) => until('the Job', async () => (await box.list(jobs))[0]);
const suspend = async (box, value) => box.kube.merge(jobs, (await jobOf(box)).metadata, { spec: { suspend: value } });

/** Waits until the Job would have failed, had its deadline run. */
async function outwait(box, why: RegExp) {
  await box.says('app', why);
  await box.reason('app', 'WaitingForCluster');
  await until('the timeout to pass', async () => Date.now() > Date.parse((await jobOf(box)).status.startTime) + 12_000);
}

test('a Job waits in a queue and then for a quota, for longer than its timeout', async ({ box, expect }) => {
  await box.create('app', { provision: box.job('+app', '', { suspend: true }), ...TERMS });
  await box.says('app', /is waiting: it is suspended/);
  await fillQuota(box.kube, box.at('q'), 'pods');
  await suspend(box, false);
  await outwait(box, /its pod cannot be created: exceeded quota/);
  expect((await box.get('app')).status.blockedBy).toMatchObject([{ kind: 'ResourceQuota', name: 'q' }]);
  await box.kube.merge(resourceQuotas, box.at('q'), { spec: { hard: { pods: '1' } } });
  expect((await box.phase('app', 'Ready')).jobCounts).toEqual({ provision: 1 });
  expect(box.ledger()).toEqual(['+app']);
});

test('a Job that is preempted goes on when it is admitted again', async ({ box, expect }) => {
  await box.create('app', { provision: box.job('+app', box.gate('go')), ...TERMS });
  await box.noted('+app');
  await suspend(box, true);
  await outwait(box, /is waiting: it is suspended/);
  box.open('go');
  await suspend(box, false);
  expect((await box.phase('app', 'Ready')).jobCounts).toEqual({ provision: 1 });
});

test('a Job whose pod was gated has its timeout afterwards', async ({ box, expect }) => {
  const pod = { schedulingGates: [{ name: 'kueue.x-k8s.io/admission' }] };
  await box.create('app', { provision: box.job('+app', 'sleep 999', { pod }), ...TERMS });
  await outwait(box, /scheduling gate/);
  const admitted = Date.now();
  await box.kube.merge(pods, (await box.list(pods))[0].metadata, { spec: { schedulingGates: null } });
  expect((await box.reason('app', 'ProvisionFailed')).ready.message).toContain('timed out after 10s');
  expect(Date.now() - admitted).toBeGreaterThan(9000);
  expect(box.ledger()).toEqual(['+app', '-app']);
});
