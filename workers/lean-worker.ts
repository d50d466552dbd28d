// The SDK's worker, without three aids for debugging workflows. Together they took half of a worker's time in a burst.
import { promiseHooks } from 'node:v8';
import { Worker } from '@temporalio/worker';

type CreateWorkflowCreator = (typeof Worker)['createWorkflowCreator'];

/**
 * Windlass's workflows run no code of its users, and only take turns between activities. So they need no thread of their
 * own, no watchdog for endless loops, which starts a thread at every call, and no stack trace for every promise. Without
 * those traces, the Temporal UI's call stack is empty. A run's details say what it waits for.
 */
export class LeanWorker extends Worker {
  protected static override createWorkflowCreator: CreateWorkflowCreator = async (bundle, options, logger) => {
    const { createHook } = promiseHooks;
    promiseHooks.createHook = () => () => undefined;
    try {
      // Node.js takes a timeout of undefined for none, which the SDK's types do not allow for.
      const lean = { ...options, debugMode: true, isolateExecutionTimeoutMs: undefined as unknown as number };
      return await super.createWorkflowCreator(bundle, lean, logger);
    } finally {
      promiseHooks.createHook = createHook;
    }
  };
}
