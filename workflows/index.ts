// Each export is a workflow type. Running histories and users' searches name them, so none is ever renamed.
export { callCron } from './cron.js';
export { notify } from './notify.js';
export { applyResource, deleteResource, rerunResource, rollBackResource, resourceHistory } from './resources.js';

// Every kind runs the same loop, over the steps that it declares in api/steps.
export { lifecycle as provision, lifecycle as teardown } from './lifecycle.js';
export { lifecycle as provisionOperation, lifecycle as teardownOperation } from './lifecycle.js';
export { lifecycle as provisionRequirement, lifecycle as teardownRequirement } from './lifecycle.js';
export { lifecycle as offerBlueprint, lifecycle as removeBlueprint } from './lifecycle.js';
export { lifecycle as fillCache, lifecycle as removeCache } from './lifecycle.js';
export { lifecycle as deployProvider, lifecycle as removeProvider } from './lifecycle.js';
export { lifecycle as createApp, lifecycle as updateApp, lifecycle as removeApp } from './lifecycle.js';
export { lifecycle as distillSystem, lifecycle as removeSystem } from './lifecycle.js';
export { lifecycle as runSupplyChain, lifecycle as runDelivery, lifecycle as runRunnable } from './lifecycle.js';
