import type { KindName } from '../../../api/kinds.js';
import { Dice, LONG } from '../rig/seed.js';
import { appDeployment } from './app-deployment.js';
import { app } from './app.js';
import { deliverable, runnable } from './delivery.js';
import { blueprint, cache, requirement } from './environments.js';
import { operation } from './operation.js';
import { workload } from './supply-chain.js';
import { system } from './system.js';
import { provider } from './provider.js';
import type { Scenario } from './scenario.js';

/** A kind joins the suite here, unless one with the same workflow types already has. */
export const SCENARIOS: Partial<Record<KindName, Scenario>> = {
  AppDeployment: appDeployment,
  ServiceProvider: provider,
  App: app,
  Operation: operation,
  Workload: workload,
  System: system,
};

/** These only make Operations, so they have stories but take no part in the faults that need a pod for each object. */
export const ENVIRONMENT_SCENARIOS = { Requirement: requirement, Cache: cache, Blueprint: blueprint };

/** These stamp as a Workload does, so they have stories too, and leave the other faults to it. */
export const DELIVERY_SCENARIOS = { Deliverable: deliverable, Runnable: runnable };

export const STORIES = Object.entries({ ...SCENARIOS, ...ENVIRONMENT_SCENARIOS, ...DELIVERY_SCENARIOS }).flatMap(
  ([kind, scenario]) =>
    Object.entries(scenario.stories).map(([name, story]) => ({ title: `${kind} ${name}`, scenario, story })),
);

/** A long run takes them all. A short one takes AppDeployment, and draws two others for each purpose. */
export function scenariosFor(purpose: string) {
  const [first, ...others] = Object.values(SCENARIOS);
  return [first, ...(LONG ? others : new Dice(`kinds/${purpose}`).shuffle(others).slice(0, 2))];
}

/** A long run tells them all. A short one draws one for each of its kinds. */
export function storiesFor(purpose: string) {
  if (LONG) return STORIES;
  const dice = new Dice(`stories/${purpose}`);
  return scenariosFor(purpose).map((scenario) => dice.pick(STORIES.filter((one) => one.scenario === scenario)));
}
