import type { KindName } from '../../../api/kinds.js';
import { appDeployment } from './app-deployment.js';
import type { Scenario } from './scenario.js';

/** A kind joins the suite here. */
export const SCENARIOS: Partial<Record<KindName, Scenario>> = { AppDeployment: appDeployment };

export const STORIES = Object.entries(SCENARIOS).flatMap(([kind, scenario]) =>
  Object.entries(scenario.stories).map(([name, story]) => ({ title: `${kind} ${name}`, scenario, story })),
);
