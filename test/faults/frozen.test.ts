// A worker is stopped with SIGSTOP just before a write, another does its work and more, and the first goes on again.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { controllerRevisions } from '../../api/objects.js';
import { ProviderBox } from '../support/provider-box.js';
import { until } from '../support/until.js';
import { appDeployment } from './kinds/app-deployment.js';
import { SCENARIOS } from './kinds/index.js';
import { provider } from './kinds/provider.js';
import type { Scenario } from './kinds/scenario.js';
import { type Rig, startRig } from './rig/rig.js';
import { runTrial, together } from './rig/run.js';
import { LONG } from './rig/seed.js';
import { startSleeper } from './rig/sleeper.js';
import type { Trial } from './rig/trial.js';
import { quiet } from './rig/writes.js';

interface Case {
  title: string;
  scenario: Scenario;
  /** Whether the object has been provisioned once before. */
  isUpdate?: boolean;
  /** The request before which the worker freezes. ID stands for the trial's. */
  before: string;
  /** What the other worker sees through. */
  meanwhile(trial: Trial): Promise<unknown>;
  check?(trial: Trial): Promise<unknown>;
}

const deleted = (scenario: Scenario, before: string): Case => ({
  title: `nothing is made again for a deleted ${scenario.kind.kind}`,
  scenario,
  before,
  async meanwhile(trial) {
    await trial.ready('app');
    await trial.delete('app');
    await trial.gone('app');
  },
});

const updateAgain = (trial: Trial) => trial.ready('app').then(() => trial.provision('app', { step: 'three' }));

const CASES: Case[] = [
  deleted(appDeployment, 'POST .*/ID/jobs '),
  deleted(provider, 'PATCH .*/deployments/.*ID'),
  deleted(SCENARIOS.System, 'PATCH .*/ID/deployments/'),
  deleted(SCENARIOS.Operation, 'POST .*/ID/appdeployments '),
  deleted(SCENARIOS.Workload, 'POST .*/ID/jobs '),
  // Its step is taken over only after several timeouts in a row, which more than doubles the freeze.
  ...(LONG ? [deleted(SCENARIOS.App, 'PATCH .*/ID/jobs/')] : []),
  {
    title: 'a provider is not moved back a version',
    scenario: provider,
    isUpdate: true,
    before: 'PATCH .*/deployments/.*ID',
    meanwhile: updateAgain,
    async check(trial) {
      const { args } = await new ProviderBox(trial.box, provider.kind.kind, trial.at('app').name).container();
      expect(args).toContain(trial.ledger.server('app', 'three'));
    },
  },
  {
    title: 'the revision of a later provision is not deleted',
    scenario: appDeployment,
    isUpdate: true,
    before: 'GET .*/ID/controllerrevisions ',
    meanwhile: updateAgain,
    async check(trial) {
      expect(await trial.box.names(controllerRevisions)).toContain((await trial.get('app')).status.lastGoodRevision);
    },
  },
];

let rig: Rig;

beforeAll(async () => {
  rig = await startRig();
});

afterAll(() => rig?.stop());

test('a worker that wakes up after another has done its work sends no write', async () => {
  await rig.start('watcher');
  const sleeper = await startSleeper(rig);
  let saidBefore = 0;
  const freeze = async () => {
    sleeper.freeze();
    await rig.start('worker');
  };
  const wake = async () => {
    // From here on, any write is the sleeper's.
    await rig.killNewestWorker();
    saidBefore = sleeper.worker.output.length;
    sleeper.wake();
  };
  const meet = async () => {};

  await together(CASES, [meet, freeze, wake], (one, arranged, frozen, woken) => {
    const body = async (trial: Trial) => {
      if (one.isUpdate) await trial.provision('app', { step: 'one' }).then(() => quiet(trial));
      await arranged();
      const hasStopped = sleeper.stopBefore(one.before.replace('ID', trial.id));
      await trial.apply('app', { step: 'two' });
      await until(`the worker to reach ${one.before}`, hasStopped);
      await frozen();
      await one.meanwhile(trial);
      await quiet(trial);

      const writes: string[] = [];
      const lift = trial.intercept(({ method, url }) => {
        if (saidBefore && method !== 'GET' && !url.pathname.endsWith('/events'))
          writes.push(`${method} ${url.pathname}`);
      });
      await woken();
      const givesUp = new RegExp(`${trial.id}.*(Will try again|Left the step)`);
      await until(
        'the worker to write or to give up',
        () => writes.length > 0 || givesUp.test(sleeper.worker.output.slice(saidBefore)),
      ).finally(lift);
      expect(writes).toEqual([]);
      await one.check?.(trial);
    };
    return runTrial(rig, one.scenario, body, one.title);
  });
});
