// The three provider kinds share their workflows and their driver, so one of them stands for all.
import { expect } from 'vitest';
import { clusterRoleBindings } from '../../../api/objects.js';
import { PROVIDER_KINDS } from '../../../api/provider.js';
import { ProviderBox } from '../../support/provider-box.js';
import { QUICK_RETRY } from '../../support/sandbox.js';
import type { Trial } from '../rig/trial.js';
import type { Scenario } from './scenario.js';

const kind = PROVIDER_KINDS.ServiceProvider;
const NEVER_READY = { exec: { command: ['false'] }, periodSeconds: 1 };

const boxOf = (trial: Trial, name: string) => new ProviderBox(trial.box, kind.kind, trial.at(name).name);

/** Windlass appends its flags, which the shell takes as its own arguments. */
const shell = (script: string) => ['sh', '-c', script, 'provider'];

async function serves(trial: Trial, step: string) {
  await trial.ready('app');
  await trial.ledger.reaches('app', step, 'serving');
}

/** The running provider has its rights, and init has lost its own. */
async function expectRights(trial: Trial) {
  const box = boxOf(trial, 'app');
  const bindings = await box.list(clusterRoleBindings);
  expect(bindings.map(({ subjects }) => subjects[0].name)).toEqual([box.names.runAccount]);
}

export const provider: Scenario = {
  kind,
  hasDependencies: false,
  hasTeardownJob: false,
  fleet: 10,
  behindEarlierJob: 'InitRunning',

  spec: ({ ledger }, name, { step = 'up', fails }) => ({
    image: 'busybox',
    initCommand: shell(ledger.step(name, step, { fails })),
    runCommand: shell(ledger.server(name, step)),
    minReadySeconds: 0,
    retry: QUICK_RETRY,
  }),

  stories: {
    install: {
      act: (trial) => trial.apply('app'),
      async outcome(trial) {
        await serves(trial, 'up');
        await expectRights(trial);
        expect(trial.ledger.served()).toEqual(['app up']);
      },
      midpoint: ['app', 'up'],
      expected: ['app up ok'],
    },
    rollback: {
      arrange: (trial) => trial.apply('app', { step: 'good' }).then(() => serves(trial, 'good')),
      act(trial) {
        const runCommand = shell(trial.ledger.server('app', 'bad', { first: 'rollout' }));
        return trial.apply('app', { step: 'bad', spec: { runCommand, readinessProbe: NEVER_READY } });
      },
      async outcome(trial) {
        // Only now does the deadline come near, so that no fault and no slow machine can make it strike earlier.
        await trial.ledger.reaches('app', 'rollout', 'ok');
        const box = boxOf(trial, 'app');
        await box.edit({ timeout: '1s' });
        expect(await trial.reason('app', 'RolloutFailed')).toContain('rolled back. Serving busybox (generation 1)');
        expect((await box.container()).args).toContain(trial.ledger.server('app', 'good'));
        await expectRights(trial);
        expect(trial.ledger.served()).toEqual(['app good', 'app bad']);
      },
      midpoint: ['app', 'rollout'],
      expected: ['app good ok', 'app bad ok', 'app rollout ok'],
      costly: true,
    },
    removal: {
      async arrange(trial) {
        await trial.apply('app', { spec: { runCommand: shell(trial.ledger.server('app', 'up', { last: 'down' })) } });
        await serves(trial, 'up');
      },
      act: (trial) => trial.delete('app'),
      outcome: (trial) => trial.gone('app'),
      midpoint: ['app', 'down'],
      atMidpoint: expectRights,
      expected: ['app up ok', 'app down ok'],
    },
  },

  async leftovers(trial) {
    const left = [];
    for (const name of trial.needs.keys()) left.push(...(await boxOf(trial, name).objects()));
    return left;
  },
};
