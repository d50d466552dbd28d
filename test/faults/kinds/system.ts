// A wish's step is a version, and is released. Its one component notes that step as it starts.
import { join } from 'node:path';
import { expect } from 'vitest';
import { FINALIZER } from '../../../api/labels.js';
import { deployments, pods, secrets } from '../../../api/objects.js';
import { systems } from '../../../api/system.js';
import { systemDeployments } from '../../../api/system-deployment.js';
import { SystemBox } from '../../system/support.js';
import type { Trial } from '../rig/trial.js';
import type { Scenario } from './scenario.js';

/** It is ready once its step has finished, unless it is to fail. */
function component({ ledger, box }: Trial, name: string, step: string, { fails = false, last = '' } = {}) {
  const own = [
    `cd ${box.dir}`,
    ...(last ? [`trap '(${ledger.step(name, last).replace(/^trap .*$/m, '')}); exit' TERM`] : []),
    `(${ledger.step(name, step)})`,
    'while :; do sleep 999 & wait; done',
  ];
  const command = fails ? ['false'] : ['grep', '-qx', `${name} ${step} ok`, join(box.dir, 'ledger')];
  return {
    image: 'busybox',
    command: ['sh', '-c', own.join('\n')],
    readinessProbe: { exec: { command }, periodSeconds: 1 },
  };
}

const boxOf = (trial: Trial) => new SystemBox(trial.box, 'app');

const running = async (trial: Trial) => {
  const { components } = (await trial.get('app')).status;
  expect(await trial.box.names(deployments)).toEqual(components.map(({ deployment }) => deployment));
  return components.map(({ version }) => version);
};

export const system: Scenario = {
  kind: systems,
  hasDependencies: false,
  hasTeardownJob: false,
  runsOverlap: true,
  fleet: 5,

  spec: (_trial, _name, { step = 'up' }) => ({ release: step }),

  companions(trial, name, { step = 'up', fails, last }) {
    const spec = {
      system: name,
      version: step,
      apps: { web: { components: { ui: component(trial, name, step, { fails, last }) } } },
    };
    return [{ resource: systemDeployments, manifest: { metadata: trial.at(`${name}-${step}`), spec } }];
  },

  stories: {
    release: {
      arrange: (trial) => trial.provision('app', { step: 'old' }),
      async act(trial) {
        await trial.apply('app', { step: 'new' });
        await boxOf(trial).editVersion('old', { deprecated: true });
      },
      async outcome(trial) {
        await boxOf(trial).version('old', 'Deprecated');
        const { status } = await trial.ready('app');
        expect(status.releases.map(({ version }) => version)).toEqual(['new', 'old']);
        expect(await running(trial)).toEqual(['new']);
      },
      midpoint: ['app', 'new'],
      async atMidpoint(trial) {
        expect((await trial.get('app')).status.release).toBe('old');
        expect(await trial.box.names(deployments)).toHaveLength(2);
      },
      expected: ['app old ok', 'app new ok'],
    },
    compensation: {
      arrange: (trial) => trial.provision('app', { step: 'good' }),
      act: (trial) => trial.apply('app', { step: 'bad', fails: true }),
      async outcome(trial) {
        // Only now does the deadline come near, so that no fault and no slow machine can make it strike earlier.
        await trial.ledger.reaches('app', 'bad', 'ok');
        await boxOf(trial).edit({ timeout: '1s' });
        expect(await trial.reason('app', 'ReleaseRefused')).toContain('Version good is released');
        expect(await running(trial)).toEqual(['good']);
      },
      midpoint: ['app', 'bad'],
      expected: ['app good ok', 'app bad ok'],
      costly: true,
    },
    removal: {
      arrange: (trial) => trial.provision('app', { last: 'down' }),
      act: (trial) => trial.delete('app'),
      outcome: (trial) => trial.gone('app'),
      midpoint: ['app', 'down'],
      // A pod that is stopping may still call the gateway.
      atMidpoint: async (trial) => expect(await trial.box.names(secrets)).toHaveLength(1),
      expected: ['app up ok', 'app down ok'],
      costly: true,
    },
  },

  async leftovers({ box }) {
    const held = (await box.list(systemDeployments)).filter(({ metadata }) =>
      metadata.finalizers?.includes(FINALIZER.teardown),
    );
    const made = await Promise.all([deployments, pods, secrets].map((resource) => box.names(resource)));
    return [...made.flat(), ...held.map(({ metadata }) => metadata.name)];
  },
};
