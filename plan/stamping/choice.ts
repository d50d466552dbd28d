// Which of a step's options applies to an owner.
import type { ChainStep, Template } from '../../api/stamping.js';
import { attempt, Problem } from '../problem.js';
import { withBudget } from './budget.js';
import type { StampingInput } from './input.js';
import { mostSpecific } from './selectors.js';
import { forwarded } from './steps.js';

/** `forwards` names the step whose outputs a passThrough hands on. */
export type Choice = { template: Template } | { forwards: string } | { problem: string };

export function choose({ owner, template: find, budget }: StampingInput, step: ChainStep): Choice {
  const { kind, name, options } = step.templateRef;
  const best = options
    ? attempt(() => withBudget(() => mostSpecific(options, ({ selector }) => selector, owner), budget))
    : [{ name, passThrough: undefined }];
  if (best instanceof Problem) return { problem: `its options cannot be matched: ${best.message}` };
  const [option] = best;
  if (!option) return { problem: `none of its options selects this ${owner.kind}` };
  if (best.length > 1) {
    const names = best.map((one) => one.name ?? `passThrough ${one.passThrough}`).join(', ');
    return { problem: `these options select this ${owner.kind} with equally many terms: ${names}` };
  }
  if (option.passThrough) return { forwards: forwarded(step, option.passThrough)?.from ?? '' };
  const template = find({ kind, name: option.name ?? '' });
  return template ? { template } : { problem: `${kind} ${option.name} does not exist` };
}
