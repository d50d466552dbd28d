import type { Managed } from './kind.js';
import type { Condition } from './objects.js';
import { isDeleted, pendingRetry } from './requests.js';

/** Every reason that a condition or an Event can give, and the type of its Event. */
export const REASONS = {
  WaitingForDependencies: 'Normal',
  WaitingForDependants: 'Normal',
  WaitingForPods: 'Normal',
  WaitingForCluster: 'Warning',
  Suspended: 'Normal',
  Provisioning: 'Normal',
  Provisioned: 'Normal',
  RollingBack: 'Normal',
  Compensating: 'Normal',
  TearingDown: 'Normal',
  TornDown: 'Normal',
  Stopping: 'Normal',
  PodBlocked: 'Warning',
  AttemptFailed: 'Warning',
  ProvisionFailed: 'Warning',
  UndoFailed: 'Warning',
  TeardownFailed: 'Warning',
  InvalidSpec: 'Warning',
  InvalidOutputs: 'Warning',
  DependencyCycle: 'Warning',
  Cancelled: 'Warning',
  Abandoned: 'Warning',
} as const;
export type Reason = keyof typeof REASONS;

/** What to tell people about an object. */
export interface Report {
  phase: string;
  /** `idle` is not ready, with nothing under way and nothing wrong. */
  state: 'ready' | 'reconciling' | 'stalled' | 'idle';
  reason: Reason;
  message: string;
}

const MESSAGE_LIMIT = 4000;

export function clipMessage(message: string): string {
  return message.length <= MESSAGE_LIMIT
    ? message
    : `${message.slice(0, MESSAGE_LIMIT - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function findCondition({ status }: Managed, type: 'Ready' | 'Reconciling' | 'Stalled'): Condition | undefined {
  return status?.conditions?.find((condition) => condition.type === type);
}

/** As kstatus has it, Reconciling and Stalled are present only while true. */
export function conditionsFor(object: Managed, report: Report, now: string): Condition[] {
  const condition = (type: 'Ready' | 'Reconciling' | 'Stalled', holds: boolean): Condition => {
    const status = holds ? 'True' : 'False';
    const before = findCondition(object, type);
    return {
      type,
      status,
      reason: report.reason,
      message: clipMessage(report.message),
      lastTransitionTime: before?.status === status ? before.lastTransitionTime : now,
      observedGeneration: object.metadata.generation,
    };
  };
  return [
    condition('Ready', report.state === 'ready'),
    ...(report.state === 'reconciling' ? [condition('Reconciling', true)] : []),
    ...(report.state === 'stalled' ? [condition('Stalled', true)] : []),
  ];
}

/** Whether status answers the spec and the retry annotation as they are now. */
export function isObserved(object: Managed): boolean {
  return object.status?.observedGeneration === object.metadata.generation && pendingRetry(object) === undefined;
}

export function isReady(object: Managed): boolean {
  const observed = object.status?.observedGeneration === object.metadata.generation;
  return observed && !isDeleted(object) && findCondition(object, 'Ready')?.status === 'True';
}

export function isStalled(object: Managed): boolean {
  return isObserved(object) && findCondition(object, 'Stalled')?.status === 'True';
}

export function isReported(object: Managed, report: Report): boolean {
  const ready = findCondition(object, 'Ready');
  const same = ready?.reason === report.reason && ready.message === clipMessage(report.message);
  return same && object.status?.phase === report.phase && isObserved(object);
}
