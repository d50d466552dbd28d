// The step loop alone, on a real Temporal, with activities that answer from a script.
import { randomUUID } from 'node:crypto';
import { ApplicationFailure } from '@temporalio/common';
import { TestWorkflowEnvironment } from '@temporalio/testing';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { step } from '../../activities/steps.js';
import { RUN_FORMAT, RUN_FORMAT_MEMO } from '../../api/run-format.js';
import { TASK_QUEUE, WAKE_SIGNAL, workflowId } from '../../api/workflows.js';
import { findPrograms } from '../../local-cluster/programs/index.js';
import { createLogger } from '../../platform/log.js';
import { endOutdatedRuns } from '../../watcher/outdated-runs.js';
import { ROOT } from '../support/command.js';
import { detailsOf, timelineOf } from '../support/timeline.js';
import { until } from '../support/until.js';

let env: TestWorkflowEnvironment;
let worker: Worker;
let running: Promise<void>;
const scripts = new Map();

const activity =
  (name) =>
  async ({ ref }, due) => {
    const script = scripts.get(ref.name);
    script.calls.push([name, due?.step].filter(Boolean).join(' '));
    const { rows = [], isWindingDown, failure, ...progress } = await script.answer(script);
    return { progress, rows, isWindingDown, failure };
  };

beforeAll(async () => {
  Runtime.install({ logger: new DefaultLogger('ERROR'), shutdownSignals: [] });
  const { temporal: path } = await findPrograms(['temporal'], {});
  env = await TestWorkflowEnvironment.createLocal({
    server: {
      executable: { type: 'existing-path', path },
      log: { format: 'pretty', level: 'never' },
      extraArgs: ['--dynamic-config-value', 'limit.historyCount.suggestContinueAsNew=100'],
    },
  });
  worker = await Worker.create({
    connection: env.nativeConnection,
    taskQueue: 'test',
    workflowBundle: { codePath: `${ROOT}dist/workers/workflow-bundle.js` },
    activities: {
      ...Object.fromEntries(
        ['look', 'startStep', 'checkStep', 'runStep', 'cancel'].map((name) => [name, activity(name)]),
      ),
      step: (row) => step(undefined, row),
      writeResource: ({ metadata }) => scripts.get(metadata.name)(),
      observeResource: async (ref) => ({ state: 'ready', status: ref }),
    },
  });
  running = worker.run();
});

afterAll(async () => {
  worker?.shutdown();
  await running;
  await env?.teardown();
});

/** Each answer is a Progress, or a function of the workflow's handle that gives one. */
async function start(type, answers, options = {}) {
  const ref = { kind: 'AppDeployment', namespace: 'test', name: randomUUID(), uid: 'uid' };
  const handle = env.client.workflow.getHandle(workflowId(ref));
  const calls = [];
  const answer = () => {
    const next = answers[Math.min(calls.length, answers.length) - 1];
    return typeof next === 'function' ? next(handle) : next;
  };
  scripts.set(ref.name, { calls, answer });
  await env.client.workflow.start(type, { taskQueue: 'test', workflowId: workflowId(ref), args: [ref], ...options });
  return { handle, calls };
}

const due = (step, runner = 'job') => ({ state: 'due', step, title: step, runner, ticket: { resourceVersion: '1' } });
const row = (id, result?) => ({ id, step: id, title: id, outcome: result && { result, message: `${id} ${result}` } });
const again = { state: 'waiting', on: 'a change', lookAgainMs: 0 };
const asleep = { state: 'waiting', on: 'the Job' };
const ready = { state: 'ended', failed: false, reason: 'Provisioned', message: 'Provisioned' };
const failed = (reason) => ({ state: 'ended', failed: true, reason, message: 'it broke' });
const isAsleep = async (handle) =>
  (await handle.fetchHistory()).events.some((event) => event.timerStartedEventAttributes);

test('one timer serves a wait however often it is woken', async () => {
  const { handle, calls } = await start('provision', [due('provision'), asleep, asleep, asleep, ready]);
  for (const made of [2, 3, 4]) {
    await until('the timer', async () => calls.length === made && (await isAsleep(handle)));
    await handle.signal(WAKE_SIGNAL);
  }
  expect(await handle.result()).toBe('Provisioned');
  expect(calls).toEqual(['look', 'startStep provision', 'look', 'look', 'look']);
  expect((await timelineOf(handle)).timers).toEqual(['the Job']);
});

