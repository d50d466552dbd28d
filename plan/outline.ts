// An object as people are shown it: where it stands, its steps, and their objects. It is read from status alone.
import { findCondition, isObserved, isReady, isStalled, leadingCondition } from '../api/conditions.js';
import type { Managed } from '../api/kind.js';
import { definitionOf, isDriven } from '../api/kinds.js';
import { isDeleted, isSuspended } from '../api/requests.js';
import { isUndo } from '../api/steps/step.js';
import type { ResourceAddress } from '../api/workflows.js';
import { isFailing } from './work.js';

/** `idle` is not ready, with nothing under way and nothing wrong, as when suspended. */
export type State = 'ready' | 'working' | 'waiting' | 'failed' | 'idle';

export interface StatusSummary {
  state: State;
  /** A word for it. That is the phase in status, unless the phase would mislead. */
  phase: string;
  /** It has failed, yet it may recover without a person, as a teardown that is tried again does. */
  mayRecover?: boolean;
  reason?: string;
  message?: string;
}

export interface StepSummary extends StatusSummary {
  name: string;
  /** The names of the steps that come before it. */
  after?: string[];
  objects: ResourceAddress[];
}

export const NOT_STARTED: StatusSummary = { state: 'waiting', phase: 'NotStarted' };
export const FAILED: StatusSummary = { state: 'failed', phase: 'Failed' };
export const TORN_DOWN: StatusSummary = { state: 'idle', phase: 'TornDown' };

/** What a kind adds to the shared view. */
export interface Outliner<T extends Managed = Managed> {
  /** In place of `usualSummary`. */
  summary?(object: T): StatusSummary;
  steps(object: T): StepSummary[];
  /** Objects of its own kind and namespace that must be Ready first, each by the names that it may have. */
  needs?(object: T): string[][];
  /** What `windlass apply` writes first, so that the object runs once, with the new outputs. */
  writtenAfter?(object: T): ResourceAddress[];
  /** Whether its Ready condition dates from before a change to what it `needs`. */
  isBehind?(object: T, lookup: (name: string) => T | undefined): boolean;
}

/** `isHeld` says that its owner holds it back, which status reports as a suspension. */
export function usualSummary(object: Managed, isHeld = false): StatusSummary {
  const leading = leadingCondition(object);
  if (!leading || !isObserved(object)) return unobserved(object);
  const { reason, message } = leading;
  // Resuming changes no generation, so only this shows that status has yet to catch up.
  if (reason === 'Suspended' && !isSuspended(object) && !isHeld) return unobserved(object);
  const drift = findCondition(object, 'Drifted');
  if (isReady(object) && drift?.status === 'True')
    return { state: 'ready', phase: 'Drifted', reason, message: drift.message };
  if (isReady(object) && drift?.status === 'Unknown')
    return {
      state: 'ready',
      phase: object.status?.phase ?? reason,
      reason,
      message: `${message}. The check for drift failed: ${drift.message}`,
    };
  return { ...shownAs(object, reason, object.status?.phase ?? reason), reason, message };
}

export function unobserved(object: Managed): StatusSummary {
  const phase = isDeleted(object) ? 'Deleting' : 'Pending';
  return { state: 'waiting', phase, reason: 'Unobserved', message: 'Waiting for Windlass to see the change' };
}

type Shown = Pick<StatusSummary, 'state' | 'phase' | 'mayRecover'>;

/** Each format has few phases, and its users' tools match on them. So a provider's stays Progressing when it has failed. */
function shownAs(object: Managed, reason: string, phase: string): Shown {
  if (isReady(object)) return { state: 'ready', phase };
  if (isStalled(object)) return { state: 'failed', phase: stalledPhase(object, reason, phase) };
  if (reason === 'Suspended') return { state: 'idle', phase: isDeleted(object) ? phase : 'Suspended' };
  const isReconciling = findCondition(object, 'Reconciling') !== undefined;
  if (phase === 'Degraded') return { state: 'failed', phase, ...(isReconciling && { mayRecover: true }) };
  const trouble = troubleOf(object, reason);
  if (trouble) return { state: 'failed', phase: trouble, mayRecover: true };
  if (reason === 'PodBlocked') return { state: 'waiting', phase: 'Blocked' };
  if (reason === 'AwaitingApproval') return { state: 'waiting', phase: reason };
  if (reason.startsWith('WaitingFor'))
    return { state: 'waiting', phase: isDeleted(object) || phase === 'Pending' ? phase : 'Waiting' };
  if (isDeleted(object)) return { state: 'working', phase };
  return isReconciling ? { state: 'working', phase: workingPhase(object, reason) ?? phase } : { state: 'idle', phase };
}

function stalledPhase(object: Managed, reason: string, phase: string): string {
  if (reason === 'TeardownFailed') return reason;
  if (isDeleted(object)) return 'DeletionStuck';
  return ['Error', 'Degraded'].includes(phase) ? phase : 'Failed';
}

/** The reasons that report a failure without stalling the object, and the word for each. */
const TROUBLES: Record<string, string | undefined> = {
  TeardownFailed: 'TeardownFailed',
  ProviderNotReady: 'Degraded',
  ObjectConflict: 'Blocked',
};

/** A step that is tried without limit never stalls. It counts as failed also while its next attempt runs, until an edit. */
function troubleOf(object: Managed, reason: string): string | undefined {
  const kind = definitionOf(object);
  const step = object.status?.work?.step ?? '';
  const isFailingForEver = isFailing(object) && isDriven(kind) && !kind.steps[step]?.undo;
  if (!isFailingForEver) return TROUBLES[reason];
  return isDeleted(object) ? 'TeardownFailed' : isUndo(step) ? 'UndoFailed' : 'Degraded';
}

function workingPhase({ status }: Managed, reason: string): string | undefined {
  if (status?.work?.step === 'rollback') return 'RollingBack';
  if (status?.work?.step === 'compensate') return 'Undoing';
  if (reason === 'Stopping' || reason === 'Planning') return reason;
  return reason === 'AttemptFailed' ? 'Retrying' : undefined;
}

export function pointerTo(
  { apiVersion, kind }: { apiVersion: string; kind: string },
  at: Partial<ResourceAddress>,
): ResourceAddress {
  return { apiVersion, kind, namespace: at.namespace, name: at.name ?? '' };
}
