// An activity that fails keeps nothing, and its workflow starts again from status, just as it does after a crash.
import { expect } from 'vitest';
import { ALL_KINDS } from '../../api/kinds.js';
import { STORIES } from './kinds/index.js';
import { stepTypes } from './kinds/step-types.js';
import type { Fault } from './rig/proxy.js';
import { faultTest as test } from './rig/fault-test.js';
import { runTrial, sideBySide } from './rig/run.js';
import { Dice, LONG } from './rig/seed.js';
import type { Trial } from './rig/trial.js';
import { playWatched, recordWrites } from './rig/writes.js';

const terminateAll = (trial: Trial) =>
  Promise.allSettled([...trial.needs.keys()].map((name) => trial.workflow(name).terminate()));

const FAULTS: Record<string, (trial: Trial) => Fault> = {
  refused: () => ({ code: 503 }),
  'applied with its reply lost': () => ({ lost: true }),
  ...(LONG && {
    'applied as the run is terminated': (trial) => ({ lost: true, meanwhile: () => terminateAll(trial) }),
  }),
};

/** A race can spare a run one of the recorded writes. A fault that never strikes is a failure, not a pass. */
const TRIES = 4;

/** How many of a story's crashes the short run draws. */
const sampleOf = ({ kind }) => (kind.jobName ? 8 : 4);

test('every kind has a scenario, or shares its workflows with one that has', () => {
  const family = ({ workflows }) => `${workflows.apply} ${workflows.remove}`;
  const covered = STORIES.map(({ scenario }) => family(scenario.kind));
  expect(ALL_KINDS.filter((kind) => !covered.includes(family(kind))).map(({ kind }) => kind)).toEqual([]);
});

const OF_STEP_TYPES = Object.entries(stepTypes.stories).map(([name, story]) => ({
  title: `A Job, manifests and a workflow: ${name}`,
  scenario: stepTypes,
  story,
}));

const TOLD = [...STORIES, ...OF_STEP_TYPES].filter(({ story }) => LONG || !story.costly);

test.for(TOLD)('$title survives a crash at its writes', async ({ title, scenario, story }, { rig }) => {
  const writes = (await recordWrites(rig, scenario, story)).filter((write) => scenario.isOwnWrite?.(write) ?? true);
  console.log(`${title} makes ${writes.length} writes: ${writes.join(', ')}`);
  const all = writes.flatMap((write) => Object.keys(FAULTS).map((fault) => ({ write, fault })));
  const cases = LONG ? all : new Dice(`writes/${title}`).shuffle(all).slice(0, sampleOf(scenario));

  await sideBySide(cases, async ({ write, fault }) => {
    let [aim, struck] = [write, false];
    const strike = (trial: Trial) =>
      playWatched(trial, story, (made) => (made === aim ? ((struck = true), FAULTS[fault](trial)) : undefined));
    for (let tries = 0; tries < TRIES && !struck; tries++) {
      await runTrial(rig, scenario, strike, `${aim} ${fault}`);
      // Every recording may have met the same race and repeated a write, so the next try aims at the one before.
      aim = aim.replace(/\d+$/, (count) => `${Math.max(1, Number(count) - 1)}`);
    }
    expect(struck, `${write} was never made`).toBe(true);
  });
});
