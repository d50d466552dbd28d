// Which objects no step wants any more.
import type { StepStatus, Stray } from '../../api/stamping-status.js';
import type { Outcome } from './outcome.js';
import { kindKey, objectKey } from './stamp.js';

function strayOf({ name, stampedRef, run }: StepStatus): Stray[] {
  return stampedRef ? [{ step: name, ref: stampedRef, runs: run && true }] : [];
}

/** The runs of one step and kind go together. */
function strayKey({ step, ref, runs }: Stray): string {
  return runs ? `${kindKey(ref)} of ${step}` : objectKey(ref);
}

/** Whether a step refers to it, so that it need not be recorded apart. */
export function isReferredTo(stray: Stray, steps: StepStatus[]): boolean {
  return steps
    .flatMap(strayOf)
    .some((held) => strayKey(held) === strayKey(stray) || objectKey(held.ref) === objectKey(stray.ref));
}

export function withoutRepeats(strays: Stray[]): Stray[] {
  return [...new Map(strays.map((stray) => [strayKey(stray), stray])).values()];
}

/** What was recorded or referred to before, and no step refers to now. */
export function straysOf(recorded: Stray[], before: StepStatus[], after: StepStatus[]): Stray[] {
  return withoutRepeats([...recorded, ...before.flatMap(strayOf)]).filter((stray) => !isReferredTo(stray, after));
}

/**
 * When in doubt, nothing is deleted: not while any step fails, nor while one that waits may turn out to want the object,
 * as a renamed step does. `kindOf` is undefined where only rendering would tell.
 */
export function mayDelete(stray: Stray, outcomes: Outcome[], kindOf: (outcome: Outcome) => unknown): boolean {
  return outcomes.every((outcome) => {
    if (outcome.state !== 'awaitsInputs') return outcome.state === 'done';
    return outcome.step.name !== stray.step && (kindOf(outcome) ?? stray.ref.kind) !== stray.ref.kind;
  });
}
