import type { Managed } from '../../api/kind.js';
import { definitionOf, type KindName } from '../../api/kinds.js';
import { PROVIDER_KINDS } from '../../api/provider.js';
import { type Outliner, type StatusSummary, type StepSummary, unobserved, usualSummary } from '../outline.js';
import { appOutliner } from './app.js';
import { appDeploymentOutliner } from './app-deployment.js';
import { operationOutliner } from './operation.js';
import { providerOutliner } from './provider.js';
import { supplyChainOutliner, workloadOutliner } from './supply-chain.js';
import { systemDeploymentOutliner, systemOutliner } from './system.js';

const OUTLINERS: Record<string, Outliner | undefined> = {
  AppDeployment: appDeploymentOutliner,
  Operation: operationOutliner,
  ClusterProvider: providerOutliner(PROVIDER_KINDS.ClusterProvider),
  ServiceProvider: providerOutliner(PROVIDER_KINDS.ServiceProvider),
  PlatformService: providerOutliner(PROVIDER_KINDS.PlatformService),
  System: systemOutliner,
  SystemDeployment: systemDeploymentOutliner,
  Workload: workloadOutliner,
  ClusterSupplyChain: supplyChainOutliner,
  App: appOutliner,
} satisfies Record<KindName | 'SystemDeployment', Outliner>;

export function summaryOf(object: Managed): StatusSummary {
  // A kind without a status, such as a template, would otherwise seem to wait for Windlass for ever.
  const kind = definitionOf(object);
  if (kind && !kind.status) return { state: 'idle', phase: 'Defined' };
  return OUTLINERS[object.kind]?.summary?.(object) ?? usualSummary(object);
}

/** The same, for one who also sees the objects of its kind and namespace. */
export function summaryAmong(object: Managed, lookup: (name: string) => Managed | undefined): StatusSummary {
  const summary = summaryOf(object);
  const isBehind = summary.state === 'ready' && OUTLINERS[object.kind]?.isBehind?.(object, lookup);
  return isBehind ? unobserved(object) : summary;
}

export function stepsOf(object: Managed): StepSummary[] {
  return OUTLINERS[object.kind]?.steps(object) ?? [];
}

export function needsOf(object: Managed): string[][] {
  return OUTLINERS[object.kind]?.needs?.(object) ?? [];
}
