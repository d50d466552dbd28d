import type { Managed } from '../api/kind.js';
import type { KindName } from '../api/kinds.js';
import { APP_SCHEDULES } from './app/schedule.js';
import { appDeploymentSchedule } from './app-deployment/schedule.js';
import type { Schedule } from './due.js';
import { OPERATION_SCHEDULES } from './operation/schedule.js';
import { providerSchedule } from './provider/schedule.js';
import { SUPPLY_CHAIN_SCHEDULES } from './supply-chain/schedule.js';
import { SYSTEM_SCHEDULES } from './system/schedule.js';

export const SCHEDULES: Record<KindName, Schedule<Managed>> = {
  AppDeployment: appDeploymentSchedule,
  ...OPERATION_SCHEDULES,
  ClusterProvider: providerSchedule,
  ServiceProvider: providerSchedule,
  PlatformService: providerSchedule,
  ...SYSTEM_SCHEDULES,
  ...SUPPLY_CHAIN_SCHEDULES,
  ...APP_SCHEDULES,
};
