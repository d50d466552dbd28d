import { activityInfo, cancellationSignal, CompleteAsyncError } from '@temporalio/activity';
import { type ObjectRef, unshortenedId } from '../api/workflows.js';
import type { ActivitySettings, ControllerContext } from '../controllers/owner.js';
import { FairQueue } from '../platform/concurrency.js';
import * as changes from './changes.js';
import * as cron from './cron.js';
import { asFailure } from './failures.js';
import { timeoutFence } from './fences.js';
import * as notifications from './notifications.js';
import * as resources from './resources.js';
import * as steps from './steps.js';

const implementations = { ...steps, ...resources, ...changes, ...cron, ...notifications };

type Bound<F> = F extends (context: ControllerContext, ...args: infer A) => infer R ? (...args: A) => R : never;

export type Activities = { [Name in keyof typeof implementations]: Bound<(typeof implementations)[Name]> };

export type { ActivitySettings };
export type { Observation } from './resources.js';

export function createActivities(outside: Omit<ControllerContext, 'run'>): Activities {
  // A look can be slow, as behind a webhook or a heavy template. Those of one namespace must leave room for the others.
  const looks = new FairQueue({ total: 64, perNamespace: 32 });
  const bind =
    (activity: (context: ControllerContext, ...args: never[]) => Promise<unknown>) =>
    async (...args: never[]): Promise<unknown> => {
      const { ref } = (args[0] ?? {}) as { ref?: ObjectRef };
      const context = contextOf(outside, ref);
      const act = (): Promise<unknown> => activity(context, ...args);
      try {
        return await (ref && activityInfo().isLocal
          ? looks.run(ref.namespace ?? '', act, cancellationSignal())
          : act());
      } catch (error) {
        throw error instanceof CompleteAsyncError ? error : asFailure(error, context.log);
      }
    };
  return Object.fromEntries(
    Object.entries(implementations).map(([name, activity]) => [name, bind(activity)]),
  ) as Activities;
}

function contextOf({ log, ...outside }: Omit<ControllerContext, 'run'>, ref: ObjectRef | undefined): ControllerContext {
  const { workflowExecution, workflowType = '', namespace } = activityInfo();
  const { workflowId = '', runId = '' } = workflowExecution ?? {};
  // A long name is cut short in the ID, and whole in the reference that an object's activities are given.
  const whole = workflowId.startsWith('windlass/') && ref ? unshortenedId(ref) : workflowId;
  const object = /^windlass\/(.+)/.exec(whole)?.[1];
  const ui = outside.settings.temporalUi?.replace(/\/+$/, '');
  const url = ui && `${ui}/namespaces/${namespace}/workflows/${encodeURIComponent(workflowId)}/${runId}`;
  return {
    ...outside,
    kube: outside.kube.behind(timeoutFence()),
    log: log.child({ object, workflowId, runId }),
    run: { id: workflowId, runId, type: workflowType, url },
  };
}
