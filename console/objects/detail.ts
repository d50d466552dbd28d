import { definitionOf } from '../../api/kinds.js';
import { isHealthReason } from '../../api/reasons/app.js';
import { canBeRerun } from '../../api/requests.js';
import { type Requirement, requirements } from '../../api/requirement.js';
import { failureOf } from '../../inspect/failure.js';
import type { Found } from '../../inspect/target.js';
import { TreeReader } from '../../inspect/tree.js';
import { readVerdict } from '../../inspect/verdict.js';
import { summaryOf, stepsOf } from '../../plan/kinds.js';
import { blueprintOf } from '../../plan/requirement/identity.js';
import type { Kube } from '../../platform/kube/client.js';
import type { Detail, Row, StepNode } from '../contract.js';
import { orForbidden } from '../server/problems.js';
import { approvalsOf, historyOf } from './changes.js';
import { eventsOf } from './evidence.js';
import { outputsOf } from './outputs.js';
import { may } from './rights.js';
import { rowOf } from './rows.js';
import { versionsOf } from './versions.js';

export async function detailOf(kube: Kube, target: Found): Promise<Detail> {
  const { kind, object } = target;
  const row = rowOf(kind, object);
  const [tree, events, versions, mayChange, verdict, approvals, history] = await Promise.all([
    orForbidden(new TreeReader(kube).read(object)),
    orForbidden(eventsOf(kube, target)),
    orForbidden(versionsOf(kube, target)),
    may(kube, 'patch', kind, target),
    orForbidden(readVerdict(kube, target)),
    orForbidden(approvalsOf(kube, target)),
    orForbidden(historyOf(kube, target)),
  ]);
  const { workflow } = object.status ?? {};
  const { warnings = [], url } = (object.status ?? {}) as { warnings?: string[]; url?: string };
  const failure = failureOf(object);
  return {
    row,
    result: verdict.value?.result ?? 'pending',
    message: kind.status && summaryOf(object).message,
    failure,
    warnings,
    steps: graphOf(target),
    outputs: outputsOf(target),
    tree,
    events,
    versions,
    workflow,
    url,
    actions: actionsFor(target, row, failure !== undefined),
    mayChange,
    environment: kind === requirements ? environmentOf(object as Requirement) : undefined,
    approvals,
    history,
  };
}

function environmentOf(requirement: Requirement): Detail['environment'] {
  const [at, { blueprintRevision, expiresAt } = {}] = [blueprintOf(requirement), requirement.status];
  return { blueprint: at && `${at.namespace}/${at.name}`, revision: blueprintRevision, expiresAt };
}

/** Steps that do not say what they follow run one after another. */
function graphOf({ object }: Found): StepNode[] {
  const steps = stepsOf(object);
  const isChain = steps.every(({ after }) => after === undefined);
  return steps.map(({ objects, after = [], ...step }, index) => ({
    ...step,
    after: isChain ? steps.slice(Math.max(0, index - 1), index).map(({ name }) => name) : after,
    link: objects.length === 1 ? objects.find((pointer) => definitionOf(pointer)) : undefined,
  }));
}

/** A retry replaces a Job that is running. That action is called `restart`, since the page asks to confirm it. */
function actionsFor(
  { kind, object }: Found,
  { state, mayRecover, reason, suspended }: Row,
  hasFailed: boolean,
): Detail['actions'] {
  if (!kind.status) return [];
  const isRunning = (state !== 'failed' || mayRecover) && object.status?.work?.job;
  // Lost pods are for Kubernetes to bring back, so a retry would do nothing.
  const mayRetry =
    hasFailed && reason !== 'ComponentsUnavailable' && reason !== 'ProviderNotReady' && !isHealthReason(reason);
  const retry: Detail['actions'] = isRunning ? ['restart'] : mayRetry ? ['retry'] : [];
  const rerun: Detail['actions'] = state === 'ready' && canBeRerun(object) && !suspended ? ['rerun'] : [];
  return [...retry, ...rerun, suspended ? 'resume' : 'suspend'];
}
