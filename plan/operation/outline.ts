import { appDeployments } from '../../api/app-deployment.js';
import type { Operation } from '../../api/operation.js';
import { type Outliner, pointerTo, type State, type StepSummary } from '../outline.js';

const STATES: Record<string, State> = {
  Ready: 'ready',
  Failed: 'failed',
  Pending: 'waiting',
  Absent: 'idle',
  Deleted: 'idle',
};

function steps({ metadata: { namespace }, spec, status }: Operation): StepSummary[] {
  const unseen = spec.applications.map(({ name }) => ({ name, phase: 'Pending' }));
  const applications: NonNullable<Operation['status']>['applications'] = status?.applications ?? unseen;
  return applications.map(({ name, phase, message, appDeployment }) => ({
    name,
    phase,
    message,
    state: STATES[phase] ?? 'working',
    after: spec.applications.find((application) => application.name === name)?.dependencies ?? [],
    objects: appDeployment ? [pointerTo(appDeployments, { namespace, name: appDeployment })] : [],
  }));
}

export const operationOutliner: Outliner<Operation> = { steps };
