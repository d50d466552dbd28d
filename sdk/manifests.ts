import type { AppDeploymentSpec, AppDeploymentStatus } from '../api/app-deployment.js';
import type { OperationSpec, OperationStatus } from '../api/operation.js';
import type { ProviderSpec, ProviderStatus } from '../api/provider.js';
import type { ResourceManifest } from '../api/workflows.js';

export interface AppDeploymentManifest extends ResourceManifest {
  apiVersion: 'controller.azure.github.com/v1alpha1';
  kind: 'AppDeployment';
  spec: AppDeploymentSpec;
}

export interface OperationManifest extends ResourceManifest {
  apiVersion: 'controller.azure.github.com/v1alpha1';
  kind: 'Operation';
  spec: OperationSpec;
}

export interface ProviderManifest extends ResourceManifest {
  apiVersion: 'openmcp.cloud/v1alpha1';
  kind: 'ClusterProvider' | 'ServiceProvider' | 'PlatformService';
  spec: ProviderSpec;
}

interface Kinds extends Record<ProviderManifest['kind'], { manifest: ProviderManifest; status: ProviderStatus }> {
  AppDeployment: { manifest: AppDeploymentManifest; status: AppDeploymentStatus };
  Operation: { manifest: OperationManifest; status: OperationStatus };
}

export type Manifest = Kinds[keyof Kinds]['manifest'];

export type StatusOf<M extends Manifest> = Kinds[M['kind']]['status'];