test('attempts that begin and end within one workflow task have their rows, and a leftover has none', async () => {
  const { handle, calls } = await start('provision', [
    { ...again, rows: [row('leftover')] },
    { ...again, rows: [row('leftover', 'stopped'), row('first')] },
    { ...ready, rows: [row('first', 'failed'), row('second', 'succeeded')] },
  ]);
  const { shown, rows } = await timelineOf(handle);
  expect([shown, rows[0].cause]).toEqual([['✗ first', 'second'], 'first failed']);
  expect(calls).toEqual(['look', 'checkStep', 'checkStep']);
});

test('a row whose activity could not be ended holds nothing up, and another has its outcome', async () => {
  const { handle } = await start('provision', [
    { ...asleep, lookAgainMs: 1, rows: [row('first')] },
    { ...ready, rows: [row('first', 'failed')] },
  ]);
  expect((await timelineOf(handle)).shown.at(-1)).toBe('✗ first');
});

test('a run in which something failed for good ends as Failed, although the object is Ready', async () => {
  const failure = { reason: 'DeployFailed', message: 'version b broke' };
  const { handle } = await start('distillSystem', [{ ...due('compensate', 'requests'), failure }, ready]);
  await expect(handle.result()).rejects.toMatchObject({ cause: { type: failure.reason, message: failure.message } });
});

test("a message stays text in the run's details", async () => {
  const { handle } = await start('provision', [{ ...asleep, on: '![x](//example.com) <b>\n# y' }]);
  await until('the timer', () => isAsleep(handle));
  expect(await detailsOf(handle)).toBe(String.raw`\!\[x\]\(//example\.com\) \<b\> \# y`);
  await handle.terminate();
});

test('a signal during the last look causes another look', async () => {
  const signalThenEnd = async (handle) => {
    await handle.signal(WAKE_SIGNAL);
    return ready;
  };
  const { handle } = await start('provision', [signalThenEnd, { ...ready, message: 'looked again' }]);
  expect(await handle.result()).toBe('looked again');
});

test('after a failed activity it waits as long as the server asked, and starts from status again', async () => {
  const throttled = () => Promise.reject(ApplicationFailure.create({ message: 'slow down', details: [700] }));
  const { handle, calls } = await start('provision', [due('provision'), throttled, ready]);
  await handle.result();
  expect(calls).toEqual(['look', 'startStep provision', 'look']);
  const { events } = await handle.fetchHistory();
  const timers = events.flatMap((event) => event.timerStartedEventAttributes ?? []);
  expect(timers.map(({ startToFireTimeout }) => startToFireTimeout.nanos)).toEqual([700e6]);
});

test('a cancellation is passed on until it is recorded, and the undo still runs', async () => {
  const down = () => Promise.reject(new Error('down'));
  const undoing = [again, due('compensate'), again, failed('Cancelled')].map((one) => ({
    ...one,
    isWindingDown: true,
  }));
  const { handle, calls } = await start('provision', [asleep, down, ...undoing]);
  await until('the timer', () => isAsleep(handle));
  await handle.cancel();
  await expect(handle.result()).rejects.toThrow('cancelled');
  expect(calls).toEqual(['look', 'cancel', 'cancel', 'look', 'startStep compensate', 'look']);
});

test('a run that is cancelled during its undo still ends as Failed', async () => {
  const undoing = { ...asleep, isWindingDown: true };
  const { handle } = await start('provision', [undoing, { ...undoing, ...again }, failed('ProvisionFailed')]);
  await until('the timer', () => isAsleep(handle));
  await handle.cancel();
  await expect(handle.result()).rejects.toMatchObject({ cause: { type: 'ProvisionFailed' } });
});

test('a cancellation that cannot be recorded yet is handed to the next run', async () => {
  const down = async (handle) => {
    if ((await handle.describe()).runId !== firstRunId) return { ...asleep, isWindingDown: true };
    // These stand in for the events of a long outage.
    await Promise.all(Array.from({ length: 100 }, () => handle.signal(WAKE_SIGNAL)));
    throw new Error('down');
  };
  const { handle, calls } = await start('provision', [asleep, down]);
  await until('the timer', () => isAsleep(handle));
  const firstRunId = (await handle.describe()).runId;
  await handle.cancel();
  await until('the next run to pass it on', async () => calls.slice(1).join().endsWith('look,cancel,look'));
  await handle.terminate();
});

