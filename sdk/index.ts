export type { HistoryEntry, ResourceAddress, ResourceManifest, ResourceProgress } from '../api/workflows.js';
export { TASK_QUEUE } from '../api/workflows.js';
export type { ClusterOptions } from './approve.js';
export { type CallOptions, ResourceError, Windlass } from './client.js';
export type * from './manifests.js';
export type { WorkflowStepArgument } from '../api/step-types.js';
