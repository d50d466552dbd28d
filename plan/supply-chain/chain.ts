// Whether a chain can be used, and what its status says.
import type { Report } from '../../api/conditions.js';
import { type Selector, type ChainStep, type Template, TEMPLATE_KINDS } from '../../api/stamping.js';
import type { SupplyChain } from '../../api/supply-chain.js';
import type { ObjectReader } from '../object-reader.js';
import { attempt, listSome, Problem } from '../problem.js';
import { unserved } from '../stamping/stamp.js';
import { checkParams, checkSelector, checkSteps, type TemplateName, templatesOf } from '../stamping/steps.js';
import { isWorkloadField } from './subject.js';

export type FindTemplate = (name: TemplateName) => Template | undefined;

export interface Fault {
  reason: Report['reason'];
  message: string;
}

export function templatesIn(reader: ObjectReader): FindTemplate {
  return ({ kind, name }) => reader.find({ resource: TEMPLATE_KINDS[kind] }, { name });
}

export function stepsOf({ spec }: SupplyChain): ChainStep[] {
  return spec.resources ?? spec.components ?? [];
}

export function selectorOfChain({ spec }: SupplyChain): Selector {
  return {
    matchLabels: spec.selector,
    matchExpressions: spec.selectorMatchExpressions,
    matchFields: spec.selectorMatchFields,
  };
}

export function selectorProblem(selector: Selector): Problem | undefined {
  return attempt(() => checkSelector(selector, isWorkloadField)) ?? undefined;
}

export function faultOf(chain: SupplyChain, find: FindTemplate): Fault | undefined {
  const steps = stepsOf(chain);
  const problem =
    selectorProblem(selectorOfChain(chain)) ??
    attempt(() => checkParams(chain.spec.params)) ??
    attempt(() => checkSteps(steps, isWorkloadField));
  if (problem instanceof Problem) {
    return {
      reason: 'InvalidSpec',
      message: `ClusterSupplyChain ${chain.metadata.name} is invalid. ${capital(problem.message)}`,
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

export function chainReport(chain: SupplyChain, find: FindTemplate): Report {
  const fault = faultOf(chain, find);
  const notes = stepsOf(chain).flatMap((step) =>
    templatesOf(step).flatMap((one) => {
      const note = unserved(find(one)?.spec.template ?? {});
      return note ? [`Step ${step.name}: ${note}`] : [];
    }),
  );
  const { reason, message } = fault ?? { reason: 'Ready', message: ['Every template exists', ...notes].join('. ') };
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
