// What the stories that record histories share. Importing this starts a cluster.
import { startRig } from '../faults/rig/rig.js';
import { until } from '../support/until.js';
import { saveHistory } from './histories.js';

/** Goes into the file names, so that a new set is kept beside the old ones. */
const label = process.env.HISTORY_LABEL ? `.${process.env.HISTORY_LABEL}` : '';

export const rig = await startRig();
export const { stack } = rig;

/** The run that is current now, whichever follows it. */
export async function pin(handle) {
  return handle.client.getHandle(handle.workflowId, (await handle.describe()).runId);
}

export async function save(path: string, handle, status: string) {
  const run = await until(`${path} to end`, () => handle.describe().then((now) => now.closeTime && now));
  if (run.status.name !== status) throw new Error(`${path} ended as ${run.status.name}`);
  saveHistory(`${run.type}.${path}${label}`, handle.workflowId, await handle.fetchHistory());
}
