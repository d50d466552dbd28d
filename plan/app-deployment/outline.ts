import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { secrets } from '../../api/objects.js';
import { isSuspended } from '../../api/requests.js';
import { isAboutToRunAgain, namesFor, possibleDependencies } from './dependencies.js';
import { holdsOn, operationOf } from './holds.js';
import { type Outliner, pointerTo, type StatusSummary, type StepSummary, usualSummary } from '../outline.js';
import { jobStep } from '../jobs/outline.js';

function summary(app: AppDeployment): StatusSummary {
  const holds = holdsOn(app);
  const usual = usualSummary(app, holds.length > 0);
  // An Operation lifts a hold for order by itself, once the applications before this one are updated.
  const awaitsTurn = usual.reason === 'Suspended' && !isSuspended(app) && !holds.includes('suspended');
  return awaitsTurn ? { ...usual, state: 'waiting' } : usual;
}

function provisionSummary({ status }: AppDeployment): StatusSummary {
  if (status?.appliedInput) return { state: 'ready', phase: status.failure ? 'InEffect' : 'Done' };
  if (status?.failure || status?.work?.failures) return { state: 'failed', phase: 'Failed' };
  return { state: 'waiting', phase: 'NotStarted' };
}

function steps(app: AppDeployment): StepSummary[] {
  const { jobCounts, secretOutputs, owesTeardown, work } = app.status ?? {};
  const provision = jobStep(appDeployments, app, 'provision', provisionSummary(app));
  if (secretOutputs) provision.objects.push(pointerTo(secrets, { ...app.metadata, name: secretOutputs.secretName }));
  if (!jobCounts?.teardown) return [provision];
  const failing = owesTeardown && work?.failures && ['teardown', 'compensate'].includes(work.step);
  const settled: StatusSummary = failing ? { state: 'failed', phase: 'Failed' } : { state: 'ready', phase: 'Done' };
  return [provision, jobStep(appDeployments, app, 'teardown', settled)];
}

export const appDeploymentOutliner: Outliner<AppDeployment> = {
  summary,
  steps,
  needs: ({ spec }) => (spec.dependencies ?? []).map((entry) => namesFor(entry, spec.opId)),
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
