import { type DataKindName, type KindName } from '../../api/kinds.js';
import type { KubeObject } from '../../api/objects.js';
import type { ObjectReader } from '../object-reader.js';
import type { Planned, Previewer } from '../preview.js';
import { previewApps } from './app.js';
import { previewAppDeployments } from './app-deployment.js';
import { previewOperations } from './operation.js';
import { previewProviders } from './provider.js';
import { previewSupplyChains } from './supply-chain.js';
import { previewSystems } from './system.js';

/** Kinds that share a previewer are given to it together. */
const PREVIEWERS: Record<string, Previewer<never> | undefined> = {
  AppDeployment: previewAppDeployments,
  Operation: previewOperations,
  ClusterProvider: previewProviders,
  ServiceProvider: previewProviders,
  PlatformService: previewProviders,
  System: previewSystems,
  SystemDeployment: previewSystems,
  Workload: previewSupplyChains,
  ClusterSupplyChain: previewSupplyChains,
  ClusterSourceTemplate: previewSupplyChains,
  ClusterImageTemplate: previewSupplyChains,
  ClusterConfigTemplate: previewSupplyChains,
  ClusterTemplate: previewSupplyChains,
  App: previewApps,
} satisfies Record<KindName | DataKindName, Previewer<never>>;

/** Takes objects of Windlass's kinds, as the API server would store them. */
export function preview(applied: KubeObject[], world: ObjectReader): Planned[] {
  const previewerOf = ({ kind = '' }: KubeObject): Previewer<never> | undefined => PREVIEWERS[kind];
  return [...new Set(applied.map(previewerOf))].flatMap(
    (previewer) => previewer?.(applied.filter((object) => previewerOf(object) === previewer) as never[], world) ?? [],
  );
}
