import { Client } from '@temporalio/client';
import { Environment } from '../operation/environment.js';
import { feature as test } from '../support/feature.js';
import { emit } from '../support/sandbox.js';
import { prepare, startWorker, stepOf } from './support.js';

const running = (box, input = {}, workflow = {}, spec = {}) => {
  const step = stepOf(box, 'workflow', 'app');
  Object.assign(step.workflow.input, input);
  return { provision: undefined, teardown: undefined, ...step, workflow: { ...step.workflow, ...workflow }, ...spec };
};

const runOf = ({ stack }, { namespace, id }) =>
  new Client({ connection: stack.temporal.connection, namespace }).workflow.getHandle(id).describe();

export function workflows() {
  test('a workflow gets its input and plain outputs, returns outputs, and status links to its run', async ({
    box,
    expect,
  }) => {
    await prepare(box);
    const provision = box.job('+db', emit({ value: 'host', password: 'hunter2hunter2' }));
    await box.create('op-db', { provision, secretOutputs: ['password'] });
    const { outputs, stepRun } = await box.provisioned(
      'app',
      running(box, { at: '$(deps.db.outputs.value)$' }, {}, { opId: 'op', dependencies: ['db'] }),
    );
    expect(outputs).toEqual({ value: 'app:up(host)' });
    expect((await runOf(box, stepRun)).status.name).toBe('COMPLETED');
    expect(stepRun.url).toContain(`/namespaces/platform/workflows/${encodeURIComponent(stepRun.id)}`);
    await box.deleted('app');
    const argument = {
      input: { name: 'app', step: 'up', fails: false, at: 'host' },
      stepId: expect.stringMatching(/^[0-9a-f]{32}$/),
      objectId: expect.stringMatching(/^[0-9a-f]{32}$/),
      outputs: {},
      operationId: 'op',
      namespace: box.namespace,
      dependencies: { db: { value: 'host' } },
    };
    expect(JSON.parse(box.read('app.up.json'))).toEqual(argument);
    expect(JSON.parse(box.read('app.down.json'))).toEqual({ ...argument, outputs });
  });

  test('each failure is one attempt, and then the teardown runs', async ({ box, expect }) => {
    const ledger = await prepare(box);
    await box.create('app', running(box, { fails: true }, {}, { retry: { attempts: 2, initialBackoff: '100ms' } }));
    expect((await box.reason('app', 'ProvisionFailed')).ready.message).toBe(
      'Workflow up (attempt 2 of 2) failed: the inventory is full. It was undone by the teardown workflow',
    );
    expect(ledger.results()).toEqual(['app up failed', 'app up failed', 'app down ok']);
  });

  test.for([
    ['timeout', 'ProvisionFailed', (box) => box.edit('app', { timeout: '1s' })],
    ['cancellation', 'Cancelled', (box) => box.workflow('app').cancel()],
  ])(
    'a %s cancels the run, waits for its end, and takes no success from it',
    async ([, reason, stop], { box, expect }) => {
      const ledger = await prepare(box);
      const release = ledger.hold('app', 'cleanup');
      await box.create('app', running(box, {}, { provision: 'endless' }));
      await box.noted('waiting');
      await stop(box);
      await ledger.reaches('app', 'cleanup');
      await box.reason('app', 'Stopping');
      release();
      await box.reason('app', reason);
      await ledger.reaches('app', 'down', 'ok');
      expect(JSON.parse(box.read('app.down.json')).outputs).toEqual({ value: 'unfinished' });
      expect(box.ledger().slice(1)).toEqual(['app cleanup began', 'app cleanup ok', 'app down began', 'app down ok']);
    },
  );

  test('a queue that nobody polls is reported, and does not hold up deletion', async ({ box, expect }) => {
    await prepare(box);
    await box.create('app', running(box, {}, { target: 'idle' }));
    const { ready, stepRun } = await box.reason('app', 'NoWorker');
    expect(ready.message).toContain('no worker polls the task queue idle in the Temporal namespace platform');
    await box.deleted('app');
    expect((await runOf(box, stepRun)).status.name).toBe('TERMINATED');
  });

  test('a misspelt workflow type is reported, and its correction goes ahead', async ({ box, expect }) => {
    const ledger = await prepare(box);
    await box.create('app', running(box, {}, { provision: 'upp' }));
    expect((await box.reason('app', 'WorkflowBlocked')).ready.message).toMatch(/task keeps failing: .*upp/);
    await box.edit('app', { workflow: running(box).workflow });
    await box.phase('app', 'Ready');
    expect(ledger.results()).toEqual(['app up ok']);
  });

  test('a result that is no object is not taken, and the step is undone without a second run', async ({
    box,
    expect,
  }) => {
    const ledger = await prepare(box);
    await box.create('app', running(box, { result: 'done' }, {}, { retry: { attempts: 3 } }));
    expect((await box.reason('app', 'InvalidOutputs')).ready.message).toContain(
      'its result is a string, and must be an object',
    );
    expect(ledger.results()).toEqual(['app up ok', 'app down ok']);
  });

  test('a target that the namespace may not use is refused before anything runs', async ({ box, expect }) => {
    const env = new Environment(box);
    await env.create([
      env.app('db'),
      env.app('cmdb', ['db'], running(box, {}, { target: 'private' }, { dependencies: ['db'] })),
    ]);
    expect((await env.reason('InvalidSpec')).message).toContain(
      `spec.applications[1].workflow.target: namespace ${box.namespace} is not among those that may use the target private`,
    );
    await box.create('app', running(box, {}, { target: 'lost' }));
    await box.says('app', /the Temporal namespace missing does not exist/);
    expect(box.ledger()).toEqual([]);
  });

  test('the example registers its database, and removes the record', async ({ box, expect }) => {
    const worker = await startWorker(box.stack, 'examples/inventory/worker.js');
    const env = new Environment(box, 'registered');
    await box.kubectl(['apply', '-f', 'examples/inventory/operation.yaml']);
    const { id } = (await env.phase('Reconciled')).applications[1].outputs;
    await env.deleted();
    await worker.says(/Removed/);
    expect(worker.output).toContain(`Stored ${id}: db.shop.internal belongs to shop\nRemoved ${id}`);
    await worker.stop('SIGKILL');
  });
}
