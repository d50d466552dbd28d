// The pure decisions of every kind, and the questions that can be asked of an object whatever its kind.
import type { Managed } from '../api/kind.js';
import { type DataKindName, definitionOf, type KindName } from '../api/kinds.js';
import type { KubeObject } from '../api/objects.js';
import type { ResourceAddress } from '../api/workflows.js';
import { appDeploymentOutliner } from './app-deployment/outline.js';
import { appDeploymentPredicate } from './app-deployment/predicate.js';
import { appOutliner } from './app/outline.js';
import { appPredicate } from './app/predicate.js';
import { previewApp } from './app/preview.js';
import { blueprintOutliner } from './blueprint/outline.js';
import { blueprintPredicate } from './blueprint/predicate.js';
import { cacheOutliner } from './cache/outline.js';
import { cachePredicate } from './cache/predicate.js';
import type { Predicate } from './due.js';
import type { ObjectReader } from './object-reader.js';
import { operationOutliner } from './operation/outline.js';
import { operationPredicate } from './operation/predicate.js';
import { previewJobKinds } from './operation/preview.js';
import { type Outliner, type StatusSummary, type StepSummary, unobserved, usualSummary } from './outline.js';
import type { Planned, Previewer } from './preview.js';
import { providerOutliner } from './provider/outline.js';
import { providerPredicate } from './provider/predicate.js';
import { previewProvider } from './provider/preview.js';
import { requirementOutliner } from './requirement/outline.js';
import { requirementPredicate } from './requirement/predicate.js';
import { previewEnvironments } from './requirement/preview.js';
import { runnablePredicate } from './runnable/predicate.js';
import { previewRunnables } from './runnable/preview.js';
import { stampingOutliner } from './stamping/outline.js';
import { DELIVERY, SUPPLY_CHAIN } from './supply-chain/format.js';
import { chainOutliner } from './supply-chain/outline.js';
import { chainOwnerPredicate, chainPredicate } from './supply-chain/predicate.js';
import { previewSupplyChains } from './supply-chain/preview.js';
import { systemDeploymentOutliner, systemOutliner } from './system/outline.js';
import { systemPredicate } from './system/predicate.js';
import { previewSystems } from './system/preview.js';

interface KindPlan {
  /** Tells the watcher when an object needs a workflow. */
  predicate: Predicate<Managed>;
  /** What `windlass status` and the console show. */
  outliner: Outliner;
  /** What `windlass plan` shows. Kinds that share one are given to it together. */
  preview: Previewer<never>;
}

/** For a kind whose objects can be previewed one at a time. */
function each(previewOne: (object: never, reader: ObjectReader) => Planned[]): Previewer<never> {
  return (applied, reader) => applied.flatMap((object) => previewOne(object, reader));
}

const provider = { predicate: providerPredicate, outliner: providerOutliner, preview: each(previewProvider) };
const template = { preview: previewSupplyChains };
const chain = { predicate: chainPredicate, outliner: chainOutliner, preview: previewSupplyChains };

export const PLANS: Record<KindName, KindPlan> & Record<DataKindName, Partial<KindPlan>> = {
  AppDeployment: { predicate: appDeploymentPredicate, outliner: appDeploymentOutliner, preview: previewJobKinds },
  Operation: { predicate: operationPredicate, outliner: operationOutliner, preview: previewJobKinds },
  Blueprint: { predicate: blueprintPredicate, outliner: blueprintOutliner, preview: previewEnvironments },
  Requirement: { predicate: requirementPredicate, outliner: requirementOutliner, preview: previewEnvironments },
  Cache: { predicate: cachePredicate, outliner: cacheOutliner, preview: previewEnvironments },
  BlueprintOffer: {},
  ClusterProvider: provider,
  ServiceProvider: provider,
  PlatformService: provider,
  System: { predicate: systemPredicate, outliner: systemOutliner, preview: previewSystems },
  SystemDeployment: { outliner: systemDeploymentOutliner, preview: previewSystems },
  Workload: { predicate: chainOwnerPredicate(SUPPLY_CHAIN), outliner: stampingOutliner, preview: previewSupplyChains },
  ClusterSupplyChain: chain,
  Deliverable: { predicate: chainOwnerPredicate(DELIVERY), outliner: stampingOutliner, preview: previewSupplyChains },
  ClusterDelivery: chain,
  Runnable: { predicate: runnablePredicate, outliner: stampingOutliner, preview: previewRunnables },
  ClusterRunTemplate: { preview: previewRunnables },
  ClusterDeploymentTemplate: template,
  ClusterSourceTemplate: template,
  ClusterImageTemplate: template,
  ClusterConfigTemplate: template,
  ClusterTemplate: template,
  App: { predicate: appPredicate, outliner: appOutliner, preview: each(previewApp) },
};

function planOf({ kind }: KubeObject): Partial<KindPlan> {
  return PLANS[kind as KindName] ?? {};
}

export function summaryOf(object: Managed): StatusSummary {
  // A kind without a status, such as a template, would otherwise seem to wait for Windlass for ever.
  const kind = definitionOf(object);
  if (kind && !kind.status) return { state: 'idle', phase: 'Defined' };
  return planOf(object).outliner?.summary?.(object) ?? usualSummary(object);
}

/** As `summaryOf`, except that a Ready object which has to run again for a dependency's change is not Ready. */
export function summaryAmong(object: Managed, lookup: (name: string) => Managed | undefined): StatusSummary {
  const summary = summaryOf(object);
  const isBehind = summary.state === 'ready' && planOf(object).outliner?.isBehind?.(object, lookup);
  return isBehind ? unobserved(object) : summary;
}

export function stepsOf(object: Managed): StepSummary[] {
  return planOf(object).outliner?.steps(object) ?? [];
}

export function needsOf(object: Managed): string[][] {
  return planOf(object).outliner?.needs?.(object) ?? [];
}

export function writtenAfter(object: KubeObject): ResourceAddress[] {
  return (definitionOf(object) && planOf(object).outliner?.writtenAfter?.(object as Managed)) ?? [];
}

/** Takes objects of Windlass's kinds, as the API server would store them. */
export function preview(applied: KubeObject[], reader: ObjectReader): Planned[] {
  const previewers = new Set(applied.flatMap((object) => planOf(object).preview ?? []));
  return [...previewers].flatMap((previewer) =>
    previewer(applied.filter((object) => planOf(object).preview === previewer) as never[], reader),
  );
}
