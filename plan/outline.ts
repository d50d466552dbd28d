// An object as people are shown it: where it stands, its steps, and their objects. It is read from status alone.
import { findCondition, isObserved, isReady, isStalled, leadingCondition } from '../api/conditions.js';
import type { Managed } from '../api/kind.js';
import { isDeleted, isSuspended } from '../api/requests.js';
import type { ResourceAddress } from '../api/workflows.js';

/** `idle` is not ready, with nothing under way and nothing wrong, as when suspended. */
export type State = 'ready' | 'working' | 'waiting' | 'failed' | 'idle';

export interface StatusSummary {
  state: State;
  /** A word for it, such as the phase. */
  phase: string;
  reason?: string;
  message?: string;
}

export interface StepSummary extends StatusSummary {
  name: string;
  /** The names of the steps that come before it. */
  after?: string[];
  objects: ResourceAddress[];
}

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
  return { state: stateOf(object, reason), phase: object.status?.phase ?? reason, reason, message };
}

export function unobserved(object: Managed): StatusSummary {
  const phase = isDeleted(object) ? 'Deleting' : 'Pending';
  return { state: 'waiting', phase, reason: 'Unobserved', message: 'Waiting for Windlass to see the change' };
}

function stateOf(object: Managed, reason: string): State {
  if (isReady(object)) return 'ready';
  if (isStalled(object)) return 'failed';
  if (reason.startsWith('WaitingFor')) return 'waiting';
  return findCondition(object, 'Reconciling') || (isDeleted(object) && reason !== 'Suspended') ? 'working' : 'idle';
}

export function pointerTo(
  { apiVersion, kind }: { apiVersion: string; kind: string },
  at: Partial<ResourceAddress>,
): ResourceAddress {
  return { apiVersion, kind, namespace: at.namespace, name: at.name ?? '' };
}
