import { TASK_QUEUE, workflowId } from '../../../api/workflows.js';
import { ProviderBox } from '../../support/provider-box.js';
import { Sandbox } from '../../support/sandbox.js';
import { outgrow, pin, save, stack } from '../recorder.js';

const NEVER_READY = { exec: { command: ['false'] }, periodSeconds: 1 };

/** Deletes a provider that claims to serve a kind which always has objects. Gives a function that ends the wait. */
async function holdRemoval(provider: ProviderBox) {
  const serve = (resources) => provider.patch({ status: { resources } }, 'status');
  await serve([{ group: '', version: 'v1', kind: 'Namespace' }]);
  await provider.delete();
  await provider.reason('WaitingForDependants');
  return () => serve(null);
}

const STORIES = {
  async plain(provider: ProviderBox) {
    await provider.installed();
    await save('ready', provider.workflow(), 'COMPLETED');
    await provider.deleted();
    await save('gone', provider.workflow(), 'COMPLETED');
  },
  async failedInit(provider: ProviderBox) {
    await provider.create({ initCommand: provider.init('exit 1') });
    await provider.reason('InitFailed');
    await save('init-failed', provider.workflow(), 'FAILED');
  },
  async rollback(provider: ProviderBox) {
    await provider.installed();
    await provider.settled();
    await provider.edit({ readinessProbe: NEVER_READY, timeout: '3s' });
    await provider.reason('RolloutFailed');
    await save('rolled-back', provider.workflow(), 'FAILED');
  },
  async compensation(provider: ProviderBox) {
    await provider.create({ readinessProbe: NEVER_READY });
    await provider.reason('RollingOut');
    await provider.edit({ timeout: '1s' });
    await provider.reason('RolloutFailed');
    await save('compensated', provider.workflow(), 'FAILED');
  },
  async handover(provider: ProviderBox) {
    await provider.create({ readinessProbe: NEVER_READY });
    await provider.reason('RollingOut');
    const run = await pin(provider.workflow());
    await provider.delete();
    await save('handed-over', run, 'COMPLETED');
  },
  async cancelledRollout(provider: ProviderBox) {
    await provider.installed();
    await provider.edit({ readinessProbe: NEVER_READY });
    await provider.reason('RollingOut');
    const run = await pin(provider.workflow());
    await run.cancel();
    await save('cancelled', run, 'CANCELLED');
  },
  async cancelledRemoval(provider: ProviderBox) {
    await provider.installed();
    await holdRemoval(provider);
    const run = await pin(provider.workflow());
    await run.cancel();
    await save('cancelled', run, 'CANCELLED');
    // As with a teardown, the only run that fails is one that finds an earlier cancellation.
    const ref = { kind: provider.kind, name: provider.name, uid: (await provider.get()).metadata.uid };
    const options = { taskQueue: TASK_QUEUE, workflowId: workflowId(ref), args: [ref] };
    await save('failed', await stack.temporal.workflow.start('removeProvider', options), 'FAILED');
  },
  async long(provider: ProviderBox) {
    const { box } = provider;
    await provider.create({ initCommand: provider.init(box.gate('up')) });
    await box.noted('init 1');
    await outgrow(provider.workflow(), () => box.open('up'));
    await outgrow(provider.workflow(), await holdRemoval(provider));
  },
};

export async function record() {
  await Promise.all(Object.values(STORIES).map(async (story) => story(new ProviderBox(await Sandbox.create(stack)))));
}
