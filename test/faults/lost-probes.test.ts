// Probes live in a worker's memory.
import { expect, test } from 'vitest';
import { clusterResource } from '../../api/objects.js';
import { Sandbox } from '../support/sandbox.js';
import { startStack } from '../support/stack.js';

const priorityClasses = clusterResource('scheduling.k8s.io/v1', 'PriorityClass', 'priorityclasses');

test('a wait that nothing watches still ends after its worker was killed', async ({ onTestFinished }) => {
  const stack = await startStack();
  onTestFinished(() => stack.stop());
  const [, worker] = await Promise.all([stack.serve('watcher'), stack.serve('worker')]);
  const box = await Sandbox.create(stack);
  await box.create('app', { provision: box.job('+app', '', { pod: { priorityClassName: 'late' } }) });
  await box.says('app', /no PriorityClass/);
  await worker.stop('SIGKILL');
  await stack.serve('worker');
  await box.kube.create(priorityClasses, { metadata: { name: 'late' }, value: 1 });
  await box.phase('app', 'Ready');
  expect(box.ledger()).toEqual(['+app']);
});
