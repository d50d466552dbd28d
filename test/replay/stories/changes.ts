import { TestWorkflowEnvironment } from '@temporalio/testing';
import { appDeployments } from '../../../api/app-deployment.js';
import { secrets } from '../../../api/objects.js';
import { TASK_QUEUE } from '../../../api/workflows.js';
import { Sandbox } from '../../support/sandbox.js';
import { until } from '../../support/until.js';
import { serve } from '../../system/http.js';
import { pin, rig, save, stack } from '../recorder.js';

const TYPES = ['rerunResource', 'rollBackResource', 'resourceHistory'];
let runs = 0;

export async function record() {
  await rig.killWindlass();
  process.env.USER ??= 'windlass';
  // It suggests continuing as new early, so that an outage leads to that.
  const eager = await TestWorkflowEnvironment.createLocal({
    server: {
      executable: { type: 'existing-path', path: stack.cluster.programs.temporal },
      ip: '127.0.0.1',
      extraArgs: ['--dynamic-config-value', 'limit.historyCount.suggestContinueAsNew=30'],
    },
  });
  const receiver = await serve((_, response) => response.end());
  try {
    const box = await Sandbox.create(stack);
    await stack.kube.create(secrets, {
      metadata: box.at('hook'),
      stringData: { url: `http://127.0.0.1:${receiver.port}` },
    });
    const receivers = [{ name: 'chat', format: 'slack', urlSecret: { ...box.at('hook'), key: 'url' } }];
    const settings = { TEMPORAL_ADDRESS: eager.address, WINDLASS_RECEIVERS: JSON.stringify(receivers) };
    await Promise.all(['worker', 'watcher'].map((part) => rig.start(part, undefined, settings)));
    const start = (type: string, argument: object) =>
      eager.client.workflow.start(type, { taskQueue: TASK_QUEUE, workflowId: `${type}-${++runs}`, args: [argument] });
    const address = (name: string) => ({
      apiVersion: appDeployments.apiVersion,
      kind: appDeployments.kind,
      ...box.at(name),
    });
    const cancelled = async (handle) => {
      await until('a first try', async () => (await handle.fetchHistory()).events.length > 4);
      await handle.cancel();
      await save('cancelled', handle, 'CANCELLED');
    };

    await box.provisioned('app');
    await box.edit('app', { timeout: '5m' });
    await box.phase('app', 'Ready');
    rig.proxy.intercept(({ url }) => (url.pathname.endsWith('/unreachable') ? { code: 503 } : undefined));
    for (const type of TYPES) {
      await save('done', await start(type, address('app')), 'COMPLETED');
      await save('failed', await start(type, address('missing')), 'FAILED');
      await cancelled(await start(type, address('unreachable')));
      await save('continued-as-new', await pin(await start(type, address('unreachable'))), 'CONTINUED_AS_NEW');
    }
    const notice = { id: 'id', object: address('app'), reason: 'Drifted', message: 'A role is gone', time: '' };
    await save('delivered', await start('notify', { ...notice, receiver: 'chat' }), 'COMPLETED');
    await cancelled(await start('notify', { ...notice, receiver: 'unknown' }));
  } finally {
    receiver.close();
    await rig.killEveryWindlass();
    await eager.teardown();
  }
}
