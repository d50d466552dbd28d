// An object of the suite is a Requirement, a Cache or a Blueprint whose environment has one application of its own name.
import { expect } from 'vitest';
import { appDeployments } from '../../../api/app-deployment.js';
import { blueprints } from '../../../api/blueprint.js';
import { caches } from '../../../api/cache.js';
import { operations } from '../../../api/operation.js';
import { requirements } from '../../../api/requirement.js';
import { gone, statusOf } from '../../self-service/support.js';
import type { Trial } from '../rig/trial.js';
import type { Scenario, Wish } from './scenario.js';

const template = ({ ledger }: Trial, name: string, { step = 'up', fails }: Wish = {}) => ({
  applications: [
    {
      name,
      provision: ledger.job(name, step, { fails }),
      teardown: ledger.job(name, 'down'),
      retry: { attempts: 1, initialBackoff: '100ms' },
    },
  ],
});

const shared = {
  hasDependencies: false,
  hasTeardownJob: true,
  fleet: 5,
  leftovers: async ({ box }: Trial) => [
    ...(await box.names(operations)),
    ...(await box.names(appDeployments)),
    ...(await box.leftovers()),
  ],
};

/** How many status writes there are depends on how the Operation's changes happen to bunch, and a member's name on a UID. */
const ownWrites = (plural: string) => (write: string) =>
  !/status #([4-9]|\d\d)$|cached-operation/.test(write) &&
  new RegExp(`^\\w+ ${plural}/|^(POST|PUT|DELETE) operations/[^/]+$`).test(write);

export const requirement: Scenario = {
  ...shared,
  kind: requirements,
  isOwnWrite: ownWrites('requirements'),
  spec: (trial, name, wish) => ({ template: template(trial, name, wish) }),
  stories: {
    order: {
      act: (trial) => trial.apply('app'),
      outcome: (trial) => trial.ready('app'),
      midpoint: ['app', 'up'],
      expected: ['app up ok'],
      costly: true,
    },
    expiry: {
      arrange: (trial) => trial.provision('app'),
      act: (trial) => trial.apply('app', { spec: { ttl: '1s' } }),
      outcome: (trial) => trial.gone('app'),
      midpoint: ['app', 'down'],
      expected: ['app up ok', 'app down ok'],
    },
  },
};

export const cache: Scenario = {
  ...shared,
  kind: caches,
  isOwnWrite: ownWrites('caches'),
  spec: (trial, name, wish) => ({ size: 1, operationTemplate: template(trial, name, wish) }),
  stories: {
    filling: {
      act: (trial) => trial.apply('app'),
      outcome: (trial) => trial.ready('app'),
      midpoint: ['app', 'up'],
      expected: ['app up ok'],
    },
  },
};

export const blueprint: Scenario = {
  ...shared,
  kind: blueprints,
  isOwnWrite: ownWrites('(blueprints|blueprintoffers|requirements)'),
  spec: (trial, name, wish) => ({ template: template(trial, name, wish), rollout: { strategy: 'Progressive' } }),
  stories: {
    'halted rollout': {
      async arrange(trial) {
        await trial.provision('app', { step: 'good' });
        await trial.box.kube.create(requirements, { metadata: trial.at('env'), spec: { blueprint: { name: 'app' } } });
        await statusOf(trial.box, requirements, 'env', 'Provisioned');
      },
      act: (trial) => trial.apply('app', { step: 'bad', fails: true }),
      async outcome(trial) {
        await trial.reason('app', 'RolloutHalted');
        expect((await statusOf(trial.box, requirements, 'env', 'Provisioned')).blueprintRevision).toBe(1);
      },
      async unlock({ box }) {
        await box.kube.delete(requirements, box.at('env'));
        await gone(box, requirements, 'env');
      },
      midpoint: ['app', 'bad'],
      expected: ['app good ok', 'app bad failed', 'app good ok'],
    },
  },
};
