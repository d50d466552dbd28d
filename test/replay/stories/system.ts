import { SYSTEM_LABEL } from '../../../api/gateway.js';
import { pods } from '../../../api/objects.js';
import { TASK_QUEUE, workflowId } from '../../../api/workflows.js';
import { systems } from '../../../api/system.js';
import { Sandbox } from '../../support/sandbox.js';
import { serve } from '../../system/http.js';
import { oneApp } from '../../system/manifests.js';
import { idle, neverReady, SystemBox } from '../../system/support.js';
import { outgrow, pin, save, stack } from '../recorder.js';

/** Deletes a System beside a pod that passes for one of its own. Gives a function that ends the wait for it. */
async function holdRemoval(system: SystemBox) {
  const metadata = { ...system.box.at('lingering'), labels: { [SYSTEM_LABEL.system]: system.name } };
  await system.kube.create(pods, { metadata, spec: { containers: [{ name: 'main', ...idle() }] } });
  await system.deploy('last', oneApp({ ui: idle() }));
  await system.release('last');
  await system.delete();
  await system.reason('WaitingForPods');
  return () => system.kube.delete(pods, metadata);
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
    const letStop = await holdRemoval(system);
    const removal = await pin(system.workflow());
    await letStop();
    await save('gone', removal, 'COMPLETED');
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
  },
  async longRemoval(system: SystemBox) {
    await system.create();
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

/** Further arguments choose stories. */
export async function record() {
  const chosen = process.argv.length > 3 ? process.argv.slice(3).map((name) => STORIES[name]) : Object.values(STORIES);
  await Promise.all(chosen.map(async (story) => story(new SystemBox(await Sandbox.create(stack)))));
}
