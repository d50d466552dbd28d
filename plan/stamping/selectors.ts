import type { KubeObject } from '../../api/objects.js';
import type { Requirement, Selector } from '../../api/stamping.js';
import { attempt, Problem } from '../problem.js';
import { spend, withBudget } from './budget.js';
import { findAll } from './path.js';

/** Values are compared as strings, without coercion. */
function holds({ operator, values = [] }: Requirement, found: unknown[]): boolean {
  spend(values.length + 1);
  const wanted = new Set<unknown>(values);
  const listed = found.some((value) => wanted.has(value));
  return { In: listed, NotIn: !listed, Exists: found.length > 0, DoesNotExist: found.length === 0 }[operator];
}

/** What is at a path, without nulls. A path that leads nowhere finds nothing. */
export function valuesAt(path: string, object: unknown): unknown[] {
  const found = attempt(() => findAll(path, object));
  // Running out of budget must not pass for a missing field.
  spend(0);
  return found instanceof Problem ? [] : found.filter((value) => value !== null);
}

/** Unlike a missing label, a missing field satisfies only DoesNotExist. */
export function matchesField(requirement: Requirement, object: unknown): boolean {
  const found = valuesAt(requirement.key, object);
  return found.length > 0 ? holds(requirement, found) : requirement.operator === 'DoesNotExist';
}

function matches({ matchLabels = {}, matchExpressions = [], matchFields = [] }: Selector, object: KubeObject): boolean {
  const labels = object.metadata.labels ?? {};
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every((term) => holds(term, Object.hasOwn(labels, term.key) ? [labels[term.key]] : [])) &&
    matchFields.every((term) => matchesField(term, object))
  );
}

export function selects(selector: Selector, object: KubeObject): boolean {
  return withBudget(() => matches(selector, object));
}

export function countTerms({ matchLabels = {}, matchExpressions = [], matchFields = [] }: Selector): number {
  return Object.keys(matchLabels).length + matchExpressions.length + matchFields.length;
}

/** Of the candidates that select the object, those with the most terms. More than one is a tie. Throws a Problem at the limit of work. */
export function mostSpecific<T>(candidates: T[], selectorOf: (candidate: T) => Selector, object: KubeObject): T[] {
  const matching = withBudget(() => candidates.filter((candidate) => matches(selectorOf(candidate), object)));
  const best = Math.max(1, ...matching.map((candidate) => countTerms(selectorOf(candidate))));
  return matching.filter((candidate) => countTerms(selectorOf(candidate)) === best);
}
