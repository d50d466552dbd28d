// The verdict on a Job whose pods have ended. Times are seconds after the Job began.
import { expect, test } from 'vitest';
import { readEvidence } from '../../controllers/jobs/evidence.js';
import { outputsOf, salvage } from '../../plan/app-deployment/outputs.js';
import { lastFailedContainer } from '../../plan/jobs/failure.js';
import { observeJob } from '../../plan/jobs/observe.js';
import { mayHaveRun } from '../../plan/jobs/pods.js';

const at = (seconds) => new Date(Date.UTC(2030, 0, 1, 0, 0, seconds)).toISOString();
const ended = (name, exitCode, seconds, message?) => ({
  name,
  restartCount: 0,
  state: { terminated: { exitCode, finishedAt: at(seconds), message } },
});
const waiting = (name, reason) => ({ name, restartCount: 0, state: { waiting: { reason } } });
const running = (name) => ({ name, restartCount: 0, state: { running: {} } });

const job = (type, seconds, spec = {}) => ({
  metadata: { uid: 'job' },
  spec,
  status: { conditions: [{ type, status: 'True', lastTransitionTime: at(seconds) }] },
});

/** Its container `main` exits 0 at `end`. `deleted` is when its deletion was confirmed. */
function pod({ end, deleted = undefined, others = [], annotations = {}, name = 'pod', ...status }) {
  const deletion = deleted && { deletionTimestamp: at(deleted), deletionGracePeriodSeconds: 0, generation: 2 };
  return {
    metadata: {
      name,
      resourceVersion: '1',
      annotations: { 'windlass.dev/containers': 'main', ...annotations },
      ...deletion,
    },
    spec: { nodeName: 'node', restartPolicy: 'Never' },
    status: { phase: 'Succeeded', containerStatuses: [ended('main', 0, end), ...others], ...status },
  };
}

const evictedAt = (seconds) => [{ type: 'DisruptionTarget', status: 'True', lastTransitionTime: at(seconds) }];
const mesh = { phase: 'Failed', others: [ended('mesh', 143, 61)] };
const share = (index, fields) =>
  pod({
    name: `pod-${index}`,
    annotations: { 'batch.kubernetes.io/job-completion-index': `${index}`, 'windlass.dev/completions': '2' },
    ...fields,
  });
const leader = { successPolicy: { rules: [{ succeededIndexes: '0' }] } };

// prettier-ignore
test.for([
  ['a pod that nobody stopped', job('Complete', 2), [pod({ end: 1 })], 'succeeded'],
  ['exit 0 at the deadline', job('Failed', 60), [pod({ end: 60, deleted: 61 })], 'failed'],
  ['exit 0 after an eviction', job('Complete', 7), [pod({ end: 6, deleted: 7, conditions: evictedAt(5) })], 'failed'],
  ['exit 0 after a deletion', job('Complete', 7), [pod({ end: 6, deleted: 7, observedGeneration: 2 })], 'failed'],
  ['the same before Kubernetes 1.34', job('Complete', 7), [pod({ end: 6, deleted: 7 })], 'failed'],
  ['exit 0 after the Job was deleted', undefined, [pod({ end: 6, deleted: 7, observedGeneration: 2 })], 'failed'],
  ['exit 0 after a node ran short', job('Failed', 7), [pod({ end: 6, phase: 'Failed', reason: 'Evicted' })], 'failed'],
  ['exit 0 at a node shutdown', job('Complete', 7), [pod({ end: 6, reason: 'Terminated', deleted: 99, observedGeneration: 1 })], 'failed'],
  ['exit 0 at a suspension, long before the deadline', job('Failed', 60), [pod({ end: 6, deleted: 7 })], 'failed'],
  ['a later pod that finished', job('Complete', 21), [pod({ end: 6, deleted: 7 }), pod({ name: 'next', end: 20 })], 'succeeded'],
  ['a deletion just after the end', undefined, [pod({ end: 6, deleted: 6, observedGeneration: 1 })], 'succeeded'],
  ['a deletion long after the end, before 1.34', undefined, [pod({ end: 6, deleted: 99 })], 'succeeded'],
  ['an eviction after the end, before 1.34', job('Complete', 7), [pod({ end: 6, deleted: 8, conditions: evictedAt(8) })], 'succeeded'],
  ['an injected sidecar that ran to the deadline', job('Failed', 60), [pod({ end: 59, deleted: 62, ...mesh })], 'succeeded'],
  ['work that ran to the deadline beside one', job('Failed', 60), [pod({ end: 60, deleted: 62, ...mesh })], 'failed'],
  ['one of two shares cut short', job('Complete', 7), [share(0, { end: 1 }), share(1, { end: 6, deleted: 7 })], 'failed'],
  ['a follower stopped once the leader was done', job('Complete', 5, leader), [share(0, { end: 4 }), share(1, { end: 6, deleted: 7 })], 'succeeded'],
  ['the leader cut short', job('Complete', 7, leader), [share(0, { end: 6, deleted: 7 }), share(1, { end: 1 })], 'failed'],
])('%s', ([, itsJob, pods, verdict]) => {
  expect(observeJob({ job: itsJob, pods, events: () => [] })).toEqual({ is: verdict });
});

