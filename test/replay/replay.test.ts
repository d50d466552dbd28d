// A change that fails here would strand the workflows that are running when it is deployed. Guard it with `patched()`,
// or for the step loop raise the run format and record its histories anew.
import { readFileSync } from 'node:fs';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { beforeAll, expect, test } from 'vitest';
import * as workflows from '../../workflows/index.js';
import { ROOT } from '../support/command.js';
import { machineTraces, readHistories } from './histories.js';

const histories = readHistories();
const bundle = readFileSync(`${ROOT}dist/workers/workflow-bundle.js`, 'utf8');

const ENDINGS = ['COMPLETED', 'FAILED', 'CANCELED', 'CONTINUED_AS_NEW'];

/** These have one activity and no loop. A notification fails only after a week. */
const IMPOSSIBLE = { callCron: ['CONTINUED_AS_NEW'], notify: ['CONTINUED_AS_NEW', 'FAILED'] };

/** Gives the error of each history that does not replay, by file. */
async function replay(code: string) {
  const errors = {};
  const results = Worker.runReplayHistories({ workflowBundle: { code } }, histories);
  let replayed = 0;
  for await (const { error } of results) {
    const { file } = histories[replayed++];
    if (error) errors[file] = `${error.name}: ${error.message}`;
  }
  expect(replayed).toBe(histories.length);
  return errors;
}

/** Types that are the same function share their histories. */
function missingEndings(type: string) {
  const ends = histories
    .filter((one) => workflows[one.type] === workflows[type])
    .map(({ history }) => history.events.at(-1).eventType);
  return ENDINGS.filter(
    (ending) => !IMPOSSIBLE[type]?.includes(ending) && !ends.includes(`EVENT_TYPE_WORKFLOW_EXECUTION_${ending}`),
  );
}

beforeAll(() => {
  const logging = { filter: { core: 'ERROR', other: 'ERROR' }, forward: {} } as const;
  Runtime.install({ logger: new DefaultLogger('ERROR', () => {}), telemetryOptions: { logging } });
});

test.for(Object.keys(workflows))('%s has a history for each way that a run can end', (type) => {
  expect(missingEndings(type), 'Add a story, and record it as test/replay/record.ts says').toEqual([]);
});

test('a workflow type without histories is noticed', () => {
  expect(missingEndings('unrecorded')).toEqual(ENDINGS);
});

test('every history replays', async () => {
  expect(await replay(bundle)).toEqual({});
});

test('no history replays once a timer is put before each activity', async () => {
  const call = /await activity\(/g;
  expect(bundle, 'This mutation no longer applies').toMatch(call);
  const errors = await replay(bundle.replace(call, 'await new Promise((go) => setTimeout(go, 1)) ?? $&'));
  // The one activity of a cron call or a notification is not called in this way.
  expect(Object.keys(errors)).toHaveLength(histories.filter(({ type }) => !(type in IMPOSSIBLE)).length);
  for (const error of Object.values(errors)) expect(error).toMatch(/^DeterminismViolationError/);
});

test('no history names a machine or a path', () => {
  expect(histories.flatMap(({ history }) => machineTraces(history))).toEqual([]);
});
