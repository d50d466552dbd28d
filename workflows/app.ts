// Each step runs the App's provisioners in order, each in a process of its own: validate, and then apply.
import type { ObjectRef } from '../api/workflows.js';
import { lifecycle, release } from './lifecycle.js';
import type { Run } from './run.js';

export function createApp(app: ObjectRef): Promise<string> {
  return lifecycle(app, async (run) => {
    await run.prepare('See what is due');
    await provision(run, 'create', 'Validate and apply');

    // Once the attempts have run out. Volumes and passwords that were there before stay.
    await provision(run, 'compensate', 'Remove what the failed install made');
  });
}

export function updateApp(app: ObjectRef): Promise<string> {
  return lifecycle(app, async (run) => {
    await run.prepare('Check its spec, its objects and the links to it');
    await provision(run, 'update', 'Validate and apply the new spec');
    await provision(run, 'rollback', 'Put the last good spec back');
    await provision(run, 'refresh', 'Apply changed links, and put objects back');
  });
}

export function removeApp(app: ObjectRef): Promise<string> {
  return lifecycle(app, async (run) => {
    await run.prepare('Check what still links to it');
    await provision(run, 'remove', 'Remove it, last provisioner first');
    await release(run);
  });
}

/** Makes one attempt at a step, if status says that it is due. */
async function provision(run: Run, step: string, summary: string): Promise<void> {
  if (run.progress.state !== 'due' || run.progress.step !== step) return;
  // An undo is seen to its end, and so is a refresh, which others have asked for.
  const cancellable = ['create', 'update', 'remove'].includes(step);
  await run.actAtLength(summary, cancellable, (act) => act.runProvisioners(run.ref, step));
}
