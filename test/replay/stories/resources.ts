import { TestWorkflowEnvironment } from '@temporalio/testing';
import { appDeployments } from '../../../api/app-deployment.js';
import { TASK_QUEUE } from '../../../api/workflows.js';
import { Sandbox } from '../../support/sandbox.js';
import { pin, rig, save, stack } from '../recorder.js';

let temporal = stack.temporal;

function startPublic(type: string, box: Sandbox, name: string, spec = {}) {
  const { apiVersion, kind } = appDeployments;
  const args = [type === 'applyResource' ? box.manifest(name, spec) : { apiVersion, kind, ...box.at(name) }];
  return temporal.workflow.start(type, { taskQueue: TASK_QUEUE, workflowId: `${type}-${box.namespace}`, args });
}

const gated = (box: Sandbox) => ({ provision: box.job('+', box.gate('up')), teardown: box.job('-', box.gate('down')) });

const STORIES = {
  async plain(box: Sandbox) {
    await save('ready', await startPublic('applyResource', box, 'app'), 'COMPLETED');
    await save('gone', await startPublic('deleteResource', box, 'app'), 'COMPLETED');
  },
  async failure(box: Sandbox) {
    await save(
      'failed',
      await startPublic('applyResource', box, 'app', { provision: box.job('+', 'exit 1') }),
      'FAILED',
    );
  },
  async outage(box: Sandbox) {
    const refused = new Set();
    rig.proxy.intercept(({ method, url }) => {
      const first = url.href.includes(box.namespace) && !refused.has(method) && refused.add(method);
      return first ? { code: 503 } : undefined;
    });
    await save('outage', await startPublic('applyResource', box, 'app'), 'COMPLETED');
  },
  async cancelledProvision(box: Sandbox) {
    const applying = await startPublic('applyResource', box, 'app', { provision: gated(box).provision });
    await box.noted('+');
    await applying.cancel();
    await save('cancelled', applying, 'CANCELLED');
  },
  async cancelledTeardown(box: Sandbox) {
    await box.provisioned('app', { teardown: gated(box).teardown });
    const deleting = await startPublic('deleteResource', box, 'app');
    await box.noted('-');
    await deleting.cancel();
    await save('cancelled', deleting, 'CANCELLED');
    await box.workflow('app').cancel();
    await box.reason('app', 'Cancelled');
    await save('failed', await startPublic('deleteResource', box, 'app'), 'FAILED');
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