test('a cancellation that stops nothing ends the run, and the next can be cancelled', async () => {
  const { handle, calls } = await start('provision', [asleep]);
  for (const times of [1, 2]) {
    await until('the timer', () => isAsleep(handle));
    const { runId } = await handle.describe();
    await handle.cancel();
    await until('a new run', async () => (await handle.describe()).runId !== runId);
    expect(calls.filter((call) => call === 'cancel')).toHaveLength(times);
  }
  await handle.terminate();
});

test('a loop that never waits continues as new, and keeps its format', async () => {
  const memo = { [RUN_FORMAT_MEMO]: RUN_FORMAT };
  // The history's length is known only from one workflow task to the next.
  const { handle } = await start('provision', [again], { workflowTaskTimeout: '2s', memo });
  const { runId } = await handle.describe();
  await until('a new run', async () => (await handle.describe()).runId !== runId);
  expect((await handle.describe()).memo).toEqual(memo);
  await handle.terminate();
  expect((await env.client.workflow.getHandle(handle.workflowId, runId).describe()).status.name).toBe(
    'CONTINUED_AS_NEW',
  );
});

test('a long wait continues as new', async () => {
  const { handle } = await start('provision', [{ state: 'waiting', on: 'é'.repeat(3000) }]);
  const { runId } = await handle.describe();
  await until('a new run', async () => {
    await Promise.all(Array.from({ length: 50 }, () => handle.signal(WAKE_SIGNAL)));
    return (await handle.describe()).runId !== runId;
  });
  expect((await env.client.workflow.getHandle(handle.workflowId, runId).describe()).status.name).toBe(
    'CONTINUED_AS_NEW',
  );
  await handle.terminate();
});

test("only an object's run of an earlier format is outdated", async () => {
  const { workflow } = env.client;
  const begin = (type, format?, taskQueue = TASK_QUEUE) =>
    workflow.start(type, { taskQueue, workflowId: randomUUID(), memo: format && { [RUN_FORMAT_MEMO]: format } });
  const outdated = await Promise.all([begin('provision'), begin('removeApp', RUN_FORMAT - 1)]);
  const kept = await Promise.all([
    begin('provision', RUN_FORMAT),
    begin('provision', RUN_FORMAT + 1),
    begin('provision', undefined, 'someone-elses'),
    ...['applyResource', 'deleteResource', 'callCron'].map((type) => begin(type)),
  ]);
  const ids = [...outdated, ...kept].map((run) => `'${run.workflowId}'`);
  await until(
    'Temporal to list them',
    async () => (await workflow.count(`WorkflowId IN (${ids})`)).count === ids.length,
  );

  await endOutdatedRuns(env.client, createLogger({ logLevel: 'error' }));
  for (const run of outdated) expect((await run.describe()).status.name).toBe('TERMINATED');
  for (const run of kept) expect((await run.describe()).status.name).toBe('RUNNING');
});

test.for([
  ['provision', [{ kind: 'AppDeployment', namespace: 'test', name: 'app' }]],
  ['teardown', ['app']],
  ['provision', []],
])("%s fails outside its object's own ID, naming the public workflows", async ([type, args]) => {
  const result = env.client.workflow.execute(type, { taskQueue: 'test', workflowId: randomUUID(), args });
  await expect(result).rejects.toMatchObject({
    cause: { message: expect.stringContaining('applyResource or deleteResource') },
  });
});

test('applyResource continues as new while its write keeps failing, and keeps its manifest', async () => {
  const name = randomUUID();
  const options = { taskQueue: 'test', workflowId: name, args: [{ metadata: { name } }] };
  scripts.set(name, () => Promise.reject(new Error('the API server is down')));
  const handle = await env.client.workflow.start('applyResource', options);
  // These stand in for the events of a long outage.
  await Promise.all(Array.from({ length: 100 }, () => handle.signal(WAKE_SIGNAL)));
  await until('a new run', async () => (await handle.describe()).runId !== handle.firstExecutionRunId);
  scripts.set(name, async () => ({ kind: 'AppDeployment', name }));
  expect(await handle.result()).toEqual({ kind: 'AppDeployment', name });
});
