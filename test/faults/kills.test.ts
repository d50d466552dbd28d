import { setTimeout } from 'node:timers/promises';
import { expect } from 'vitest';
import { until } from '../support/until.js';
import { scenariosFor, storiesFor } from './kinds/index.js';
import { applyFleet, countDone, timeToResume } from './rig/fleet.js';
import { faultTest as test } from './rig/fault-test.js';
import { type Part, PARTS, RESUME_MS, type Rig } from './rig/rig.js';
import { play, playInterrupted, runTrial, sideBySide, together } from './rig/run.js';
import { Dice, EACH_ROUND, LONG } from './rig/seed.js';
import type { Trial } from './rig/trial.js';

/** It is made or deleted only after the kill, so that there is work to resume however fast the rest was. */
const LATE = 'late';

const reachesDone = (trial: Trial, deleting: boolean, count: number) =>
  until(`${count} objects to be done`, async () => (await countDone(trial, deleting)) >= count, 120_000);

type Meet = () => Promise<unknown>;

/** The two halves of an outage, for `together`. Its length is part of the fault. */
function outage(rig: Rig, part: Part, dice: Dice): Meet[] {
  return [() => rig.kill(part).then(() => setTimeout(dice.below(3000))), () => rig.start(part)];
}

async function rideOut(trial: Trial, dice: Dice, { part, deleting }, [killed, back]: Meet[]) {
  const done = dice.below(Math.ceil(trial.scenario.fleet / 2));
  await reachesDone(trial, deleting, done);
  await killed();
  const addWork = () => (deleting ? trial.delete(LATE) : trial.apply(LATE));
  if (part !== 'apiServer') await addWork();
  await back();
  if (part === 'apiServer') await addWork();
  const { kind, workflows } = trial.scenario.kind;
  // The garbage collector removes such an object, so Windlass has nothing to resume.
  if (deleting && workflows.remove === workflows.apply) return;
  const ms = await timeToResume(trial);
  console.log(
    `${part} killed after ${done} ${deleting ? 'teardowns' : 'provisions'} of ${kind}: work resumed in ${ms} ms`,
  );
  expect.soft(ms, `the time for ${kind} to resume after ${part} was back`).toBeLessThan(RESUME_MS);
}

// The large fleet has the machine to itself, and the small ones share their outages.
const [appDeployment, ...others] = scenariosFor('kills');
const GROUPS = { AppDeployment: [appDeployment], 'other kinds': others };

// Each part is killed once a round, or under the small fleets of a short run, two of them.
// Successive rounds swap which are killed on the way up and which on the way down.
const RUNS = Object.entries(GROUPS).flatMap(([kinds, scenarios]) =>
  EACH_ROUND.flatMap((round) => {
    const order = new Dice(`parts/${kinds}/${Math.ceil(round / 2)}`).shuffle([...PARTS]);
    if (round % 2 === 0) order.reverse();
    const pairs = LONG || scenarios.length === 1 ? [0, 2] : [0];
    return pairs.map((index) => ({ kinds, scenarios, round, up: order[index], down: order[index + 1] }));
  }),
);

test.for(RUNS)(
  'fleets of $kinds survive SIGKILL of $up while provisioning and of $down while tearing down (round $round)',
  ({ kinds, scenarios, round, up, down }, { rig }) => {
    const outages = [up, down].flatMap((part) => outage(rig, part, new Dice(`outage/${kinds}/${round}/${part}`)));
    // All are up before any is deleted, or the first would be gone long before the second outage.
    outages.splice(2, 0, async () => {});
    return together(scenarios, outages, (scenario, ...meet) =>
      runTrial(rig, scenario, async (trial) => {
        const dice = new Dice(`kills/${scenario.kind.kind}/${round}/${up}`);
        await applyFleet(trial, dice, scenario.fleet);
        await rideOut(trial, dice, { part: up, deleting: false }, meet.slice(0, 2));
        await reachesDone(trial, false, scenario.fleet + 1);
        expect(trial.ledger.results()).toHaveLength(scenario.fleet + 1);
        await meet[2]();
        for (const name of trial.needs.keys()) if (name !== LATE) await trial.delete(name);
        await rideOut(trial, dice, { part: down, deleting: true }, meet.slice(3));
      }),
    );
  },
);

const runOf = (trial: Trial, name: string) =>
  trial
    .workflow(name)
    .describe()
    .catch(() => undefined);

test("every story goes on when Temporal's database is wiped at its midpoint", async ({ rig }) => {
  const cases = [false, true].flatMap((endsMeanwhile) =>
    storiesFor(`wipe ${endsMeanwhile}`).map((one) => ({ ...one, endsMeanwhile })),
  );
  const meanwhile: (() => void)[] = [];
  const times: number[] = [];
  let backAt = 0;
  const wipe = async () => {
    await rig.kill('temporal');
    for (const release of meanwhile) release();
    await rig.stack.cluster.temporal.wipe();
    await rig.start('temporal');
    backAt = Date.now();
  };
  await together(cases, [wipe], ({ title, scenario, story, endsMeanwhile }, strike) => {
    const fault = async (trial: Trial, release: () => void) => {
      if (endsMeanwhile) meanwhile.push(release);
      await strike();
      // Past its first workflow task, so the watcher has started it and a worker has taken it.
      await until('a new run', async () => (await runOf(trial, story.midpoint[0]))?.historyLength > 4);
      times.push(Date.now() - backAt);
    };
    const body = (trial: Trial) => playInterrupted(trial, story, (release) => fault(trial, release));
    return runTrial(rig, scenario, body, title);
  });
  console.log(`temporal wiped: work resumed in ${Math.max(...times)} ms`);
  expect(Math.max(...times)).toBeLessThan(RESUME_MS);
});

test.for(EACH_ROUND)('two watchers and two workers do each step once (round %i)', async (round, { rig }) => {
  await rig.startWindlass();
  const stories = sideBySide(storiesFor('pairs'), ({ title, scenario, story }) =>
    runTrial(rig, scenario, async (trial) => (await story.arrange?.(trial), play(trial, story)), title),
  );
  const fleets = sideBySide(scenariosFor('pairs'), (scenario) =>
    runTrial(rig, scenario, async (trial) => {
      const size = LONG ? Math.min(scenario.fleet, 20) : 5;
      await applyFleet(trial, new Dice(`pairs/${round}`), size);
      await reachesDone(trial, false, size);
      expect(trial.ledger.results()).toHaveLength(size);
    }),
  );
  await Promise.all([stories, fleets]).finally(rig.killWindlass);
});
