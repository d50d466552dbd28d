import type { KindName } from '../../../api/kinds.js';
import { appDeployment } from './app-deployment.js';
import { provider } from './provider.js';
import type { Scenario } from './scenario.js';

/** A kind joins the suite here, unless one with the same workflow types already has. */
export const SCENARIOS: Partial<Record<KindName, Scenario>> = {
  AppDeployment: appDeployment,
  ServiceProvider: provider,
};

export const STORIES = Object.entries(SCENARIOS).flatMap(([kind, scenario]) =>
  Object.entries(scenario.stories).map(([name, story]) => ({ title: `${kind} ${name}`, scenario, story })),
);
