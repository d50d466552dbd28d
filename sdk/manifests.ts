import type { AppSpec, AppStatus } from '../api/app.js';
import type { AppDeploymentSpec, AppDeploymentStatus } from '../api/app-deployment.js';
import type { BlueprintSpec, BlueprintStatus } from '../api/blueprint.js';
import type { CacheSpec, CacheStatus } from '../api/cache.js';
import type { Deliverable, DeliverableStatus, Delivery } from '../api/delivery.js';
import type { KindName } from '../api/kinds.js';
import type { OperationSpec, OperationStatus } from '../api/operation.js';
import type { ProviderSpec, ProviderStatus } from '../api/provider.js';
import type { RequirementSpec, RequirementStatus } from '../api/requirement.js';
import type { Runnable, RunnableStatus } from '../api/runnable.js';
import type { SupplyChain, Workload, WorkloadStatus } from '../api/supply-chain.js';
import type { SystemSpec, SystemStatus } from '../api/system.js';
import type { SystemDeploymentSpec, SystemDeploymentStatus } from '../api/system-deployment.js';
import type { ResourceAddress, ResourceManifest } from '../api/workflows.js';

export type { AppDeploymentSpec, AppDeploymentStatus, AppSpec, AppStatus, OperationSpec, OperationStatus };
export type { ProviderSpec, ProviderStatus, SystemDeploymentSpec, SystemDeploymentStatus, SystemSpec, SystemStatus };
export type { BlueprintSpec, BlueprintStatus, CacheSpec, CacheStatus, RequirementSpec, RequirementStatus };
export type { DeliverableStatus, RunnableStatus, WorkloadStatus };

interface ManifestOf<ApiVersion extends string, Kind extends string, Spec> extends ResourceManifest {
  apiVersion: ApiVersion;
  kind: Kind;
  spec: Spec;
}

type ProviderKind = 'ClusterProvider' | 'ServiceProvider' | 'PlatformService';

export type AppDeploymentManifest = ManifestOf<
  'controller.azure.github.com/v1alpha1',
  'AppDeployment',
  AppDeploymentSpec
>;
export type OperationManifest = ManifestOf<'controller.azure.github.com/v1alpha1', 'Operation', OperationSpec>;
export type BlueprintManifest = ManifestOf<'windlass.dev/v1alpha1', 'Blueprint', BlueprintSpec>;
export type RequirementManifest = ManifestOf<'controller.azure.github.com/v1alpha1', 'Requirement', RequirementSpec>;
export type CacheManifest = ManifestOf<'controller.azure.github.com/v1alpha1', 'Cache', CacheSpec>;
export type ProviderManifest = ManifestOf<'openmcp.cloud/v1alpha1', ProviderKind, ProviderSpec>;
export type SystemManifest = ManifestOf<'windlass.dev/v1alpha1', 'System', SystemSpec>;
export type SystemDeploymentManifest = ManifestOf<'windlass.dev/v1alpha1', 'SystemDeployment', SystemDeploymentSpec>;
export type WorkloadManifest = ManifestOf<'carto.run/v1alpha1', 'Workload', Workload['spec']>;
export type SupplyChainManifest = ManifestOf<'carto.run/v1alpha1', 'ClusterSupplyChain', SupplyChain['spec']>;
export type DeliverableManifest = ManifestOf<'carto.run/v1alpha1', 'Deliverable', Deliverable['spec']>;
export type DeliveryManifest = ManifestOf<'carto.run/v1alpha1', 'ClusterDelivery', Delivery['spec']>;
export type RunnableManifest = ManifestOf<'carto.run/v1alpha1', 'Runnable', Runnable['spec']>;
export type AppManifest = ManifestOf<'system.codezero.io/v1', 'App', AppSpec>;

interface Kinds extends Record<ProviderKind, { manifest: ProviderManifest; status: ProviderStatus }> {
  AppDeployment: { manifest: AppDeploymentManifest; status: AppDeploymentStatus };
  Operation: { manifest: OperationManifest; status: OperationStatus };
  Blueprint: { manifest: BlueprintManifest; status: BlueprintStatus };
  Requirement: { manifest: RequirementManifest; status: RequirementStatus };
  Cache: { manifest: CacheManifest; status: CacheStatus };
  System: { manifest: SystemManifest; status: SystemStatus };
  SystemDeployment: { manifest: SystemDeploymentManifest; status: SystemDeploymentStatus };
  Workload: { manifest: WorkloadManifest; status: WorkloadStatus };
  ClusterSupplyChain: { manifest: SupplyChainManifest; status: NonNullable<SupplyChain['status']> };
  Deliverable: { manifest: DeliverableManifest; status: DeliverableStatus };
  ClusterDelivery: { manifest: DeliveryManifest; status: NonNullable<Delivery['status']> };
  Runnable: { manifest: RunnableManifest; status: RunnableStatus };
  App: { manifest: AppManifest; status: AppStatus };
}

export type Manifest = Kinds[KindName | 'SystemDeployment']['manifest'];

/** The address of a resource of one of Windlass's kinds. */
export type Address = ResourceAddress & Pick<Manifest, 'kind'>;

export type StatusOf<M extends Pick<Manifest, 'kind'>> = Kinds[M['kind']]['status'];
