// The workflows alone, on a real Temporal, with activities that answer from a script.
import { randomUUID } from 'node:crypto';
import { ApplicationFailure } from '@temporalio/common';
import { TestWorkflowEnvironment } from '@temporalio/testing';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WAKE_SIGNAL, workflowId } from '../../api/workflows.js';
import { findPrograms } from '../../local-cluster/programs/index.js';
import { ROOT } from '../support/command.js';
import { until } from '../support/until.js';

let env: TestWorkflowEnvironment;
let worker: Worker;
let running: Promise<void>;
const scripts = new Map();

const activity =
  (name) =>
  async (ref, ...args) => {
    const script = scripts.get(ref.name);
    script.calls.push(
      [name, ...args.filter((arg) => typeof arg === 'string'), ...(args[0] === true ? ['cancelled'] : [])].join(' '),
    );
    return script.answer(script);
  };

beforeAll(async () => {
  Runtime.install({ logger: new DefaultLogger('ERROR'), shutdownSignals: [] });
  const { temporal: path } = await findPrograms(['temporal'], {});
  env = await TestWorkflowEnvironment.createLocal({
    server: { executable: { type: 'existing-path', path }, log: { format: 'pretty', level: 'never' } },
  });
  worker = await Worker.create({
    connection: env.nativeConnection,
    taskQueue: 'test',
    workflowBundle: { codePath: `${ROOT}dist/workers/workflow-bundle.js` },
    activities: Object.fromEntries(
      ['prepare', 'startJob', 'checkJob', 'release'].map((name) => [name, activity(name)]),
    ),
  });
  running = worker.run();
});

afterAll(async () => {
  worker?.shutdown();
  await running;
  await env?.teardown();
});

/** Each answer is a Progress, or a function of the workflow's handle that gives one. */
async function start(type, answers) {
  const ref = { kind: 'AppDeployment', namespace: 'test', name: randomUUID(), uid: 'uid' };
  const handle = env.client.workflow.getHandle(workflowId(ref));
  const calls = [];
  const answer = () => {
    const next = answers[Math.min(calls.length, answers.length) - 1];
    return typeof next === 'function' ? next(handle) : next;
  };
  scripts.set(ref.name, { calls, answer });
  await env.client.workflow.start(type, { taskQueue: 'test', workflowId: workflowId(ref), args: [ref] });
  return { handle, calls };
}

const due = (step) => ({ state: 'due', step, ticket: { resourceVersion: '1' } });
const runs = (step, lookAgainMs = 1) => ({ state: 'running', step, job: 'job', lookAgainMs });
const asleep = (step) => ({ state: 'running', step, job: 'job' });
const ready = { state: 'ended', failed: false, reason: 'Provisioned', message: 'Provisioned' };
const failed = (reason) => ({ state: 'ended', failed: true, reason, message: 'it broke' });
const isAsleep = async (handle) => (await handle.fetchHistory()).events.at(-1).timerStartedEventAttributes;

test('provision starts the Job, sleeps until it is woken, and ends with the result', async () => {
  const { handle, calls } = await start('provision', [due('provision'), asleep('provision'), ready]);
  await until('the timer', () => isAsleep(handle));
  expect(calls).toEqual(['prepare', 'startJob provision']);
  await handle.signal(WAKE_SIGNAL);
  expect(await handle.result()).toBe('Provisioned');
  expect(calls).toEqual(['prepare', 'startJob provision', 'checkJob']);
});

test.for(['compensate', 'rollback'])('attempts are followed by %s, and the run fails with the reason', async (undo) => {
  const backoff = { state: 'waiting', step: 'provision', on: 'backoff', lookAgainMs: 5 };
  const attempt = [due('provision'), runs('provision')];
  const { handle, calls } = await start('provision', [
    ...attempt,
    backoff,
    ...attempt,
    due(undo),
    runs(undo),
    failed('ProvisionFailed'),
  ]);
  await expect(handle.result()).rejects.toMatchObject({ cause: { type: 'ProvisionFailed', message: 'it broke' } });
  const tried = ['prepare', 'startJob provision', 'checkJob'];
  expect(calls).toEqual([...tried, ...tried, `startJob ${undo}`, 'checkJob']);
});

test('a run that starts halfway goes on with the undo', async () => {
  const { handle, calls } = await start('provision', [runs('compensate'), failed('ProvisionFailed')]);
  await expect(handle.result()).rejects.toThrow();
  expect(calls).toEqual(['prepare', 'checkJob']);
});

test('teardown releases the object only after its Job', async () => {
  const { handle, calls } = await start('teardown', [due('teardown'), runs('teardown'), due('release'), ready]);
  await handle.result();
  expect(calls).toEqual(['prepare', 'startJob teardown', 'checkJob', 'release']);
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
  expect(calls).toEqual(['prepare', 'startJob provision', 'prepare']);
  const { events } = await handle.fetchHistory();
  const timers = events.flatMap((event) => event.timerStartedEventAttributes ?? []);
  expect(timers.map(({ startToFireTimeout }) => startToFireTimeout.nanos)).toEqual([700e6]);
});

test('a cancellation is passed on until it is recorded, and the undo still runs', async () => {
  const down = () => Promise.reject(new Error('down'));
  const answers = [
    asleep('provision'),
    down,
    runs('provision'),
    due('compensate'),
    runs('compensate'),
    failed('Cancelled'),
  ];
  const { handle, calls } = await start('provision', answers);
  await until('the timer', () => isAsleep(handle));
  await handle.cancel();
  await expect(handle.result()).rejects.toThrow('cancelled');
  expect(calls).toEqual([
    'prepare',
    'prepare cancelled',
    'prepare cancelled',
    'checkJob',
    'startJob compensate',
    'checkJob',
  ]);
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
