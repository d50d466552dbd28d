import type { Managed } from './kind.js';
import type { Condition } from './objects.js';
import type { Reason } from './kinds.js';
import { isDeleted, pendingRerun, pendingRetry } from './requests.js';
import { excerpt } from './text.js';

export type { Reason };

/** What to tell people about an object. */
export interface Report {
  phase: string;
  /** `idle` is not ready, with nothing under way and nothing wrong. */
  state: 'ready' | 'reconciling' | 'stalled' | 'idle';
  reason: Reason;
  message: string;
  /** Conditions that the kind's original format has. One of type Ready replaces the usual. */
  conditions?: { type: string; status: string; reason: string; message?: string }[];
  /** The original format allows no other conditions than these. */
  exclusive?: boolean;
}

const MESSAGE_LIMIT = 4000;

export function clipMessage(message: string): string {
  return excerpt(message, MESSAGE_LIMIT);
}

export function findCondition({ status }: Managed, type: string): Condition | undefined {
  return status?.conditions?.find((condition) => condition.type === type);
}

/** As kstatus has it, Reconciling and Stalled are present only while true. */
export function conditionsFor(object: Managed, report: Report, now: string): Condition[] {
  const { state, reason } = report;
  const usual = [
    { type: 'Ready', status: state === 'ready' ? 'True' : 'False', reason },
    ...(state === 'reconciling' ? [{ type: 'Reconciling', status: 'True', reason }] : []),
    ...(state === 'stalled' ? [{ type: 'Stalled', status: 'True', reason }] : []),
  ];
  const all: Report['conditions'] = [...(report.exclusive ? [] : usual), ...(report.conditions ?? [])];
  return [...new Map(all.map((condition) => [condition.type, condition])).values()].map((condition) => {
    const before = findCondition(object, condition.type);
    return {
      ...condition,
      message: clipMessage(condition.message ?? report.message),
      lastTransitionTime: before?.status === condition.status ? before.lastTransitionTime : now,
      observedGeneration: object.metadata.generation,
    };
  });
}

/** The condition with the reason of the last report. Ready's may be a vaguer one, of the kind's original format. */
export function leadingCondition(object: Managed): Condition | undefined {
  return ['Stalled', 'Reconciling', 'Ready'].map((type) => findCondition(object, type)).find(Boolean);
}

export function alreadySays(object: Managed, { reason, message }: Report): boolean {
  const leading = leadingCondition(object);
  return leading?.message === clipMessage(message) && leading.reason === reason;
}

/** Whether status answers the spec, and the retry and rerun annotations, as they are now. */
export function isObserved(object: Managed): boolean {
  const isAsked = (pendingRetry(object) ?? pendingRerun(object)) !== undefined;
  return object.status?.observedGeneration === object.metadata.generation && !isAsked;
}

export function isReady(object: Managed): boolean {
  const observed = object.status?.observedGeneration === object.metadata.generation;
  return observed && !isDeleted(object) && findCondition(object, 'Ready')?.status === 'True';
}

export function isStalled(object: Managed): boolean {
  // An exclusive list of conditions has no Stalled, and says it by the phase.
  const failed = object.status?.phase === 'Failed';
  return isObserved(object) && (failed || findCondition(object, 'Stalled')?.status === 'True');
}

export function isReported(object: Managed, report: Report): boolean {
  return alreadySays(object, report) && object.status?.phase === report.phase && isObserved(object);
}
