import { systems } from '../../../api/system.js';
import { TASK_QUEUE } from '../../../api/workflows.js';
import { Sandbox } from '../../support/sandbox.js';
import { serve } from '../../system/http.js';
import { oneApp } from '../../system/manifests.js';
import { idle, SystemBox } from '../../system/support.js';
import { save, stack } from '../recorder.js';

export async function record() {
  const system = new SystemBox(await Sandbox.create(stack));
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
}
