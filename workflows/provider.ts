// One pair of workflows serves ClusterProvider, ServiceProvider and PlatformService.
import type { ObjectRef } from '../api/workflows.js';
import { lifecycle, release, runJob, runStep } from './lifecycle.js';

export function deployProvider(provider: ObjectRef): Promise<string> {
  return lifecycle(provider, async (run) => {
    await run.prepare('Keep its accounts and objects in place, and see what is due');
    await runJob(run, 'init');
    await runStep(run, 'rollout', 'Create or update the Deployment');

    // A rollout that misses its deadline goes back to the last good version, and a first one is removed.
    await runStep(run, 'rollback', 'Put the last good version back');
    await runStep(run, 'compensate', 'Remove the Deployment that never became available');
  });
}

export function removeProvider(provider: ObjectRef): Promise<string> {
  return lifecycle(provider, async (run) => {
    await run.prepare('Check what still needs it, and what still runs');
    await runStep(run, 'stop', 'Stop its pods');
    await release(run);
  });
}
