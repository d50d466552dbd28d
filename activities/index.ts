import { activityInfo } from '@temporalio/activity';
import { ApplicationFailure } from '@temporalio/common';
import { messageOf } from '../platform/errors.js';
import type { Kube } from '../platform/kube/client.js';
import { KubeError } from '../platform/kube/errors.js';
import type { Logger } from '../platform/log.js';
import * as lifecycle from './lifecycle.js';
import type { ActivitySettings, Surroundings } from './owner.js';
import * as resources from './resources.js';

const implementations = { ...lifecycle, ...resources };

type Bound<F> = F extends (around: Surroundings, ...args: infer A) => infer R ? (...args: A) => R : never;

export type Activities = { [Name in keyof typeof implementations]: Bound<(typeof implementations)[Name]> };

export type { ActivitySettings };
export type { Observation } from './resources.js';

export function createActivities(kube: Kube, settings: ActivitySettings, log: Logger): Activities {
  const bind =
    (activity: (around: Surroundings, ...args: never[]) => Promise<unknown>) =>
    async (...args: never[]): Promise<unknown> => {
      const around = surroundings(kube, settings, log);
      try {
        return await activity(around, ...args);
      } catch (error) {
        throw classify(error, around.log);
      }
    };
  return Object.fromEntries(
    Object.entries(implementations).map(([name, activity]) => [name, bind(activity)]),
  ) as Activities;
}

function surroundings(kube: Kube, settings: ActivitySettings, log: Logger): Surroundings {
  const { workflowExecution, workflowType = '' } = activityInfo();
  const { workflowId = '', runId = '' } = workflowExecution ?? {};
  const object = /^windlass\/(.+)/.exec(workflowId)?.[1];
  return {
    kube,
    settings,
    log: log.child({ object, workflowId, runId }),
    run: { id: workflowId, runId, type: workflowType },
  };
}

/** What is final has been put into status or thrown as such. Anything else is transient, and the workflow backs off. */
function classify(error: unknown, log: Logger): ApplicationFailure {
  if (error instanceof ApplicationFailure) return error;
  const message = messageOf(error);
  log.warn(`Will try again: ${message}`);
  log.debug({ err: error }, 'Activity failed');
  const retryAfterMs = error instanceof KubeError ? error.retryAfterMs : undefined;
  return ApplicationFailure.create({ message, type: 'Transient', details: [retryAfterMs ?? 0] });
}
