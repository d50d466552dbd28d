import { appDeployments } from '../../api/app-deployment.js';
import type { ApplicationStatus, Operation } from '../../api/operation.js';
import { type Outliner, pointerTo, type State, type StatusSummary, type StepSummary } from '../outline.js';
import { failedApplications } from './overview.js';

const STATES: Record<string, State> = {
  Ready: 'ready',
  Failed: 'failed',
  Pending: 'waiting',
  NotStarted: 'idle',
  TornDown: 'idle',
  Retained: 'idle',
  Absent: 'idle',
  Deleted: 'idle',
};

export function summaryOfApplication(
  { phase, reason, message, drift }: ApplicationStatus,
  hasFailed: boolean,
): StatusSummary {
  if (reason === 'AwaitingApproval') return { state: 'waiting', phase: reason, reason, message };
  if (reason === 'PodBlocked' || reason === 'WaitingForCluster')
    return { state: 'waiting', phase: 'Blocked', reason, message };
  if (reason) return { state: 'failed', phase: 'TeardownFailed', reason, message };
  if (hasFailed && phase === 'Ready')
    return {
      state: 'failed',
      phase: 'RolledBack',
      message: 'Its update failed, and the last good version is in effect',
    };
  if (drift && phase === 'Ready') return { state: 'ready', phase: 'Drifted', message: drift };
  return { state: STATES[phase] ?? 'working', phase, message };
}

function steps(operation: Operation): StepSummary[] {
  const { metadata, spec, status } = operation;
  const unseen = spec.applications.map(({ name }): ApplicationStatus => ({ name, phase: 'Pending' }));
  const failed = failedApplications(operation);
  return (status?.applications ?? unseen).map((application) => {
    const { name, appDeployment } = application;
    return {
      name,
      ...summaryOfApplication(application, failed.includes(name)),
      after: spec.applications.find((one) => one.name === name)?.dependencies ?? [],
      objects: appDeployment ? [pointerTo(appDeployments, { ...metadata, name: appDeployment })] : [],
    };
  });
}

export const operationOutliner: Outliner<Operation> = { steps };
