// Runs and Schedules that release 0.1.0 started under IDs of more than 255 characters.
import { expect } from 'vitest';
import { TASK_QUEUE, unshortenedId } from '../../api/workflows.js';
import { unshortenedScheduleId } from '../../plan/system/cron.js';
import { feature as test } from '../support/feature.js';
import { until } from '../support/until.js';

const name = 'n'.repeat(253);

test('a run under the unshortened ID ends without touching its object', async ({ box, stack }) => {
  const { metadata } = await box.create(name, { provision: box.job('up', box.gate('go')) });
  await box.noted('up');
  const ref = { kind: 'AppDeployment', ...box.at(name), uid: metadata.uid };
  const options = { taskQueue: TASK_QUEUE, workflowId: unshortenedId(ref), args: [ref] };
  const refusal = { cause: { type: 'PrivateWorkflow' } };
  await expect(stack.temporal.workflow.execute('provision', options)).rejects.toMatchObject(refusal);
  box.open('go');
  expect((await box.phase(name, 'Ready')).workflow.id).toHaveLength(255);
  expect((await box.settled(name)).searchAttributes.WindlassName).toEqual([name]);
  expect(stack.output()).toContain(`"object":"appdeployment/${box.namespace}/${name}"`);
  expect(box.ledger()).toEqual(['up']);
});

test('a Schedule under the unshortened ID removes itself at its next tick', async ({ box, stack }) => {
  const call = { system: box.at(name), key: 'ui-0123456789', app: 'web', component: 'ui', path: '/', timeoutMs: 1000 };
  const id = unshortenedScheduleId(call.system, call.key);
  const action = {
    type: 'startWorkflow',
    workflowType: 'callCron',
    workflowId: id,
    taskQueue: TASK_QUEUE,
    args: [call],
  };
  const schedule = await stack.temporal.schedule.create({ scheduleId: id, spec: {}, action });
  await schedule.trigger();
  const isGone = () =>
    schedule.describe().then(
      () => false,
      (error) => error.name === 'ScheduleNotFoundError',
    );
  await until('the Schedule to go', isGone);
});
