// Bounds the work of evaluating tags, paths, health rules and selectors, which holds up the whole process meanwhile.
import { Problem } from '../problem.js';

/** For all the tags and params of a template, all the paths and rules that read an object, or all selectors of a choice. */
const MAX_VISITS = 4_000_000;
/** For the templates and options of all of an owner's steps, so that one step which runs out leaves some for the others. */
const MAX_VISITS_OF_STEPS = 10_000_000;

/** How many more values may be visited. */
export interface Budget {
  left: number;
}

export function budgetForSteps(): Budget {
  return { left: MAX_VISITS_OF_STEPS };
}

/** The budget of the evaluation under way. Evaluation is synchronous, so there is never a second one. */
let current: (Budget & { excess: string }) | undefined;

/**
 * Runs an evaluation within one budget, which any evaluation inside it shares. What it uses is also taken from `shared`.
 * Throws a Problem if the budget runs out, even if `evaluate` has caught that and taken it for a missing value.
 */
export function withBudget<R>(evaluate: () => R, shared: Budget = { left: Infinity }): R {
  const outer = current;
  const granted = Math.min(MAX_VISITS, shared.left);
  const budget = (current ??= { left: granted, excess: describeExcess(granted) });
  try {
    const result = evaluate();
    spend(0);
    return result;
  } finally {
    current = outer;
    if (!outer) shared.left -= granted - Math.max(0, budget.left);
  }
}

function describeExcess(granted: number): string {
  return granted < MAX_VISITS
    ? `the steps together visit more than the limit of ${MAX_VISITS_OF_STEPS.toLocaleString('en')} values`
    : `the evaluation visits more than the limit of ${MAX_VISITS.toLocaleString('en')} values in all`;
}

/** Counts against the evaluation under way, if there is one. */
export function spend(visits: number): void {
  if (current && (current.left -= visits) < 0) throw new Problem(current.excess);
}

/** Copying or comparing text costs less for each character than a visit does. */
export function spendOnText(length: number): void {
  spend(length / 32);
}
