import { setTimeout } from 'node:timers/promises';
import { expect } from 'vitest';
import { until } from '../support/until.js';
import { SCENARIOS, STORIES } from './kinds/index.js';
import { applyFleet, countDone, timeToResume } from './rig/fleet.js';
import { faultTest as test } from './rig/fault-test.js';
import { type Part, PARTS, RESUME_MS } from './rig/rig.js';
import { play, runTrial, sideBySide } from './rig/run.js';
import { Dice, EACH_ROUND } from './rig/seed.js';
import type { Trial } from './rig/trial.js';

/** It is made or deleted only after the kill, so that there is work to resume however fast the rest was. */
const LATE = 'late';

const reachesDone = (trial: Trial, deleting: boolean, count: number) =>
  until(`${count} objects to be done`, async () => (await countDone(trial, deleting)) >= count, 120_000);

async function killMidway(trial: Trial, dice: Dice, part: Part, deleting: boolean) {
  const [done, downMs] = [dice.below(trial.scenario.fleet / 2), dice.below(3000)];
  await reachesDone(trial, deleting, done);
  await trial.rig.kill(part);
  // The length of the outage is part of the fault.
  await setTimeout(downMs);
  const addWork = () => (deleting ? trial.delete(LATE) : trial.apply(LATE));
  if (part !== 'apiServer') await addWork();
  await trial.rig.start(part);
  if (part === 'apiServer') await addWork();
  const ms = await timeToResume(trial);
  console.log(`${part} killed after ${done} ${deleting ? 'teardowns' : 'provisions'}: work resumed in ${ms} ms`);
  expect.soft(ms, `the time to resume after ${part} was back`).toBeLessThan(RESUME_MS);
}

// Each part is killed once a round. Successive rounds swap which are killed on the way up and which on the way down.
const RUNS = Object.entries(SCENARIOS).flatMap(([kind, scenario]) =>
  EACH_ROUND.flatMap((round) => {
    const order = new Dice(`parts/${kind}/${Math.ceil(round / 2)}`).shuffle([...PARTS]);
    if (round % 2 === 0) order.reverse();
    return [0, 2].map((index) => ({ kind, scenario, round, up: order[index], down: order[index + 1] }));
  }),
);

test.for(RUNS)(
  '$scenario.fleet of $kind survive SIGKILL of $up while provisioning and of $down while tearing down (round $round)',
  ({ kind, scenario, round, up, down }, { rig }) =>
    runTrial(rig, scenario, async (trial) => {
      const dice = new Dice(`kills/${kind}/${round}/${up}`);
      await applyFleet(trial, dice, scenario.fleet);
      await killMidway(trial, dice, up, false);
      await reachesDone(trial, false, scenario.fleet + 1);
      expect(trial.ledger.results()).toHaveLength(scenario.fleet + 1);
      for (const name of trial.needs.keys()) if (name !== LATE) await trial.delete(name);
      await killMidway(trial, dice, down, true);
    }),
);

test.for(EACH_ROUND)('two watchers and two workers do each step once (round %i)', async (round, { rig }) => {
  await rig.startWindlass();
  const stories = sideBySide(STORIES, ({ title, scenario, story }) =>
    runTrial(rig, scenario, async (trial) => (await story.arrange?.(trial), play(trial, story)), title),
  );
  const fleets = sideBySide(Object.values(SCENARIOS), (scenario) =>
    runTrial(rig, scenario, async (trial) => {
      const size = Math.min(scenario.fleet, 20);
      await applyFleet(trial, new Dice(`pairs/${round}`), size);
      await reachesDone(trial, false, size);
      expect(trial.ledger.results()).toHaveLength(size);
    }),
  );
  await Promise.all([stories, fleets]).finally(rig.killWindlass);
});
