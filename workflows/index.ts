// Each export is a workflow type. Running histories name them, so none is ever renamed.
export { provision, teardown } from './app-deployment.js';
export { applyResource, deleteResource } from './resources.js';
export { deployProvider, removeProvider } from './provider.js';
export * from './app.js';
export * from './operation.js';
export * from './supply-chain.js';
export * from './system.js';
