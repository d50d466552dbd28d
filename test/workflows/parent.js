// A user's own workflow, which has Windlass provision something for it.
import { executeChild } from '@temporalio/workflow';

export async function parent(manifest) {
  const status = await executeChild('applyResource', { taskQueue: 'windlass', args: [manifest] });
  return status.outputs;
}
