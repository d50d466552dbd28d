import type { KindName } from '../api/kinds.js';
import { appDeploymentDriver } from './app-deployment/driver.js';
import { appDriver } from './app/driver.js';
import type { Driver } from './driver.js';
import { operationDriver } from './operation/driver.js';
import { providerDriver } from './provider/driver.js';
import { chainDriver, workloadDriver } from './supply-chain/driver.js';
import { systemDriver } from './system/driver.js';

export const DRIVERS: Record<KindName, Driver> = {
  AppDeployment: appDeploymentDriver,
  Operation: operationDriver,
  ClusterProvider: providerDriver,
  ServiceProvider: providerDriver,
  PlatformService: providerDriver,
  System: systemDriver,
  Workload: workloadDriver,
  ClusterSupplyChain: chainDriver,
  App: appDriver,
};
