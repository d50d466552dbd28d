// What only a real kubelet produces, as it writes it.
import { expect, test } from 'vitest';
import { observeJob } from '../../plan/jobs/observe.js';
import { mayHaveRun } from '../../plan/jobs/pods.js';

const job = { metadata: { name: 'job', uid: 'job' }, spec: { backoffLimit: 4 } };
const pod = (phase, container) => ({
  metadata: { name: 'pod', uid: 'pod' },
  spec: { nodeName: 'node', restartPolicy: 'Never' },
  status: { phase, containerStatuses: container && [{ name: 'main', restartCount: 0, ...container }] },
});
const events = (uid) => (uid === 'pod' ? [{ reason: 'FailedMount', message: 'secret "tls" not found' }] : []);

test('a volume that cannot be mounted blocks a Job, until its pod runs', () => {
  const creating = pod('Pending', { state: { waiting: { reason: 'ContainerCreating' } } });
  expect(observeJob({ job, pods: [creating], events: () => [] })).toEqual({ is: 'working' });
  expect(observeJob({ job, pods: [creating], events })).toEqual({
    is: 'blocked',
    by: 'pod pod cannot mount a volume: secret "tls" not found',
  });
  expect(observeJob({ job, pods: [pod('Running', { state: { running: {} } })], events })).toEqual({ is: 'working' });
});

test('a pod on a node that never reported, or whose container was lost, may have run', () => {
  const unknown = { terminated: { reason: 'ContainerStatusUnknown', exitCode: 137 } };
  expect(mayHaveRun(pod('Failed', undefined))).toBe(true);
  expect(mayHaveRun(pod('Failed', { state: unknown, restartCount: 1 }))).toBe(true);
  expect(mayHaveRun(pod('Failed', { state: unknown }))).toBe(false);
});
