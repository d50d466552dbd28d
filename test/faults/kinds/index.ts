import type { KindName } from '../../../api/kinds.js';
import { Dice, LONG } from '../rig/seed.js';
import { appDeployment } from './app-deployment.js';
import { APP_SCENARIOS } from './app.js';
import { OPERATION_SCENARIOS } from './operation.js';
import { SUPPLY_CHAIN_SCENARIOS } from './supply-chain.js';
import { SYSTEM_SCENARIOS } from './system.js';
import { provider } from './provider.js';
import type { Scenario } from './scenario.js';

/** A kind joins the suite here, unless one with the same workflow types already has. */
export const SCENARIOS: Partial<Record<KindName, Scenario>> = {
  AppDeployment: appDeployment,
  ServiceProvider: provider,
  ...APP_SCENARIOS,
  ...OPERATION_SCENARIOS,
  ...SUPPLY_CHAIN_SCENARIOS,
  ...SYSTEM_SCENARIOS,
};

export const STORIES = Object.entries(SCENARIOS).flatMap(([kind, scenario]) =>
  Object.entries(scenario.stories).map(([name, story]) => ({ title: `${kind} ${name}`, scenario, story })),
);

/** A long run tells them all. A short one draws one of each kind, or of `most` kinds, of which the first is AppDeployment. */
export function storiesFor(purpose: string, most = Infinity) {
  if (LONG) return STORIES;
  const dice = new Dice(`stories/${purpose}`);
  const [first, ...others] = Object.values(SCENARIOS);
  const scenarios = [first, ...dice.shuffle(others)].slice(0, most);
  return scenarios.map((scenario) => dice.pick(STORIES.filter((one) => one.scenario === scenario)));
}
