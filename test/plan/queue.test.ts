import { expect, test } from 'vitest';
import { observeJob } from '../../plan/jobs/observe.js';
import { deadlinePatch, expiredInQueue } from '../../plan/jobs/queue.js';

const at = (seconds) => new Date(seconds * 1000).toISOString();
const FULL = 'exceeded quota: q, requested: pods=1, used: pods=2, limited: pods=2';
const refused = (seconds, cause = FULL) => [
  { lastTimestamp: at(seconds), message: `Error creating: pods "job-${seconds}" is forbidden: ${cause}` },
];
const job = (annotations = {}, activeDeadlineSeconds = undefined, status = {}) => ({
  metadata: { uid: 'job', annotations },
  spec: { activeDeadlineSeconds },
  status: { startTime: at(0), ...status },
});
const pod = (phase, seconds) => ({
  metadata: { name: 'pod', creationTimestamp: at(seconds) },
  spec: { nodeName: 'node' },
  status: { phase, startTime: at(seconds) },
});
const seen = (itsJob, pods = [], events = []) => ({
  job: itsJob,
  pods,
  events: (uid) => (uid === 'job' ? events : []),
});
const patched = (evidence, seconds) => {
  const { metadata, spec } = deadlinePatch(evidence, seconds * 1000);
  const kept = Object.entries(metadata.annotations).filter(([, value]) => value !== null);
  return job(Object.fromEntries(kept), spec.activeDeadlineSeconds ?? undefined);
};

test('a Job with 60 s that is queued twice runs for 60 s', () => {
  const first = patched(seen(job({}, 60), [], refused(1)), 5);
  expect(first.spec.activeDeadlineSeconds).toBeUndefined();
  expect(deadlinePatch(seen(first, [], refused(50)), 50_000)).toBeUndefined();
  // Its pod began at 100 s, which Windlass sees only at 110 s.
  const admitted = seen(first, [pod('Running', 100)], refused(50));
  expect(observeJob(admitted)).toEqual({ is: 'working', lacksDeadline: true });
  const running = patched(admitted, 110);
  expect(running.spec.activeDeadlineSeconds).toBe(160);

  const second = patched(seen(running, [pod('Succeeded', 100)], refused(120)), 120);
  expect(patched(seen(second, [pod('Running', 500)]), 500).spec.activeDeadlineSeconds).toBe(540);
});

test('a queued Job whose deadline runs differs from one whose deadline is off, so that the watcher wakes its run', () => {
  const running = seen(job({}, 60), [], refused(1));
  const stopped = seen(patched(running, 5), [], refused(1));
  expect([running, stopped].map((evidence) => observeJob(evidence).deadlineRuns)).toEqual([true, false]);
});

test('only a refusal that may pass, and that no pod has followed, is a queue', () => {
  const queued = { is: 'queued', by: `its pod cannot be created: ${FULL}`, deadlineRuns: false };
  expect([1, 2].map((seconds) => observeJob(seen(job(), [], refused(seconds))))).toEqual([queued, queued]);
  expect(observeJob(seen(job(), [], refused(1, 'violates PodSecurity'))).is).toBe('blocked');
  expect(observeJob(seen(job(), [pod('Failed', 9)], refused(1))).is).toBe('retrying');
});

test('a deadline that passes in the queue is excused only if nothing ever left it', () => {
  const conditions = [{ type: 'Failed', status: 'True', reason: 'DeadlineExceeded' }];
  const late = (status = {}) => job({}, 60, { conditions, ...status });
  expect(expiredInQueue(seen(late(), [], refused(1)))).toContain(FULL);
  expect(expiredInQueue(seen(late(), [], refused(1, 'violates PodSecurity')))).toBeUndefined();
  expect(expiredInQueue(seen(late(), [pod('Failed', 9)], refused(20)))).toBeUndefined();
  expect(expiredInQueue(seen(late({ failed: 1 }), [], refused(20)))).toBeUndefined();
});
