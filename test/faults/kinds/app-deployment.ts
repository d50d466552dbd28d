import { expect } from 'vitest';
import { appDeployments } from '../../../api/app-deployment.js';
import { secrets } from '../../../api/objects.js';
import { emit, QUICK_RETRY } from '../../support/sandbox.js';
import type { Trial } from '../rig/trial.js';
import { APP_DEPLOYMENT_STORIES } from './safe-changes.js';
import type { Scenario } from './scenario.js';

const needs = ['base'];

async function expectOutputs(trial: Trial, step: string) {
  const { outputs, secretOutputs } = (await trial.get('app')).status;
  expect(outputs).toEqual({ step });
  const secret = await trial.box.kube.get(secrets, trial.at(secretOutputs.secretName));
  expect(secret.data).toEqual({ token: btoa(`token-of-${step}`) });
}

export const appDeployment: Scenario = {
  kind: appDeployments,
  hasDependencies: true,
  hasTeardownJob: true,
  fleet: 50,
  behindEarlierJob: 'WaitingForPods',

  // Only `app` has outputs, plain and secret. A Job with secret ones is not kept, so the stories cover both ways.
  spec(trial, name, { step = 'up', fails, needs: dependencies }) {
    const script = name === 'app' ? emit({ step, token: `token-of-${step}` }) : undefined;
    return {
      provision: trial.ledger.job(name, step, { fails, script }),
      teardown: trial.ledger.job(name, 'down'),
      secretOutputs: script && ['token'],
      dependencies,
      retry: QUICK_RETRY,
    };
  },

  stories: {
    provision: {
      arrange: (trial) => trial.provision('base'),
      act: (trial) => trial.apply('app', { needs }),
      async outcome(trial) {
        await trial.ready('app');
        await expectOutputs(trial, 'up');
      },
      midpoint: ['app', 'up'],
      expected: ['base up ok', 'app up ok'],
    },
    compensation: {
      act: (trial) => trial.apply('app', { fails: true }),
      async outcome(trial) {
        expect(await trial.reason('app', 'ProvisionFailed')).toContain('It was undone by the teardown Job');
      },
      midpoint: ['app', 'down'],
      expected: ['app up failed', 'app up failed', 'app down ok'],
    },
    rollback: {
      arrange: (trial) => trial.provision('app', { step: 'good' }),
      act: (trial) => trial.apply('app', { step: 'bad', fails: true, spec: { retry: { attempts: 1 } } }),
      async outcome(trial) {
        expect(await trial.reason('app', 'ProvisionFailed')).toContain('running the last good provision again');
        await expectOutputs(trial, 'good');
      },
      midpoint: ['app', 'bad'],
      expected: ['app good ok', 'app bad failed', 'app good ok'],
      costly: true,
    },
    teardown: {
      async arrange(trial) {
        await trial.provision('base');
        await trial.provision('app', { needs });
      },
      async act(trial) {
        await trial.delete('base');
        await trial.delete('app');
      },
      outcome: (trial) => Promise.all([trial.gone('app'), trial.gone('base')]),
      midpoint: ['app', 'down'],
      expected: ['base up ok', 'app up ok', 'app down ok', 'base down ok'],
    },
    ...APP_DEPLOYMENT_STORIES,
  },

  leftovers: (trial) => trial.box.leftovers(),
};
