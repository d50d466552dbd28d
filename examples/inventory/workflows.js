// A team's own workflows. Windlass calls each with one argument, and takes the object that it returns as outputs.
import { proxyActivities } from '@temporalio/workflow';

const inventory = proxyActivities({ startToCloseTimeout: '1 minute' });

export async function registerDatabase({ input, stepId, dependencies }) {
  // The step's ID is the same for every attempt, so a repeat finds the record that it has made before.
  const id = await inventory.addRecord(stepId, { owner: input.owner, host: dependencies.db.host });
  return { id };
}

export async function unregisterDatabase({ outputs }) {
  // There is no ID if the registration failed.
  if (outputs.id) await inventory.removeRecord(outputs.id);
}
