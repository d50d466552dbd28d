import { activityInfo } from '@temporalio/activity';
import { ApplicationFailure } from '@temporalio/common';
import { type Hint, type ObjectRef, type Progress, unshortenedId } from '../api/workflows.js';
import { messageOf } from '../platform/errors.js';
import { KubeError } from '../platform/kube/errors.js';
import type { Logger } from '../platform/log.js';
import * as app from './provisioners.js';
import { runFence, timeoutFence } from './fences.js';
import { checkJob, prepare as look, release, startJob, startStep } from '../controllers/lifecycle.js';
import type { ActivitySettings, ControllerContext } from '../controllers/owner.js';
import * as resources from './resources.js';
import * as system from './cron.js';

/** A cancellation that comes late must not stop the run after the one that it was meant for. */
function prepare(context: ControllerContext, ref: ObjectRef, cancelled = false, hint?: Hint): Promise<Progress> {
  return look(
    { ...context, kube: cancelled ? context.kube.behind(runFence(context)) : context.kube },
    ref,
    cancelled,
    hint,
  );
}

const implementations = { prepare, startJob, startStep, checkJob, release, ...resources, ...system, ...app };

type Bound<F> = F extends (context: ControllerContext, ...args: infer A) => infer R ? (...args: A) => R : never;

export type Activities = { [Name in keyof typeof implementations]: Bound<(typeof implementations)[Name]> };

export type { ActivitySettings };
export type { Observation } from './resources.js';

export function createActivities(outside: Omit<ControllerContext, 'run'>): Activities {
  const bind =
    (activity: (context: ControllerContext, ...args: never[]) => Promise<unknown>) =>
    async (...args: never[]): Promise<unknown> => {
      const context = contextOf(outside, args[0]);
      try {
        return await activity(context, ...args);
      } catch (error) {
        throw classify(error, context.log);
      }
    };
  return Object.fromEntries(
    Object.entries(implementations).map(([name, activity]) => [name, bind(activity)]),
  ) as Activities;
}

function contextOf(
  { log, ...outside }: Omit<ControllerContext, 'run'>,
  subject?: Partial<ObjectRef>,
): ControllerContext {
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
