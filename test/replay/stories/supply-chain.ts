import { workflowId } from '../../../api/workflows.js';
import { ChainBox, configMap, installCrd, widget, widgets } from '../../supply-chain/chain-box.js';
import { Sandbox } from '../../support/sandbox.js';
import { outgrow, pin, save, stack } from '../recorder.js';

/** Leaves the Workload waiting for its first step. Gives a function that ends the wait. */
async function begin(chain: ChainBox) {
  await chain.chain([
    chain.step('build', { template: widget('build'), imagePath: '.status.image' }),
    chain.step(
      'deploy',
      { template: configMap('app', { image: '$(image)$' }) },
      { images: [{ name: 'built', resource: 'build' }] },
    ),
  ]);
  await chain.workload();
  await chain.reason('MissingValueAtPath');
  return (image: unknown = 'built') => chain.setStatus('build', { image });
}

const STORIES = {
  async plain(chain: ChainBox) {
    const build = await begin(chain);
    await build();
    await save('ready', chain.workflow(), 'COMPLETED');
    const id = workflowId({ kind: 'ClusterSupplyChain', name: chain.named('chain') });
    await save('chain-checked', stack.temporal.workflow.getHandle(id), 'COMPLETED');
  },
  async refused(chain: ChainBox) {
    const build = await begin(chain);
    await build({ not: 'text' });
    await save('failed', chain.workflow(), 'FAILED');
  },
  async cancelled(chain: ChainBox) {
    await begin(chain);
    const run = await pin(chain.workflow());
    await run.cancel();
    await save('cancelled', run, 'CANCELLED');
  },
  async long(chain: ChainBox) {
    const build = await begin(chain);
    await outgrow(chain.workflow(), () => build());
  },
};

export async function record() {
  await installCrd(stack.kube, widgets);
  const tell = async (story) => story(await new ChainBox(await Sandbox.create(stack)).grantAll());
  await Promise.all(Object.values(STORIES).map(tell));
}
