// An object of the suite is an Operation with one application of its own name. The stories give it a second.
import { expect } from 'vitest';
import { appDeployments } from '../../../api/app-deployment.js';
import { ANNOTATION } from '../../../api/labels.js';
import { operations } from '../../../api/operation.js';
import type { Trial } from '../rig/trial.js';
import { OPERATION_STORIES } from './safe-changes.js';
import type { Scenario, Wish } from './scenario.js';

const application = ({ ledger }: Trial, name: string, { step = 'up', fails, needs }: Wish = {}) => ({
  name,
  dependencies: needs,
  provision: ledger.job(name, step, { fails }),
  teardown: ledger.job(name, 'down'),
  retry: { attempts: 1, initialBackoff: '100ms' },
});

/** The same in every trial, so that writes to its AppDeployments have the same names. */
const metadata = { annotations: { [ANNOTATION.operationId]: '0'.repeat(32) } };

/** The Operation `app`, with these applications. */
function apply(trial: Trial, wishes: Record<string, Wish>, spec = {}) {
  const applications = Object.entries(wishes).map(([name, wish]) => application(trial, name, wish));
  return trial.apply('app', { metadata, spec: { applications, ...spec } });
}

const PAIR = { base: {}, app: { needs: ['base'] } };

export const operation: Scenario = {
  kind: operations,
  hasDependencies: false,
  hasTeardownJob: true,
  collected: true,
  fleet: 5,
  behindEarlierJob: 'WaitingForPredecessor',

  // How many status writes there are depends on how its AppDeployments' changes happen to bunch.
  isOwnWrite: (write) =>
    !/status #([5-9]|\d\d)$/.test(write) &&
    /^\w+ (operations|controllerrevisions\/app )|^(POST|PUT|DELETE) appdeployments\/[^/]+$/.test(write),

  spec: (trial, name, wish) => ({ applications: [application(trial, name, { ...wish, needs: undefined })] }),

  stories: {
    provision: {
      act: (trial) => apply(trial, PAIR),
      outcome: async (trial) => expect((await trial.ready('app')).status.ready).toBe('2/2'),
      midpoint: ['app', 'up'],
      expected: ['base up ok', 'app up ok'],
      costly: true,
    },
    compensation: {
      act: (trial) => apply(trial, { base: {}, app: { needs: ['base'], fails: true } }),
      outcome: async (trial) => expect(await trial.reason('app', 'ProvisionFailed')).toMatch(/was torn down$/),
      midpoint: ['app', 'down'],
      expected: ['base up ok', 'app up failed', 'app down ok', 'base down ok'],
    },
    rollback: {
      arrange: (trial) => apply(trial, { base: { step: 'good' } }).then(() => trial.ready('app')),
      act: (trial) => apply(trial, { base: { step: 'new' }, app: { needs: ['base'], fails: true } }),
      outcome: async (trial) => expect(await trial.reason('app', 'ProvisionFailed')).toMatch(/are back$/),
      midpoint: ['app', 'down'],
      expected: ['base good ok', 'base new ok', 'app up failed', 'app down ok', 'base good ok'],
      costly: true,
    },
    expiry: {
      arrange: (trial) => trial.provision('app', { metadata }),
      act: (trial) => apply(trial, { app: {} }, { ttl: '1s' }),
      outcome: (trial) => trial.gone('app'),
      midpoint: ['app', 'down'],
      expected: ['app up ok', 'app down ok'],
    },
    ...OPERATION_STORIES,
  },

  leftovers: async ({ box }) => [...(await box.names(appDeployments)), ...(await box.leftovers())],
};