function only(fields = {}, completions = '1') {
  const made = pod({ end: 1, annotations: { 'windlass.dev/completions': completions }, ...fields });
  return { ...made, metadata: { ...made.metadata, ownerReferences: [{ uid: 'job' }] } };
}

test('a lone pod that has succeeded by itself is believed before its Job says so', () => {
  const verdict = observeJob({ job: { metadata: { uid: 'job' }, spec: {} }, pods: [only()], events: () => [] });
  expect(verdict).toEqual({ is: 'succeeded', isEarly: true });
});

test('such a success costs no list of Events', async () => {
  const listed = [];
  const kube = {
    get: async () => ({ metadata: { uid: 'job', annotations: { 'windlass.dev/step-id': 'step' } }, spec: {} }),
    list: async ({ plural }) => (listed.push(plural), [only()]),
  };
  const { pods } = await readEvidence({ kube, beside: (name) => ({ name }) }, { id: 'step' }, 'job');
  expect([pods.length, listed]).toEqual([1, ['pods']]);
});

test.for([
  ['it was deleted', {}, [only({ deleted: 2 })]],
  ['it was evicted', {}, [only({ conditions: evictedAt(0) })]],
  ['its node stopped it', {}, [only({ reason: 'Terminated' })]],
  ['its deadline stopped it', {}, [only({ phase: 'Failed', reason: 'DeadlineExceeded' })]],
  ['the Job needs two', {}, [only({}, '2')]],
  ['the Job has another pod', {}, [only(), only({ name: 'other' })]],
  ['the Job is suspended', { suspend: true }, [only()]],
  ['the Job has a success policy', leader, [only()]],
  ['the Job has a failure policy', { podFailurePolicy: { rules: [] } }, [only()]],
  ['another controller runs the Job', { managedBy: 'example.com/queue' }, [only()]],
])('a pod that exits 0 waits for its Job if %s', ([, spec, pods]) => {
  expect(observeJob({ job: { metadata: { uid: 'job' }, spec }, pods, events: () => [] }).is).not.toBe('succeeded');
});

test('a stopped pod that was let go still keeps its Job from counting as a success', () => {
  const evidence = { job: job('Complete', 7), pods: [], events: () => [] };
  expect(observeJob(evidence).is).toBe('succeeded');
  expect(observeJob({ ...evidence, attempt: { evicted: { exitedWell: true } } }).is).toBe('failed');
});

