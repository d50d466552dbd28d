import type { KindName } from '../api/kinds.js';
import { appDeploymentDriver } from './app-deployment/driver.js';
import type { Driver } from './driver.js';
import { APP_DRIVERS } from './app/driver.js';
import { OPERATION_DRIVERS } from './operation/driver.js';
import { SUPPLY_CHAIN_DRIVERS } from './supply-chain/driver.js';
import { SYSTEM_DRIVERS } from './system/driver.js';
import { providerDriver } from './provider/driver.js';

export const DRIVERS: Record<KindName, Driver> = {
  AppDeployment: appDeploymentDriver,
  ClusterProvider: providerDriver,
  ServiceProvider: providerDriver,
  PlatformService: providerDriver,
  ...APP_DRIVERS,
  ...OPERATION_DRIVERS,
  ...SUPPLY_CHAIN_DRIVERS,
  ...SYSTEM_DRIVERS,
};
