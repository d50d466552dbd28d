// Whether a chain can be used, and what its status says.
import type { Report } from '../../api/conditions.js';
import type { Selector, ChainStep } from '../../api/stamping.js';
import { attempt, listSome, Problem } from '../problem.js';
import type { FindTemplate } from '../stamping/input.js';
import type { Fault } from '../stamping/lookup.js';
import { checkParams, checkSelector, checkSteps, type IsKnownField, templatesOf } from '../stamping/steps.js';
import { isFieldOf } from '../stamping/subject.js';
import { type Chain, formatOf } from './format.js';

export function stepsOf({ spec }: Chain): ChainStep[] {
  return spec.resources ?? spec.components ?? [];
}

export function selectorOfChain({ spec }: Chain): Selector {
  return {
    matchLabels: spec.selector,
    matchExpressions: spec.selectorMatchExpressions,
    matchFields: spec.selectorMatchFields,
  };
}

function knownFields(chain: Chain): IsKnownField {
  return (names) => isFieldOf(formatOf(chain).spec, names);
}

export function selectorProblem(chain: Chain, selector = selectorOfChain(chain)): Problem | undefined {
  return attempt(() => checkSelector(selector, knownFields(chain))) ?? undefined;
}

export function faultOf(chain: Chain, find: FindTemplate): Fault | undefined {
  const steps = stepsOf(chain);
  const problem =
    selectorProblem(chain) ??
    attempt(() => checkParams(chain.spec.params)) ??
    attempt(() => checkSteps(steps, knownFields(chain)));
  if (problem instanceof Problem) {
    return {
      reason: 'InvalidSpec',
      message: `${formatOf(chain).chains.kind} ${chain.metadata.name} is invalid. ${capital(problem.message)}`,
    };
  }
  const missing = steps.flatMap((step) =>
    templatesOf(step).flatMap((one) => (find(one) ? [] : [`${one.kind} ${one.name} for step ${step.name}`])),
  );
  return missing.length > 0 ? { reason: 'TemplatesNotFound', message: `Not found: ${listSome(missing)}` } : undefined;
}

function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function chainReport(chain: Chain, find: FindTemplate): Report {
  const fault = faultOf(chain, find);
  const { reason, message } = fault ?? { reason: 'Ready', message: 'Every template exists' };
  const conditions = ['TemplatesReady', 'Ready'].map((type) => ({ type, status: fault ? 'False' : 'True', reason }));
  return {
    phase: fault ? 'Failed' : 'Ready',
    state: fault ? 'stalled' : 'ready',
    reason,
    message,
    conditions,
    exclusive: true,
  };
}
