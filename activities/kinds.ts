import type { KindName } from '../api/kinds.js';
import { appDeploymentDriver } from './app-deployment/driver.js';
import type { Driver } from './driver.js';
import { providerDriver } from './provider/driver.js';

export const DRIVERS: Record<KindName, Driver> = {
  AppDeployment: appDeploymentDriver,
  ClusterProvider: providerDriver,
  ServiceProvider: providerDriver,
  PlatformService: providerDriver,
};
