import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { secrets } from '../../api/objects.js';
import { isDeleted, isSuspended } from '../../api/requests.js';
import { awaitsApproval } from './approval.js';
import { isAboutToRunAgain, namesFor, possibleDependencies } from './dependencies.js';
import { holdsOn, operationOf } from './holds.js';
import {
  FAILED,
  NOT_STARTED,
  type Outliner,
  pointerTo,
  TORN_DOWN,
  type StatusSummary,
  type StepSummary,
  usualSummary,
} from '../outline.js';
import { jobStep } from '../jobs/outline.js';

function summary(app: AppDeployment): StatusSummary {
  const holds = holdsOn(app);
  const usual = usualSummary(app, holds.length > 0);
  // An Operation lifts a hold for order by itself, once the applications before this one are updated.
  const awaitsTurn = usual.reason === 'Suspended' && !isSuspended(app) && !holds.includes('suspended');
  return awaitsTurn ? { ...usual, state: 'waiting', phase: 'Pending' } : usual;
}

function hasFailedAt({ status }: AppDeployment, ...steps: string[]): boolean {
  const { failure, work } = status ?? {};
  return steps.includes(failure?.step ?? '') || Boolean(work?.failures && steps.includes(work.step));
}

function provisionSummary(app: AppDeployment): StatusSummary {
  const { appliedInput, jobCounts, owesTeardown } = app.status ?? {};
  if (hasFailedAt(app, 'provision', 'rollback'))
    return appliedInput ? { ...FAILED, message: 'The last good provision is in effect' } : FAILED;
  if (awaitsApproval(app)) return { state: 'waiting', phase: 'AwaitingApproval' };
  if (appliedInput) return { state: 'ready', phase: 'Done' };
  if (owesTeardown) return { state: 'idle', phase: 'Unfinished' };
  return jobCounts?.teardown ? TORN_DOWN : NOT_STARTED;
}

/** Undefined if there has been none since the last provision. */
function teardownSummary(app: AppDeployment): StatusSummary | undefined {
  const { jobCounts, owesTeardown, work } = app.status ?? {};
  if (!jobCounts?.teardown) return undefined;
  if (!owesTeardown) return { state: 'ready', phase: 'Done' };
  if (hasFailedAt(app, 'teardown', 'compensate')) return FAILED;
  return isDeleted(app) || work?.step === 'compensate' ? { state: 'waiting', phase: 'Waiting' } : undefined;
}

function planSummary(app: AppDeployment): StatusSummary {
  const { plan, drift } = app.status ?? {};
  if (hasFailedAt(app, 'plan', 'check') || drift?.failure) return { ...FAILED, message: drift?.failure };
  return { state: 'ready', phase: 'Done', message: plan?.summary ?? drift?.summary };
}

/** A step of any type. */
function ownStep(app: AppDeployment, role: string, settled: StatusSummary): StepSummary {
  const step = jobStep(appDeployments, app, role, settled);
  if (app.spec.provision) return step;
  const run = app.status?.stepRun;
  const isItsRun = run && run.type === app.spec.workflow?.[role as 'provision'];
  return { ...step, objects: [], message: step.message ?? (isItsRun ? `Workflow ${run.url ?? run.id}` : undefined) };
}

function steps(app: AppDeployment): StepSummary[] {
  const secretName = app.status?.secretOutputs?.secretName;
  const provision = ownStep(app, 'provision', provisionSummary(app));
  provision.objects.push(...(app.status?.inventory ?? []).map((entry) => pointerTo(entry, entry)));
  if (secretName) provision.objects.push(pointerTo(secrets, { ...app.metadata, name: secretName }));
  const teardown = teardownSummary(app);
  return [
    ...(app.spec.plan && app.status?.jobCounts?.plan ? [jobStep(appDeployments, app, 'plan', planSummary(app))] : []),
    provision,
    ...(teardown ? [ownStep(app, 'teardown', teardown)] : []),
  ];
}

export const appDeploymentOutliner: Outliner<AppDeployment> = {
  summary,
  steps,
  needs: ({ spec }) => (spec.dependencies ?? []).map((entry) => namesFor(entry, spec)),
  writtenAfter(app) {
    const { namespace } = app.metadata;
    const operation = operationOf(app);
    return [
      ...(operation ? [pointerTo(operation, { namespace, name: operation.name })] : []),
      ...possibleDependencies(app).map((name) => pointerTo(appDeployments, { namespace, name })),
    ];
  },
  isBehind: isAboutToRunAgain,
};
