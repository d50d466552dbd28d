// An activity that fails keeps nothing, and its workflow starts again from status, just as it does after a crash.
import { expect } from 'vitest';
import { ALL_KINDS } from '../../api/kinds.js';
import { STORIES } from './kinds/index.js';
import { stepTypes } from './kinds/step-types.js';
import type { Fault } from './rig/proxy.js';
import { faultTest as test } from './rig/fault-test.js';
import { runTrial, sideBySide } from './rig/run.js';
import { drawnByName, LONG } from './rig/seed.js';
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
  const reserve = drawnByName(`writes/${title}`, all, ({ write, fault }) => `${write} ${fault}`);
  const cases = reserve.splice(0, LONG ? all.length : sampleOf(scenario));

  /** Says whether the run made the write. */
  async function crashAt({ write, fault }) {
    let made = false;
    const strike = (trial: Trial) =>
      playWatched(trial, story, (one) => (one === write ? ((made = true), FAULTS[fault](trial)) : undefined));
    await runTrial(rig, scenario, strike, `${write} ${fault}`);
    if (!made) console.log(`${title} did not make ${write} this time`);
    return made;
  }

  // A race can spare a run a write that every recording made: the garbage collector may delete a pod first, for example.
  // Such a run has not crashed, so it does not count, and the next case in the draw takes its place.
  let crashes = 0;
  await sideBySide(cases, async (first) => {
    let next = first;
    while (next && !(await crashAt(next))) next = reserve.shift();
    if (next) crashes++;
  });
  // A long run has no case in reserve.
  expect(crashes, 'runs that crashed').toBeGreaterThanOrEqual(LONG ? cases.length * 0.75 : cases.length);
});
