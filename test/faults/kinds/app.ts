// The provisioner is test/app/packages/ledger. It generates a password, and runs one Job for each step.
import { expect } from 'vitest';
import { apps } from '../../../api/app.js';
import { roleBindings, secrets, serviceAccounts } from '../../../api/objects.js';
import { QUICK_RETRY } from '../../support/sandbox.js';
import type { Trial } from '../rig/trial.js';
import type { Scenario } from './scenario.js';

async function passwordIn({ box }: Trial, secret: string) {
  return (await box.kube.get(secrets, box.at(secret)))?.data.password;
}

/** However often the provisioner was cut off, the password in use is the one that is kept. */
async function expectOnePassword(trial: Trial) {
  const kept = await passwordIn(trial, 'app-generated');
  expect([kept, await passwordIn(trial, 'app')]).toEqual([expect.any(String), kept]);
}

export const app: Scenario = {
  kind: apps,
  hasDependencies: false,
  hasTeardownJob: true,
  fleet: 5,
  behindEarlierJob: 'Installing',

  spec: ({ ledger }, name, { step = 'up', fails }) => ({
    provisioner: {
      package: '@test/ledger',
      up: ledger.job(name, step, { fails }),
      down: ledger.job(name, 'down'),
      deprovision: { 'keep-vol': false },
    },
    retry: QUICK_RETRY,
  }),

  stories: {
    install: {
      act: (trial) => trial.apply('app'),
      outcome: (trial) => trial.ready('app').then(() => expectOnePassword(trial)),
      midpoint: ['app', 'up'],
      expected: ['app up ok'],
    },
    compensation: {
      act: (trial) => trial.apply('app', { fails: true }),
      async outcome(trial) {
        expect(await trial.reason('app', 'InstallFailed')).toContain('What it had installed was removed');
        expect(await trial.box.names(secrets)).toEqual([]);
      },
      midpoint: ['app', 'down'],
      expected: ['app up failed', 'app down ok'],
      costly: true,
    },
    rollback: {
      arrange: (trial) => trial.provision('app', { step: 'good' }),
      act: (trial) => trial.apply('app', { step: 'bad', fails: true }),
      async outcome(trial) {
        expect(await trial.reason('app', 'UpdateFailed')).toContain('It was rolled back');
        await expectOnePassword(trial);
      },
      midpoint: ['app', 'bad'],
      expected: ['app good ok', 'app bad failed', 'app good ok'],
      costly: true,
    },
    removal: {
      arrange: (trial) => trial.provision('app'),
      act: (trial) => trial.delete('app'),
      outcome: (trial) => trial.gone('app'),
      midpoint: ['app', 'down'],
      atMidpoint: expectOnePassword,
      expected: ['app up ok', 'app down ok'],
      costly: true,
    },
  },

  async leftovers({ box }) {
    const accounts = [...(await box.names(serviceAccounts)), ...(await box.names(roleBindings))];
    return [...(await box.leftovers()), ...accounts.filter((name) => name !== 'default')];
  },
};
