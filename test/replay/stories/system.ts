import { TASK_QUEUE, workflowId } from '../../../api/workflows.js';
import { systems } from '../../../api/system.js';
import { Sandbox } from '../../support/sandbox.js';
import { serve } from '../../system/http.js';
import { oneApp } from '../../system/manifests.js';
import { idle, neverReady, SystemBox } from '../../system/support.js';
import { outgrow, pin, save, stack } from '../recorder.js';

/** Deletes a System whose pod will not stop. Gives a function that lets it. */
async function holdRemoval(system: SystemBox) {
  const { box } = system;
  const command = ['sh', '-c', `cd ${box.dir}; trap '' TERM; ${box.gate('down')}`];
  await system.deploy('slow', oneApp({ ui: idle('', { command }) }));
  await system.release('slow');
  await system.delete();
  await system.reason('WaitingForPods');
  return () => box.open('down');
}

const STORIES = {
  async plain(system: SystemBox) {
    await system.add('a', oneApp({ ui: idle('a') }));
    await system.version('a', 'WaitingForSystem');
    await save('absent', system.workflow(), 'COMPLETED');
    await system.create({ release: 'a' });
    await system.reason('SystemReady');
    await save('ready', system.workflow(), 'COMPLETED');
    await Promise.all([system.edit({ release: 'b' }), system.editVersion('a', { deprecated: true })]);
    await system.deploy('b', oneApp({ ui: idle('b') }));
    await system.version('a', 'Deprecated');
    await save('released-and-pruned', system.workflow(), 'COMPLETED');
    await system.delete();
    await system.reason('WaitingForPods');
    await save('gone', await pin(system.workflow()), 'COMPLETED');
  },
  async compensation(system: SystemBox) {
    await system.add('a', oneApp({ ui: neverReady() }));
    await system.create({ release: 'a', timeout: '2s' });
    await system.reason('ReleaseRefused');
    await save('compensated', system.workflow(), 'FAILED');
  },
  async cancelled(system: SystemBox) {
    await system.create();
    await system.add('a', oneApp({ ui: neverReady() }));
    await system.reason('Deploying');
    const run = await pin(system.workflow());
    await run.cancel();
    await save('cancelled', run, 'CANCELLED');
  },
  async cancelledRemoval(system: SystemBox) {
    await system.create();
    await holdRemoval(system);
    const run = await pin(system.workflow());
    await run.cancel();
    await save('cancelled', run, 'CANCELLED');
    // The only removal that fails is one that finds an earlier cancellation.
    const ref = { kind: 'System', ...system.box.at(system.name), uid: (await system.get()).metadata.uid };
    const options = { taskQueue: TASK_QUEUE, workflowId: workflowId(ref), args: [ref] };
    await save('failed', await stack.temporal.workflow.start('removeSystem', options), 'FAILED');
  },
  async long(system: SystemBox) {
    await system.create({ release: 'awaited' });
    await system.reason('WaitingForVersion');
    await outgrow(system.workflow(), () => system.edit({ release: null }));
    await outgrow(system.workflow(), await holdRemoval(system));
  },
  async cron(system: SystemBox) {
    // It stands in for the gateway, and answers with the status that ends the path.
    const gateway = await serve(({ url }, response) => response.writeHead(Number(url.slice(-3))).end());
    await system.create();
    await system.deploy('a', oneApp({ ui: idle() }, { cron: [{ schedule: '@yearly', component: 'ui' }] }));
    const [key] = (await system.release('a')).schedules;
    const at = system.box.at(system.name);
    await stack.kube.merge(
      systems,
      at,
      { status: { settings: { gatewayInternalUrl: `http://127.0.0.1:${gateway.port}` } } },
      'status',
    );
    const tick = (status: number) => {
      const args = [{ system: at, key, app: 'web', component: 'ui', path: `/${status}`, timeoutMs: 5000 }];
      return stack.temporal.workflow.start('callCron', { taskQueue: TASK_QUEUE, workflowId: `tick-${status}`, args });
    };
    await save('answered', await tick(200), 'COMPLETED');
    await save('refused', await tick(404), 'FAILED');
    const retried = await tick(503);
    await retried.cancel();
    await save('cancelled', retried, 'CANCELLED').finally(gateway.close);
  },
};

export async function record() {
  await Promise.all(Object.values(STORIES).map(async (story) => story(new SystemBox(await Sandbox.create(stack)))));
}
