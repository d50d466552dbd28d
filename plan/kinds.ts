import type { Managed } from '../api/kind.js';
import type { KindName } from '../api/kinds.js';
import { appDeploymentSchedule } from './app-deployment/schedule.js';
import { appSchedule } from './app/schedule.js';
import type { Schedule } from './due.js';
import { operationSchedule } from './operation/schedule.js';
import { providerSchedule } from './provider/schedule.js';
import { chainSchedule, workloadSchedule } from './supply-chain/schedule.js';
import { systemSchedule } from './system/schedule.js';

export const SCHEDULES: Record<KindName, Schedule<Managed>> = {
  AppDeployment: appDeploymentSchedule,
  Operation: operationSchedule,
  ClusterProvider: providerSchedule,
  ServiceProvider: providerSchedule,
  PlatformService: providerSchedule,
  System: systemSchedule,
  Workload: workloadSchedule,
  ClusterSupplyChain: chainSchedule,
  App: appSchedule,
};
