import type { AppDeploymentSpec, AppDeploymentStatus } from '../api/app-deployment.js';
import type { KindName } from '../api/kinds.js';
import type { ResourceManifest } from '../api/workflows.js';

export interface AppDeploymentManifest extends ResourceManifest {
  apiVersion: 'controller.azure.github.com/v1alpha1';
  kind: 'AppDeployment';
  spec: AppDeploymentSpec;
}

interface Kinds {
  AppDeployment: { manifest: AppDeploymentManifest; status: AppDeploymentStatus };
}

export type Manifest = Kinds[KindName]['manifest'];

export type StatusOf<M extends Manifest> = Kinds[M['kind']]['status'];
