import { activityInfo } from '@temporalio/activity';
import { ApplicationFailure } from '@temporalio/common';
import { type ObjectRef, unshortenedId } from '../api/workflows.js';
import { messageOf } from '../platform/errors.js';
import { KubeError } from '../platform/kube/errors.js';
import type { Logger } from '../platform/log.js';
import * as app from './app/activities.js';
import { timeoutFence } from './fences.js';
import { checkJob, prepare, release, startJob, startStep } from './lifecycle.js';
import type { ActivitySettings, Surroundings } from './owner.js';
import * as resources from './resources.js';
import * as system from './system/activities.js';

const implementations = { prepare, startJob, startStep, checkJob, release, ...resources, ...system, ...app };

type Bound<F> = F extends (around: Surroundings, ...args: infer A) => infer R ? (...args: A) => R : never;

export type Activities = { [Name in keyof typeof implementations]: Bound<(typeof implementations)[Name]> };

export type { ActivitySettings };
export type { Observation } from './resources.js';

export function createActivities(outside: Omit<Surroundings, 'run'>): Activities {
  const bind =
    (activity: (around: Surroundings, ...args: never[]) => Promise<unknown>) =>
    async (...args: never[]): Promise<unknown> => {
      const around = surroundings(outside, args[0]);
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

function surroundings({ log, ...outside }: Omit<Surroundings, 'run'>, subject?: Partial<ObjectRef>): Surroundings {
  const { workflowExecution, workflowType = '', namespace } = activityInfo();
  const { workflowId = '', runId = '' } = workflowExecution ?? {};
  // A long name is cut short in the ID, and whole in the reference that an object's activities are given.
  const whole = workflowId.startsWith('windlass/') && isRef(subject) ? unshortenedId(subject) : workflowId;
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

function isRef(subject: Partial<ObjectRef> | undefined): subject is ObjectRef {
  return typeof subject?.kind === 'string' && typeof subject.name === 'string';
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
