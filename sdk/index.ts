export type { AppDeploymentSpec, AppDeploymentStatus } from '../api/app-deployment.js';
export type { OperationSpec, OperationStatus } from '../api/operation.js';
export type { ProviderSpec, ProviderStatus } from '../api/provider.js';
export type { ResourceAddress, ResourceManifest, ResourceProgress } from '../api/workflows.js';
export { TASK_QUEUE } from '../api/workflows.js';
export { type CallOptions, ResourceError, Windlass } from './client.js';
export type { AppDeploymentManifest, Manifest, OperationManifest, ProviderManifest, StatusOf } from './manifests.js';
