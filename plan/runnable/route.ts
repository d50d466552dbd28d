// A Runnable as stamping sees it: an owner with one immutable step.
import { accountUser, labelValue } from '../../api/names.js';
import type { KubeObject } from '../../api/objects.js';
import type { Runnable } from '../../api/runnable.js';
import { RUNNABLE_LABEL, type Template } from '../../api/stamping.js';
import { budgetForSteps } from '../stamping/budget.js';
import type { StampingInput, TemplateName } from '../stamping/input.js';
import { basisOf, type Fault, type Lookup, missingAccount, type Route, versionOf } from '../stamping/lookup.js';
import { secrecyOf, withoutBookkeeping } from '../stamping/reading.js';
import { NULL, type Shapes, subjectOf, TEXT } from '../stamping/subject.js';

export const RUN_STEP = 'run';

const SPEC: Shapes = { inputs: NULL, selector: NULL, serviceAccountName: TEXT, runTemplateRef: [{}, { kind: TEXT }] };

export function runTemplateName({ spec }: Runnable): TemplateName {
  return { kind: 'ClusterRunTemplate', name: spec.runTemplateRef.name };
}

export function runRouteOf(runnable: Runnable, lookup: Lookup): Route {
  const { metadata, spec } = runnable;
  const account = { namespace: metadata.namespace ?? '', name: spec.serviceAccountName || 'default' };
  const templateRef = runTemplateName(runnable);
  const [hasAccount, found] = [lookup.hasAccount(account), lookup.template(templateRef)];
  const basis = basisOf(runnable, hasAccount, versionOf(found));
  const notFound: Fault = {
    reason: 'RunTemplateNotFound',
    message: `The ClusterRunTemplate ${templateRef.name} does not exist`,
  };
  if (!hasAccount || !found) return { basis, fault: hasAccount ? notFound : missingAccount(account) };

  const { retentionPolicy } = spec;
  const template: Template = { ...found, spec: { ...found.spec, lifecycle: 'tekton', retentionPolicy } };
  const stamping: StampingInput = {
    owner: runnable,
    context: { values: { runnable: subjectOf(runnable, SPEC) } },
    user: accountUser(account),
    steps: [{ name: RUN_STEP, templateRef }],
    params: [],
    ownerParams: [],
    template: () => template,
    budget: budgetForSteps(),
    ownerLabels: { [RUNNABLE_LABEL.runnable]: labelValue(metadata.name) },
    labels: () => ({}),
    onlyRuns: true,
  };
  return { basis, stamping };
}

export function withSelected(stamping: StampingInput, selected: KubeObject | undefined): StampingInput {
  if (!selected) return stamping;
  const values = { ...stamping.context.values, selected: withoutBookkeeping(selected) };
  return { ...stamping, context: { values, ...secrecyOf(selected) } };
}
