// The one rule for when a wait is over. The command line, applyResource, deleteResource and the console all use it.
import type { Managed } from '../api/kind.js';
import { isDeleted } from '../api/requests.js';
import type { StatusSummary } from './outline.js';
import { needsOf, summaryAmong, summaryOf } from './kinds.js';

export type Goal = 'ready' | 'gone';

export interface Verdict {
  /** `failed` means that the goal will not be reached until a person acts. */
  result: 'succeeded' | 'failed' | 'pending';
  summary: StatusSummary;
}

/** Finds an object of the same kind and namespace. */
type Lookup = (name: string) => Managed | undefined;

const GONE: StatusSummary = { state: 'idle', phase: 'Gone' };
const LOST: StatusSummary = { ...GONE, message: 'It was deleted, or it expired, before it was Ready' };

/** What an object is heading for, for a caller who has no goal of its own. */
export function goalOf(object: Managed): Goal {
  return isDeleted(object) ? 'gone' : 'ready';
}

/** `object` is undefined once it is gone. */
export function verdictOn(object: Managed | undefined, goal: Goal, lookup: Lookup): Verdict {
  if (!object) return goal === 'gone' ? { result: 'succeeded', summary: GONE } : { result: 'failed', summary: LOST };
  if (goal === 'ready' && isDeleted(object)) return { result: 'failed', summary: { ...LOST, phase: 'Deleting' } };
  const summary = summaryAmong(object, lookup);
  if (goal === 'gone') return { result: isDeleted(object) && isStuck(summary) ? 'failed' : 'pending', summary };
  if (summary.state === 'ready') return { result: 'succeeded', summary };
  const isBlocked = summary.reason === 'WaitingForDependencies' && hasStuckDependency(object, lookup);
  return { result: isStuck(summary) || isBlocked ? 'failed' : 'pending', summary };
}

function isStuck({ state, mayRecover }: StatusSummary): boolean {
  return (state === 'failed' && !mayRecover) || state === 'idle';
}

/** It searches upstream as far as objects are not Ready. A missing dependency is not stuck: it may yet be applied. */
function hasStuckDependency(object: Managed, lookup: Lookup): boolean {
  const upstream = new Map([[object.metadata.name, object]]);
  for (const next of upstream.values()) {
    const summary = summaryOf(next);
    if (isStuck(summary)) return true;
    if (summary.state === 'ready') continue;
    for (const names of needsOf(next)) {
      const found = names.map(lookup).find(Boolean);
      if (found) upstream.set(found.metadata.name, found);
    }
  }
  return false;
}
