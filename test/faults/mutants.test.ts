// Shows that each invariant can fail. Each mutation harms only objects of one name, so one broken copy serves them all.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { appDeployment } from './kinds/app-deployment.js';
import { provider } from './kinds/provider.js';
import type { Scenario } from './kinds/scenario.js';
import { violations, type Violations } from './rig/invariants.js';
import { buildMutant, type Mutation } from './rig/mutant.js';
import { type Rig, startRig } from './rig/rig.js';
import { runTrial } from './rig/run.js';
import { Trial } from './rig/trial.js';

interface Mutant {
  name: string;
  breaks: (keyof Violations)[];
  mutations: Mutation[];
  /** By default AppDeployment's. */
  scenario?: Scenario;
  /** By default the object is provisioned, and then deleted. */
  run?(trial: Trial, name: string): Promise<unknown>;
}

const prefix = (file: string, original: string, before: string): Mutation => [file, original, `${before} ${original}`];
/** Or the sweep would remove what the mutant leaves. */
const unswept = (name: string) =>
  prefix('plan/orphans.js', 'if (!owner)', `if (name.includes('${name}')) return false;`);
const NEXT_MOVE = 'plan/app-deployment/next-move.js';

const MUTANTS: Mutant[] = [
  {
    name: 'forgets-a-result',
    breaks: ['repeated'],
    mutations: [
      prefix(
        'controllers/app-deployment/results.js',
        'const problem = await tryToPublish(owner, result, status.revision);',
        "if (owner.ref.name === 'forgets-a-result' && status.finishedSteps === 1) return;",
      ),
    ],
  },
  {
    name: 'ignores-pods',
    breaks: ['overlapped'],
    mutations: [
      prefix(
        'controllers/jobs/follow.js',
        'observeJob(evidence);',
        "owner.ref.name === 'ignores-pods' && work.step === 'provision' ? { is: 'succeeded' } :",
      ),
      prefix(
        'controllers/jobs/preflight.js',
        'const [earlierJobs, earlierPods]',
        "if (owner.ref.name === 'ignores-pods') return;",
      ),
    ],
    async run(trial, name) {
      trial.ledger.hold(name, 'up');
      await trial.apply(name);
      await trial.ledger.reaches(name, 'up');
      await trial.box.deleted(name);
      await trial.ledger.reaches(name, 'up', 'killed');
    },
  },
  {
    name: 'starts-early',
    breaks: ['outOfOrder'],
    mutations: [
      prefix(
        NEXT_MOVE,
        'awaitDependencies(awaited(), upstream())',
        "app.metadata.name === 'starts-early' ? { to: 'provision' } :",
      ),
      prefix('controllers/app-deployment/neighbours.js', 'claimed.every(Boolean)', "ref.name === 'starts-early' ||"),
    ],
    run: (trial, name) => trial.provision(name, { needs: ['missing'] }),
  },
  {
    name: 'leaves-early',
    breaks: ['outOfOrder'],
    mutations: [prefix(NEXT_MOVE, 'holders.length > 0', "app.metadata.name !== 'leaves-early' &&")],
    async run(trial, name) {
      await trial.provision(name);
      await trial.provision('app', { needs: [name] });
      await trial.box.deleted(name);
    },
  },
  {
    name: 'skips-teardown',
    breaks: ['notTornDown'],
    mutations: [
      prefix(NEXT_MOVE, 'owesTeardown && hasTeardown(app.spec)', "app.metadata.name !== 'skips-teardown' &&"),
    ],
  },
  {
    name: 'keeps-children',
    breaks: ['leftOver'],
    mutations: [
      prefix('controllers/lifecycle.js', 'await removeChildren(owner);', "if (owner.ref.name !== 'keeps-children')"),
      unswept('keeps-children'),
    ],
  },
  {
    name: 'keeps-finalizer',
    breaks: ['leftOver', 'stillRunning'],
    mutations: [
      prefix(
        'controllers/lifecycle.js',
        'await owner.removeFinalizers();',
        "if (owner.ref.name === 'keeps-finalizer') return { state: 'waiting', on: 'nothing' };",
      ),
    ],
  },
  {
    name: 'never-ends',
    breaks: ['stillRunning'],
    mutations: [
      [
        'activities/index.js',
        '() => activity(context, ...args);',
        `async () => {
           const answer = await activity(context, ...args);
           const hangs = ref?.name === 'never-ends' && context.run.type === 'teardown' && answer.progress.state === 'ended';
           return hangs ? { ...answer, progress: { state: 'waiting', on: 'nothing' } } : answer;
         };`,
      ],
    ],
  },
  {
    name: 'skips-init',
    scenario: provider,
    breaks: ['outOfOrder'],
    mutations: [
      prefix(
        'plan/provider/next-move.js',
        'initInput !== digests.init',
        "!provider.metadata.name.endsWith('skips-init') &&",
      ),
    ],
    run: (trial, name) => trial.provision(name).then(() => trial.ledger.reaches(name, 'up', 'serving')),
  },
  {
    name: 'keeps-init-rights',
    scenario: provider,
    breaks: ['leftOver'],
    mutations: [
      prefix(
        'controllers/apply-set.js',
        'await removeIfUnchanged(owner.kube, resourceOf(entry), live);',
        'if (!/^openmcp.cloud:.*keeps-init-rights-init$/.test(entry.name))',
      ),
      unswept('keeps-init-rights'),
    ],
  },
];

let rig: Rig;

beforeAll(async () => {
  rig = await startRig();
  const mutations = MUTANTS.flatMap((mutant) => mutant.mutations);
  await rig.startWindlass(buildMutant(join(rig.stack.dir, 'mutant'), mutations));
});

afterAll(() => rig?.stop());

test.concurrent.for(MUTANTS)('a product that $name is caught by $breaks', async (mutant) => {
  const { name, breaks, run, scenario = appDeployment } = mutant;
  const trial = await Trial.create(rig, scenario);
  await (run ? run(trial, name) : trial.provision(name));
  await trial.deleteAll();
  // Only then does the clock start, so that a slow machine cannot pass for a broken promise.
  const isTornDown = (object) => !object || object.status.phase === 'Deleted';
  for (const made of trial.needs.keys()) await trial.sees(made, 'torn down', isTornDown);
  expect(Object.keys(await violations(trial, 8000))).toEqual(breaks);
});

test.concurrent('the same copy passes every check for a name that it does not harm', () =>
  runTrial(rig, appDeployment, (trial) => trial.provision('app')),
);
