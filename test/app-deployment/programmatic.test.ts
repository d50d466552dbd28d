import { bundleWorkflowCode, DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { appDeployments } from '../../api/app-deployment.js';
import { jobs } from '../../api/objects.js';
import { ResourceError, Windlass } from '../../sdk/index.js';
import { Command, ROOT } from '../support/command.js';
import { feature as test } from '../support/feature.js';
import { emit } from '../support/sandbox.js';
import { until } from '../support/until.js';

const { apiVersion, kind } = appDeployments;

// Before any test runs. Bundling blocks this process, which is also the node that serves the pods' logs.
const workflowBundle = await bundleWorkflowCode({
  workflowsPath: `${ROOT}test/workflows/parent.js`,
  logger: new DefaultLogger('ERROR'),
});

test('the client applies with progress, updates, and deletes', async ({ box, stack, expect }) => {
  const windlass = new Windlass(stack.temporal);
  const phases = [];
  const onProgress = ({ phase }) => {
    phases.push(phase);
    if (phase === 'Deploying') box.open('go');
  };
  const first = box.manifest('app', { provision: box.job('v1', `${box.gate('go')}; ${emit({ v: 1 })}`) });
  expect(await windlass.apply(first, { onProgress })).toMatchObject({ phase: 'Ready', outputs: { v: 1 } });
  expect(phases).toContain('Deploying');
  expect((await windlass.apply(first)).outputs).toEqual({ v: 1 });
  const second = box.manifest('app', { provision: box.job('v2', emit({ v: 2 })) });
  expect((await windlass.apply(second)).outputs).toEqual({ v: 2 });
  expect((await box.get('app')).metadata.finalizers).toEqual(['windlass.dev/teardown']);

  await windlass.delete({ apiVersion, kind, ...box.at('app') });
  expect(await box.get('app')).toBeUndefined();
  await windlass.delete({ apiVersion, kind, ...box.at('app') });
  expect(box.ledger()).toEqual(['v1', 'v2', '-app']);
});

test('applyResource fails with the reason, after the undo, and a retry annotation runs it again', async ({
  box,
  stack,
  expect,
}) => {
  const windlass = new Windlass(stack.temporal);
  const spec = { provision: box.job('+app', 'echo no room; [ -e fixed ]'), retry: { attempts: 1 } };
  const error = await windlass.apply(box.manifest('app', spec)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ResourceError);
  expect(error).toMatchObject({ reason: 'ProvisionFailed', message: expect.stringContaining('exit code 1: no room') });
  expect(box.ledger()).toEqual(['+app', '-app']);
  const dependant = windlass.apply(box.manifest('dependant', { dependencies: ['app'] }));
  await expect(dependant).rejects.toMatchObject({ reason: 'WaitingForDependencies' });
  box.open('fixed');
  const retried = box.manifest('app', spec, { annotations: { 'windlass.dev/retry': '1' } });
  expect((await windlass.apply(retried)).phase).toBe('Ready');
});

test('applyResource fails while the resource is suspended, and succeeds when it resumes it', async ({
  box,
  stack,
  expect,
}) => {
  const apply = (suspend) =>
    new Windlass(stack.temporal).apply(box.manifest('app', {}, { annotations: { 'windlass.dev/suspend': suspend } }));
  await expect(apply('true')).rejects.toMatchObject({ reason: 'Suspended' });
  expect((await apply('false')).phase).toBe('Ready');
});

test('applyResource fails when the resource is deleted first', async ({ box, stack, expect }) => {
  const applied = new Windlass(stack.temporal).apply(box.manifest('app', { dependencies: ['missing'] }));
  const outcome = expect(applied).rejects.toMatchObject({ reason: 'Deleted' });
  await box.phase('app', 'Pending');
  await box.delete('app');
  await outcome;
});

test.for([
  [
    'another kind',
    (box) => ({ apiVersion: 'batch/v1', kind: 'Job', metadata: box.at('job'), spec: box.job('job') }),
    /Job \(batch\/v1\) cannot be written/,
  ],
  ['another group', (box) => ({ ...box.manifest('app'), apiVersion: 'example.com/v1' }), /cannot be written/],
  ['text', () => 'kind: AppDeployment', /must be a manifest/],
  ['nothing', () => null, /must be a manifest/],
  ['a path as a name', (box) => box.manifest('../jobs/x'), /metadata\.name: must be a Kubernetes name/],
  ['a field out of range', (box) => box.manifest('app', { retry: { attempts: 0 } }), /spec\.retry\.attempts/],
  ['an unknown field', (box) => box.manifest('app', { dependsOn: [] }), /spec\.dependsOn/],
  ['a missing namespace', (box) => box.manifest('app', {}, { namespace: 'nowhere' }), /"nowhere" not found/],
])('applyResource refuses %s', async ([, argument, message], { box, stack, expect }) => {
  const options = { taskQueue: 'windlass', workflowId: box.namespace, args: [argument(box)] };
  await expect(stack.temporal.workflow.execute('applyResource', options)).rejects.toMatchObject({
    cause: { message: expect.stringMatching(message) },
  });
  expect([await box.names(appDeployments), await box.names(jobs)]).toEqual([[], []]);
});

test('deleteResource refuses another kind, and a misspelt namespace field', async ({ box, stack, expect }) => {
  const windlass = new Windlass(stack.temporal);
  await expect(windlass.delete({ apiVersion: 'v1', kind: 'Secret', ...box.at('x') })).rejects.toMatchObject({
    reason: 'UnsupportedKind',
  });
  await expect(windlass.delete({ apiVersion, kind, name: 'x', ns: box.namespace })).rejects.toThrow(
    /Unrecognized key: "ns"/,
  );
});

test("both run from Temporal's command line", async ({ box, stack, expect }) => {
  const execute = (type, input) => {
    const { address } = stack.cluster.temporal;
    const args = [
      'workflow',
      'execute',
      '--address',
      address,
      '-t',
      'windlass',
      '--type',
      type,
      '-i',
      JSON.stringify(input),
      '-o',
      'json',
    ];
    return new Command(stack.cluster.programs.temporal, args, { env: { HOME: box.dir } }).result();
  };
  expect(JSON.parse((await execute('applyResource', box.manifest('app'))).stdout).result.phase).toBe('Ready');
  expect((await execute('deleteResource', { apiVersion, kind, ...box.at('app') })).code).toBe(0);
  expect(box.ledger()).toEqual(['+app', '-app']);
});

test("applyResource runs as a child of the user's own workflow", async ({ box, stack, expect }) => {
  Runtime.install({ logger: new DefaultLogger('ERROR'), shutdownSignals: [] });
  const connection = await NativeConnection.connect({ address: stack.cluster.temporal.address });
  const worker = await Worker.create({ connection, taskQueue: 'mine', workflowBundle });
  const args = [box.manifest('app', { provision: box.job('+app', emit({ id: 'x' })) })];
  const outputs = await worker.runUntil(
    stack.temporal.workflow.execute('parent', { taskQueue: 'mine', workflowId: 'parent', args }),
  );
  await connection.close();
  expect(outputs).toEqual({ id: 'x' });
});

test('the example client runs', async ({ stack, expect }) => {
  const env = { TEMPORAL_ADDRESS: stack.cluster.temporal.address };
  const { code, output } = await new Command(process.execPath, ['examples/client/provision.js'], { env }).result();
  expect(output).toMatch(/The bucket is at s3:\/\/reports\n[^]*The bucket is gone\n$/);
  expect(code).toBe(0);
});

test('the failure example is retried and undone', async ({ box, expect }) => {
  await box.kubectl(['apply', '-f', 'examples/failure.yaml']);
  await box.says('queue', /attempt 2 of 2.*no room for its dead-letter queue.*undone by the teardown Job/);
  await until('its log', async () => (await box.kubectl(['logs', 'job/teardown-queue'])).code === 0);
  expect((await box.kubectl(['logs', 'job/teardown-queue'])).stdout).toBe('Deleting queue-7\n');
});
