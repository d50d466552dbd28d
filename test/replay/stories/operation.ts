import { operations } from '../../../api/operation.js';
import { TASK_QUEUE, workflowId } from '../../../api/workflows.js';
import { Environment } from '../../operation/environment.js';
import { Sandbox } from '../../support/sandbox.js';
import { outgrow, pin, save, stack } from '../recorder.js';

const gated = (env: Environment) =>
  env.running('app', '+', env.box.gate('up'), [], { teardown: env.box.job('-', env.box.gate('down')) });

const STORIES = {
  async plain(env: Environment) {
    await env.provisioned([env.app('db'), env.app('api', ['db'])]);
    await save('ready', env.workflow, 'COMPLETED');
    await env.edit({ applications: [env.app('db')] });
    await env.phase('Reconciled');
    await save('pruned', env.workflow, 'COMPLETED');
    await env.deleted();
    await save('gone', env.workflow, 'COMPLETED');
  },
  async compensation(env: Environment) {
    await env.create([env.app('db'), env.running('api', '+', 'exit 1', ['db'])]);
    await env.reason('ProvisionFailed');
    await save('compensated', env.workflow, 'FAILED');
  },
  async rollbackAndExpiry(env: Environment) {
    await env.provisioned([env.app('db')], { onExpiry: 'Keep' });
    await env.edit({ applications: [env.running('db', '+', 'exit 1')] });
    await env.reason('ProvisionFailed');
    await save('rolled-back', env.workflow, 'FAILED');
    await env.edit({ ttl: '1s' });
    await env.phase('Expired');
    await save('expired', env.workflow, 'COMPLETED');
  },
  async handover(env: Environment) {
    await env.create([gated(env)]);
    await env.box.noted('+');
    const run = await pin(env.workflow);
    await env.edit({ ttl: '1s' });
    await save('handed-over', run, 'COMPLETED');
  },
  async cancelledProvision(env: Environment) {
    await env.create([env.running('app', '+', env.box.gate('up'))]);
    await env.box.noted('+');
    await env.workflow.cancel();
    await save('cancelled', env.workflow, 'CANCELLED');
  },
  async cancelledTeardown(env: Environment) {
    const { box } = env;
    await env.provisioned([env.app('db'), { ...gated(env), provision: box.job('+'), dependencies: ['db'] }]);
    await env.delete();
    await box.noted('-');
    await env.workflow.cancel();
    await save('cancelled', env.workflow, 'CANCELLED');
    // A teardown never gives up, so the only run that fails is one that finds an earlier cancellation.
    const ref = { kind: operations.kind, ...env.at, uid: (await env.get()).metadata.uid };
    const options = { taskQueue: TASK_QUEUE, workflowId: workflowId(ref), args: [ref] };
    await save('failed', await stack.temporal.workflow.start('teardownOperation', options), 'FAILED');
  },
  async long(env: Environment) {
    await env.create([gated(env)]);
    await env.box.noted('+');
    await outgrow(env.workflow, () => env.box.open('up'));
    await env.delete();
    await env.box.noted('-');
    await outgrow(env.workflow, () => env.box.open('down'));
  },
};

export async function record() {
  await Promise.all(Object.values(STORIES).map(async (story) => story(new Environment(await Sandbox.create(stack)))));
}
