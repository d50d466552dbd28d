// Activities that a worker starts, or goes on with, when Temporal no longer waits for them.
import { MockActivityEnvironment } from '@temporalio/testing';
import { pino } from 'pino';
import { expect } from 'vitest';
import { createActivities } from '../../activities/index.js';
import { workflowId } from '../../api/workflows.js';
import { feature as test } from '../support/feature.js';
import type { Sandbox } from '../support/sandbox.js';

const log = pino({ level: 'silent' });

/** Calls an activity as the last run of this object, which has ended. */
async function asEndedRun({ stack, namespace, kube }: Sandbox, run, info, call) {
  const workflowExecution = {
    workflowId: workflowId({ kind: 'AppDeployment', namespace, name: 'app' }),
    runId: run.runId,
  };
  const env = new MockActivityEnvironment(
    { isLocal: true, startToCloseTimeoutMs: 60_000, workflowType: run.type, workflowExecution, ...info },
    { logger: { ...console, debug() {}, warn() {}, trace() {}, log() {} } },
  );
  return env.run(() => call(createActivities({ kube, temporal: stack.temporal, settings: {}, log })));
}

test('one whose run has ended neither applies its manifest nor cancels the next run', async ({ box }) => {
  await box.provisioned('app');
  const run = await box.settled('app');
  const writing = asEndedRun(box, run, {}, (act) => act.writeResource(box.manifest('late')));
  await expect(writing).rejects.toThrow('the run of this activity has ended');
  expect(await box.get('late')).toBeUndefined();

  const { metadata } = await box.edit('app', { provision: box.job('again', box.gate('go')) });
  await box.noted('again');
  const ref = { kind: 'AppDeployment', ...box.at('app'), uid: metadata.uid };
  const cancelling = asEndedRun(box, run, {}, (act) => act.cancel({ ref, open: [] }));
  await expect(cancelling).rejects.toThrow('the run of this activity has ended');
  box.open('go');
  await box.phase('app', 'Ready');
});

test('one that has timed out sends no write', async ({ box }) => {
  await box.provisioned('app');
  const { metadata } = await box.get('app');
  const ref = { kind: 'AppDeployment', ...box.at('app'), uid: metadata.uid };
  const deleting = asEndedRun(box, await box.settled('app'), { startToCloseTimeoutMs: 0 }, (act) =>
    act.requestDeletion(ref),
  );
  await expect(deleting).rejects.toThrow('has timed out');
  expect((await box.get('app')).metadata.deletionTimestamp).toBeUndefined();
});

test('the slow looks of one namespace leave room for those of another', async ({ box }) => {
  let reading = 0;
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  const slow = (kube) =>
    Object.assign(kube, {
      behind: (fence) => slow(box.kube.behind(fence)),
      async get(resource, ref) {
        if (ref.namespace === 'slow' && ++reading) await answered;
        return box.kube.get(resource, ref);
      },
    });
  const { look } = createActivities({ kube: slow({}), temporal: box.stack.temporal, settings: {}, log });
  const lookAt = (namespace) =>
    asEndedRun(box, { runId: 'run', type: 'provision' }, {}, () =>
      look({ ref: { kind: 'AppDeployment', namespace, name: 'app' }, open: [] }),
    );
  const held = Array.from({ length: 100 }, () => lookAt('slow'));
  expect((await lookAt(box.namespace)).progress.reason).toBe('Gone');
  expect(reading).toBe(32);
  answer();
  await Promise.all(held);
});
