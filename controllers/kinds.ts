import type { AppDeployment } from '../api/app-deployment.js';
import type { KindName } from '../api/kinds.js';
import { appDeploymentDriver } from './app-deployment/driver.js';
import { appDriver } from './app/driver.js';
import { blueprintDriver } from './blueprint/driver.js';
import { cacheDriver } from './cache/driver.js';
import type { Driver } from './driver.js';
import { rejoinOperation } from './operation/children.js';
import { operationDriver } from './operation/driver.js';
import type { Owner } from './owner.js';
import { providerDriver } from './provider/driver.js';
import { requirementDriver } from './requirement/driver.js';
import { runnableDriver } from './runnable/driver.js';
import { chainDriver, chainOwnerDriver } from './supply-chain/driver.js';
import { systemDriver } from './system/driver.js';

export const DRIVERS: Record<KindName, Driver> = {
  AppDeployment: {
    ...appDeploymentDriver,
    adopt: (owner: Owner<AppDeployment>) => rejoinOperation(owner).then(() => appDeploymentDriver.adopt?.(owner)),
  },
  Operation: operationDriver,
  Blueprint: blueprintDriver,
  Requirement: requirementDriver,
  Cache: cacheDriver,
  ClusterProvider: providerDriver,
  ServiceProvider: providerDriver,
  PlatformService: providerDriver,
  System: systemDriver,
  Workload: chainOwnerDriver,
  ClusterSupplyChain: chainDriver,
  Deliverable: chainOwnerDriver,
  ClusterDelivery: chainDriver,
  Runnable: runnableDriver,
  App: appDriver,
};
