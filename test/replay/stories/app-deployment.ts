import { TestWorkflowEnvironment } from '@temporalio/testing';
import { appDeployments } from '../../../api/app-deployment.js';
import { TASK_QUEUE, workflowId } from '../../../api/workflows.js';
import { Sandbox } from '../../support/sandbox.js';
import { outgrow, pin, rig, save, stack } from '../recorder.js';

let temporal = stack.temporal;

const runOf = (box: Sandbox, name: string) =>
  temporal.workflow.getHandle(workflowId({ kind: appDeployments.kind, ...box.at(name) }));

function startPublic(type: string, box: Sandbox, name: string, spec = {}) {
  const { apiVersion, kind } = appDeployments;
  const args = [type === 'applyResource' ? box.manifest(name, spec) : { apiVersion, kind, ...box.at(name) }];
  return temporal.workflow.start(type, { taskQueue: TASK_QUEUE, workflowId: `${type}-${box.namespace}`, args });
}

const gated = (box: Sandbox) => ({ provision: box.job('+', box.gate('up')), teardown: box.job('-', box.gate('down')) });

const STORIES = {
  async plain(box: Sandbox) {
    await save('ready', await startPublic('applyResource', box, 'app'), 'COMPLETED');
    await save('ready', runOf(box, 'app'), 'COMPLETED');
    await save('gone', await startPublic('deleteResource', box, 'app'), 'COMPLETED');
    await save('gone', runOf(box, 'app'), 'COMPLETED');
  },
  async dependencies(box: Sandbox) {
    await box.create('app', { dependencies: ['base'] });
    await box.reason('app', 'WaitingForDependencies');
    await box.create('base');
    await save('waited', runOf(box, 'app'), 'COMPLETED');
    await box.delete('base');
    await box.reason('base', 'WaitingForDependants');
    await box.deleted('app');
    await save('waited', runOf(box, 'base'), 'COMPLETED');
  },
  async compensation(box: Sandbox) {
    await save(
      'failed',
      await startPublic('applyResource', box, 'app', { provision: box.job('+', 'exit 1') }),
      'FAILED',
    );
    await save('compensated', runOf(box, 'app'), 'FAILED');
  },
  async rollback(box: Sandbox) {
    await box.provisioned('app', { teardown: box.job('-', '[ -e failed ] || { : > failed; exit 1; }') });
    await box.edit('app', { provision: box.job('+', 'exit 1') });
    await box.phase('app', 'Failed');
    await save('rolled-back', runOf(box, 'app'), 'FAILED');
    await box.deleted('app');
    await save('retried', runOf(box, 'app'), 'COMPLETED');
  },
  async outage(box: Sandbox) {
    const refused = new Set();
    rig.proxy.intercept(({ method, url }) => {
      const first = url.href.includes(box.namespace) && !refused.has(method) && refused.add(method);
      return first ? { code: 503 } : undefined;
    });
    await save('outage', await startPublic('applyResource', box, 'app'), 'COMPLETED');
    await save('outage', runOf(box, 'app'), 'COMPLETED');
  },
  async handover(box: Sandbox) {
    await box.create('app', { provision: gated(box).provision });
    await box.noted('+');
    const run = await pin(runOf(box, 'app'));
    await box.delete('app');
    box.open('up');
    await save('handed-over', run, 'COMPLETED');
  },
  async cancelledProvision(box: Sandbox) {
    const applying = await startPublic('applyResource', box, 'app', { provision: gated(box).provision });
    await box.noted('+');
    for (const run of [applying, runOf(box, 'app')]) await run.cancel().then(() => save('cancelled', run, 'CANCELLED'));
  },
  async cancelledTeardown(box: Sandbox) {
    await box.provisioned('app', { teardown: gated(box).teardown });
    const deleting = await startPublic('deleteResource', box, 'app');
    await box.noted('-');
    for (const run of [deleting, runOf(box, 'app')]) await run.cancel().then(() => save('cancelled', run, 'CANCELLED'));
    await save('failed', await startPublic('deleteResource', box, 'app'), 'FAILED');
    // A teardown never gives up, so the only run that fails is one that finds an earlier cancellation.
    const ref = { kind: appDeployments.kind, ...box.at('app'), uid: (await box.get('app')).metadata.uid };
    const options = { taskQueue: TASK_QUEUE, workflowId: workflowId(ref), args: [ref] };
    await save('failed', await temporal.workflow.start('teardown', options), 'FAILED');
  },
  async long(box: Sandbox) {
    await box.create('app', gated(box));
    await box.noted('+');
    await outgrow(runOf(box, 'app'), () => box.open('up'));
    await box.delete('app');
    await box.noted('-');
    await outgrow(runOf(box, 'app'), () => box.open('down'));
  },
};

/** The public workflows continue as new when Temporal suggests it, which by default takes thousands of events. */
async function recordSuggestedContinuations() {
  process.env.USER ??= 'windlass';
  const eager = await TestWorkflowEnvironment.createLocal({
    server: {
      executable: { type: 'existing-path', path: stack.cluster.programs.temporal },
      ip: '127.0.0.1',
      extraArgs: ['--dynamic-config-value', 'limit.historyCount.suggestContinueAsNew=30'],
    },
  });
  try {
    temporal = eager.client;
    await stack.serve('run', { TEMPORAL_ADDRESS: eager.address });
    const box = await Sandbox.create(stack);
    for (const [type, gate] of Object.entries({ applyResource: 'up', deleteResource: 'down' })) {
      const handle = await startPublic(type, box, 'app', gated(box));
      await save('continued-as-new', await pin(handle), 'CONTINUED_AS_NEW');
      box.open(gate);
      await handle.result();
      await save('continuation', handle, 'COMPLETED');
    }
  } finally {
    await eager.teardown();
  }
}

export async function record() {
  await Promise.all(Object.values(STORIES).map(async (story) => story(await Sandbox.create(stack))));
  await rig.killWindlass();
  await recordSuggestedContinuations();
}
