// A team's own workflows. Windlass calls each with one argument, and takes the object that it returns as outputs.
import { proxyActivities } from '@temporalio/workflow';

// A cancelled run waits for its activity, so the teardown that follows cannot overtake it.
const inventory = proxyActivities({ startToCloseTimeout: '1 minute', cancellationType: 'WAIT_CANCELLATION_COMPLETED' });

// The object's ID is the same for every attempt, every update and the teardown, so they all mean one record.
export async function registerDatabase({ objectId, input, dependencies }) {
  const id = await inventory.putRecord(objectId, { owner: input.owner, host: dependencies.db.host });
  return { id };
}

export async function unregisterDatabase({ objectId }) {
  await inventory.removeRecord(objectId);
}
