// A step runs when status says that it is due, so a run that starts halfway, after any crash, skips what is done.
import type { ObjectRef } from '../api/workflows.js';
import { lifecycle, release, runJob } from './lifecycle.js';

export function provision(appDeployment: ObjectRef): Promise<string> {
  return lifecycle(appDeployment, async (run) => {
    await run.prepare('Check dependencies and dry-run the Jobs');
    await runJob(run, 'provision');

    // When its attempts have run out, an update goes back to the last good provision, and a first one is torn down.
    await runJob(run, 'rollback');
    await runJob(run, 'compensate');
  });
}

export function teardown(appDeployment: ObjectRef): Promise<string> {
  return lifecycle(appDeployment, async (run) => {
    await run.prepare('Check dependants and dry-run the Job');
    await runJob(run, 'teardown');
    await release(run);
  });
}
