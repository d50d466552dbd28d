import { afterAll, beforeAll, expect, test } from 'vitest';
import { sideBySide } from '../faults/rig/run.js';
import type { Case } from './cases/actions.js';
import { Dice } from './cases/dice.js';
import { drawCase } from './cases/draw.js';
import { shrink } from './cases/shrink.js';
import { Cluster } from './cluster/cluster.js';
import { Pipeline } from './deliveries.js';
import { GATES } from './oracle/deliveries.js';
import { type Outcome, play } from './play.js';
import { describeFailure } from './report.js';
import { Player } from './safe-changes/play.js';
import { World } from './safe-changes/world.js';
import { Shop } from './environments.js';
import {
  CASES,
  DELIVERY_CASES,
  ENVIRONMENT_CASES,
  ONLY,
  PROGRAM,
  REPLAY,
  SAFE_CASES,
  SEED,
  SHRINK_SECONDS,
  SIDE_BY_SIDE,
} from './settings.js';

let cluster: Cluster;
beforeAll(async () => void (cluster = await Cluster.start(PROGRAM)));
afterAll(() => cluster?.stop());

/** Each case, under the variables that would run it alone. */
function chosenCases(): [string, Case][] {
  if (REPLAY) return [['MODEL_REPLAY', JSON.parse(REPLAY)]];
  const numbers = ONLY === undefined ? [...Array(CASES).keys()] : [ONLY];
  return numbers.map((number) => [`MODEL_SEED=${SEED} MODEL_ONLY=${number}`, drawCase(SEED, number)]);
}

const podsIn = ({ log }: Outcome) => log.filter(({ is }) => is === 'start').length;

async function playAll(queue: [string, Case][]): Promise<Map<string, Outcome>> {
  const outcomes = new Map<string, Outcome>();
  const work = async () => {
    while (queue.length > 0) {
      const [name, next] = queue.shift();
      const outcome = await play(cluster, next);
      outcomes.set(name, outcome);
      if (outcome.violation) console.log(`${name} fails:\n${describeFailure(outcome)}`);
      else console.log(`${name} passes, with ${podsIn(outcome)} pods`);
    }
  };
  await Promise.all(Array.from({ length: SIDE_BY_SIDE }, work));
  return outcomes;
}

/** For each rule that was broken, shrinks the case that broke it soonest. */
async function printShortest(failures: [string, Outcome][]) {
  const longestFirst = failures.toSorted(([, a], [, b]) => b.log.length - a.log.length);
  const byRule = new Map(longestFirst.map((failure) => [failure[1].violation.rule, failure]));
  const signal = AbortSignal.timeout(SHRINK_SECONDS * 1000);
  const width = Math.ceil(SIDE_BY_SIDE / byRule.size);
  await Promise.all(
    [...byRule].map(async ([rule, [name, outcome]]) => {
      const attempt = async (candidate: Case, stop: AbortSignal) => {
        const result = await play(cluster, candidate, { signal: stop, closing: outcome.reachedClosing === true });
        return result.violation?.rule === rule ? result : undefined;
      };
      const shortest = await shrink(outcome, { attempt, sideBySide: width, signal });
      console.log(`The shortest sequence found, from ${name}:\n${describeFailure(shortest)}`);
    }),
  );
}

test('Windlass does what the manual says, whatever users and pods do', async () => {
  const began = Date.now();
  const outcomes = await playAll(chosenCases());
  const seconds = Math.round((Date.now() - began) / 1000);
  const failures = [...outcomes].filter(([, { violation }]) => violation);
  const pods = [...outcomes.values()].reduce((sum, outcome) => sum + podsIn(outcome), 0);
  console.log(`MODEL_SEED=${SEED}: ${outcomes.size} cases, ${pods} pods, ${seconds} s, ${failures.length} failures`);
  if (SHRINK_SECONDS > 0) await printShortest(failures);
  expect(failures.map(([name, { violation }]) => `${name}: ${violation.rule}: ${violation.message}`)).toEqual([]);
});

test.skipIf(REPLAY)('safe changes keep their promises, whoever wins a race', async () => {
  const { kube } = cluster.stack;
  const review = { method: 'POST', path: '/apis/authentication.k8s.io/v1/selfsubjectreviews', body: {} };
  const { username } = (await kube.transport.json(review)).status.userInfo;
  let pods = 0;
  const playOne = async (number: number) => {
    const seed = `${SEED}/safe/${number}`;
    const world = await cluster.newNamespace((_, name) => new World(kube, name, number % 2 === 1, new Dice(seed)));
    await new Player(world, username, seed).play().catch((error) => {
      const evidence = [
        JSON.stringify(world.settings),
        ...world.log,
        ...world.messages(),
        ...cluster.warningsAbout(world),
      ];
      throw new Error(
        `MODEL_SEED=${SEED} MODEL_ONLY=${number}: ${error.rule}: ${error.message}\n${evidence.join('\n')}`,
      );
    });
    pods += world.log.filter((line) => line.includes('"start"')).length;
  };
  const numbers = ONLY === undefined ? [...Array(SAFE_CASES).keys()] : [ONLY];
  await sideBySide(numbers, playOne, SIDE_BY_SIDE);
  console.log(`MODEL_SEED=${SEED}: ${numbers.length} cases of safe changes, ${pods} pods`);
});

test.skipIf(REPLAY)('no environment is shared or leaked, and no limit is passed', async () => {
  const playOne = async (number: number) => {
    const shop = await cluster.newNamespace((kube, name) => new Shop(kube, name, `${SEED}/environments/${number}`));
    const leaked = await shop.play().catch((error) => [error.message, ...cluster.warningsAbout(shop)]);
    expect(leaked, `MODEL_SEED=${SEED} MODEL_ONLY=${number}\n${shop.log.join('\n')}`).toEqual([]);
  };
  await sideBySide(ONLY === undefined ? [...Array(ENVIRONMENT_CASES).keys()] : [ONLY], playOne, SIDE_BY_SIDE);
});

test.skipIf(REPLAY)('an input runs once, and a revision goes live only on its own results', async () => {
  const playOne = async (number: number) => {
    const [gate, seed] = [GATES[number % GATES.length], `${SEED}/deliveries/${number}`];
    const pipeline = await cluster.newNamespace((kube, name) => new Pipeline(kube, name, gate, seed));
    const faults = await pipeline.play().catch((error) => [error.message, ...cluster.warningsAbout(pipeline)]);
    expect(faults, `MODEL_SEED=${SEED} MODEL_ONLY=${number}, ${gate}\n${pipeline.log.join('\n')}`).toBeUndefined();
  };
  await sideBySide(ONLY === undefined ? [...Array(DELIVERY_CASES).keys()] : [ONLY], playOne, SIDE_BY_SIDE);
});
