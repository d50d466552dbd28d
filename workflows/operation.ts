// The Jobs are run by the workflows of the Operation's AppDeployments. These decide which of them exist, and when.
import type { ObjectRef } from '../api/workflows.js';
import { lifecycle, release, runStep } from './lifecycle.js';

export function provisionOperation(operation: ObjectRef): Promise<string> {
  return lifecycle(operation, async (run) => {
    await run.prepare('Check the applications, and see what is due');
    await runStep(run, 'provision', 'Add and change applications, in dependency order');
    await runStep(run, 'prune', 'Tear down the applications that were dropped');

    // When one fails for good, an update goes back to the last good set, and a first provision is torn down.
    await runStep(run, 'rollback', 'Go back to the last good applications');
    await runStep(run, 'compensate', 'Tear down what was provisioned, in reverse order');

    await runStep(run, 'expire', 'Tear down what has expired, in reverse order');
  });
}

export function teardownOperation(operation: ObjectRef): Promise<string> {
  return lifecycle(operation, async (run) => {
    await run.prepare('See which applications are left');
    await runStep(run, 'teardown', 'Tear down the applications, in reverse order');
    await release(run);
  });
}