test('stopping a pod for its sidecar does not make a success of another that was evicted', () => {
  const evicted = pod({ name: 'first', end: 6, phase: 'Failed', reason: 'Evicted' });
  const verdictAfter = (exitCode) => {
    const second = pod({ name: 'second', end: 9, deleted: 10, phase: 'Failed' });
    second.status.containerStatuses = [ended('main', exitCode, 9), ended('mesh', 143, 10)];
    const attempt = { stopped: { reason: 'Sidecar', pods: ['second'] } };
    return observeJob({ job: undefined, pods: [evicted, second], attempt, events: () => [] }).is;
  };
  expect([verdictAfter(0), verdictAfter(3)]).toEqual(['succeeded', 'failed']);
});

test('a pod that is being stopped is not taken for one that only a sidecar keeps alive', () => {
  const stateOf = (fields) =>
    observeJob({ job: { metadata: {} }, pods: [pod({ end: 6, phase: 'Running', ...fields })], events: () => [] }).is;
  expect(stateOf({ others: [running('mesh')] })).toBe('lingering');
  expect(stateOf({ others: [running('mesh')], deleted: 35 })).toBe('working');
});

/** Of its init containers, `proxy` is a native sidecar and `injected` was added by a webhook. */
const withInits = (phase, initContainerStatuses, main) => ({
  metadata: { name: 'pod', resourceVersion: '1', annotations: { 'windlass.dev/init-containers': 'init' } },
  spec: { nodeName: 'node', initContainers: [{ name: 'proxy', restartPolicy: 'Always' }] },
  status: { phase, initContainerStatuses, containerStatuses: [main] },
});

test('sidecars and injected containers are no work', () => {
  const stuck = withInits('Pending', [ended('injected', 0, 1), running('proxy')], waiting('main', 'ErrImagePull'));
  expect(mayHaveRun(stuck)).toBe(false);
  const looping = withInits('Pending', [running('proxy')], waiting('main', 'CrashLoopBackOff'));
  expect(observeJob({ job: { metadata: {} }, pods: [looping], events: () => [] }).is).toBe('retrying');
});

test('a sidecar is blamed only for a crash that holds the pod up', () => {
  const crashing = { ...waiting('proxy', 'CrashLoopBackOff'), lastState: ended('proxy', 2, 1).state };
  const blamed = (...parts) => lastFailedContainer([withInits(...parts)])?.name;
  expect(blamed('Pending', [crashing], waiting('main', 'PodInitializing'))).toBe('proxy');
  expect(blamed('Succeeded', [ended('proxy', 143, 2)], ended('main', 0, 1))).toBeUndefined();
  expect(blamed('Failed', [ended('proxy', 143, 2)], ended('main', 1, 2))).toBe('main');
  expect(blamed('Failed', [ended('injected', 1, 1)], waiting('main', 'PodInitializing'))).toBe('injected');
});

test('a later container replaces an output of an init container, and only the work has outputs', () => {
  const inits = [ended('injected', 0, 1, '{"x": 1}'), ended('init', 0, 2, '{"id": 1, "zone": "a"}')];
  expect(outputsOf(withInits('Succeeded', inits, ended('main', 0, 3, '{"ID": 2}')))).toEqual({ ID: 2, zone: 'a' });
});

test("a container's broken message does not cost the teardown the outputs of an init container", () => {
  const failed = withInits('Failed', [ended('init', 0, 2, '{"id": 1}')], ended('main', 1, 3, '{"cut'));
  expect(() => outputsOf(failed)).toThrow('container main is not complete JSON');
  expect(salvage([failed], []).map(({ plain }) => plain)).toEqual([{ id: 1 }]);
});

test('the message of a failed container that falls back to its log is not read as outputs', () => {
  const failed = withInits('Failed', [], ended('main', 1, 3, '{"level": "error"}'));
  expect(outputsOf(failed)).toEqual({ level: 'error' });
  failed.spec.containers = [{ name: 'main', terminationMessagePolicy: 'FallbackToLogsOnError' }];
  expect(outputsOf(failed)).toBeUndefined();
});
