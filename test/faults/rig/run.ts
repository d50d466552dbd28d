// The one way to run a scenario, so that none can leave out the invariants.
import { expect } from 'vitest';
import type { Scenario, Story } from '../kinds/scenario.js';
import { violations } from './invariants.js';
import type { Rig } from './rig.js';
import { Trial } from './trial.js';

/** Runs `body` in a new trial, deletes what is left of its objects, and checks every invariant. */
export async function runTrial<R>(rig: Rig, scenario: Scenario, body: (trial: Trial) => Promise<R>, label = '') {
  const trial = await Trial.create(rig, scenario);
  try {
    const result = await body(trial);
    await trial.deleteAll();
    const broken = await violations(trial);
    expect(broken, JSON.stringify(broken)).toEqual({});
    expect(rig.casualties()).toEqual([]);
    return result;
  } catch (cause) {
    throw new Error(`${label || scenario.kind.kind}: ${cause.message}\n${trial.evidence()}`, { cause });
  }
}

/** Tells the story from its first act, and checks that exactly the expected steps ran. */
export async function play(trial: Trial, story: Story) {
  await story.act(trial);
  await story.outcome(trial);
  const results = trial.ledger.results();
  expect(story.inAnyOrder ? results.sort() : results).toEqual(story.expected);
  await story.unlock?.(trial);
}

/** Tells the story with its midpoint held. `fault` strikes there, and may let the held pod finish early. */
export async function playInterrupted(trial: Trial, story: Story, fault: (release: () => void) => Promise<unknown>) {
  await story.arrange?.(trial);
  const release = trial.ledger.hold(...story.midpoint);
  await story.act(trial);
  await trial.ledger.reaches(...story.midpoint);
  let held = true;
  await fault(() => ((held = false), release()));
  if (held) await story.atMidpoint?.(trial);
  release();
  await play(trial, { ...story, act: async () => {} });
}

/** Runs every case, `width` at a time, and reports all that failed. */
export async function sideBySide<T>(cases: T[], run: (one: T) => Promise<unknown>, width = 16) {
  expect(cases.length).toBeGreaterThan(0);
  const queue = cases.values();
  const failures: Error[] = [];
  const lane = async () => {
    for (const one of queue) await run(one).catch((error) => failures.push(error));
  };
  await Promise.all(Array.from({ length: width }, lane));
  if (failures.length === 0) return;
  const messages = failures.map(({ message }) => message).join('\n\n');
  throw new Error(`${failures.length} of ${cases.length} cases failed:\n${messages}`, { cause: failures[0] });
}

type Meet = () => Promise<unknown>;

/**
 * For faults that strike the whole cluster. Each case gets one function per fault, and a fault strikes once, when every
 * case has called its function. A case that has ended counts as having called them all.
 */
export async function together<T>(cases: T[], faults: Meet[], run: (one: T, ...meet: Meet[]) => Promise<unknown>) {
  let previous: Promise<unknown>;
  const meetings = faults.map((fault) => {
    const arrivals = new Map();
    const everyone = cases.map((one) => new Promise((resolve) => arrivals.set(one, resolve)));
    const struck = (previous = Promise.all([previous, ...everyone]).then(() => fault()));
    return (one: T) => (arrivals.get(one)(), struck);
  });
  const runOne = (one: T) => {
    const meet = meetings.map((arrive) => () => arrive(one));
    return run(one, ...meet).finally(() => Promise.all(meet.map((arrive) => arrive())));
  };
  await sideBySide(cases, runOne, cases.length);
}
