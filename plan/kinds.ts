import type { Managed } from '../api/kind.js';
import type { KindName } from '../api/kinds.js';
import { appDeploymentSchedule } from './app-deployment/schedule.js';
import type { Schedule } from './due.js';
import { providerSchedule } from './provider/schedule.js';

export const SCHEDULES: Record<KindName, Schedule<Managed>> = {
  AppDeployment: appDeploymentSchedule,
  ClusterProvider: providerSchedule,
  ServiceProvider: providerSchedule,
  PlatformService: providerSchedule,
};
