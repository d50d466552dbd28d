// The stories of approval, drift, slots, deletion policies and renames. The ledger shows what a crash must not change.
import { expect } from 'vitest';
import { ANNOTATION } from '../../../api/labels.js';
import { configMaps } from '../../../api/objects.js';
import { approve, awaited } from '../../safe-changes/support.js';
import { emit } from '../../support/sandbox.js';
import type { Trial } from '../rig/trial.js';
import type { Story } from './scenario.js';

const concurrency = { group: 'one', limit: 1 };
const settled = (trial: Trial, name: string, changes: number) =>
  trial.box.status(
    name,
    `Ready after ${changes} changes`,
    ({ phase, history }) => phase === 'Ready' && history.length === changes,
  );

export const APP_DEPLOYMENT_STORIES: Record<string, Story> = {
  plan: {
    arrange: (trial) => trial.provision('db'),
    act: (trial) =>
      trial.apply('db', { step: 'new', spec: { approval: 'Updates', plan: trial.ledger.job('db', 'plan') } }),
    outcome: (trial) => awaited(trial.box, 'db'),
    midpoint: ['db', 'plan'],
    expected: ['db up ok', 'db plan ok'],
    costly: true,
  },
  approval: {
    arrange: (trial) =>
      trial.apply('db', { spec: { approval: 'Always', concurrency } }).then(() => awaited(trial.box, 'db')),
    act: async (trial) => approve(trial.box, 'db', (await trial.get('db')).status.plan),
    async outcome(trial) {
      expect((await settled(trial, 'db', 1)).history[0].approvedBy).toHaveLength(1);
    },
    midpoint: ['db', 'up'],
    expected: ['db up ok'],
  },
  slots: {
    arrange: (trial) => Promise.all(['a', 'b'].map((name) => trial.provision(name, { spec: { concurrency } }))),
    async act(trial) {
      for (const name of ['a', 'b']) {
        const script = 'mkdir slot || echo "limit broken ok" >> ledger; sleep 0.5; rmdir slot';
        await trial.apply(name, { spec: { concurrency, provision: trial.ledger.job(name, 'new', { script }) } });
      }
    },
    outcome: (trial) => Promise.all(['a', 'b'].map((name) => settled(trial, name, 2))),
    midpoint: ['b', 'new'],
    expected: ['a new ok', 'a up ok', 'b new ok', 'b up ok'],
    inAnyOrder: true,
  },
  rerun: {
    async arrange(trial) {
      await trial.box.kube.create(configMaps, { metadata: trial.at('files'), data: { step: 'one' } });
      const provision = trial.ledger.job('db', '$STEP');
      provision.template.spec.containers[0].env = [
        { name: 'STEP', valueFrom: { configMapKeyRef: { name: 'files', key: 'step' } } },
      ];
      await trial.provision('db', { spec: { provision, rerunOn: [{ configMap: 'files' }] } });
    },
    act: (trial) => trial.box.kube.merge(configMaps, trial.at('files'), { data: { step: 'two' } }),
    outcome: (trial) => settled(trial, 'db', 2),
    midpoint: ['db', 'two'],
    expected: ['db one ok', 'db two ok'],
    costly: true,
  },
  // Checks go on for as long as it exists, so they are not in the ledger.
  repair: {
    arrange: (trial) => trial.provision('db', { spec: { provision: repairing(trial) } }),
    act(trial) {
      const script = `if [ -e repaired ]; then ${emit({ changes: false })}; fi`;
      const plan = { backoffLimit: 0, template: trial.ledger.job('db', 'plan').template };
      plan.template.spec.containers[0].command[2] = `cd ${trial.box.dir}; ${script}`;
      trial.box.open('drifted');
      return trial.apply('db', {
        spec: { provision: repairing(trial), plan, drift: { every: '5s', action: 'Repair' } },
      });
    },
    outcome: (trial) => settled(trial, 'db', 3),
    midpoint: ['db', 'repair'],
    expected: ['db up ok', 'db repair ok'],
    costly: true,
  },
};

function repairing({ ledger, box }: Trial) {
  const job = ledger.job('db', '$STEP', { script: '[ $STEP = up ] || touch repaired' });
  const { command } = job.template.spec.containers[0];
  command[2] = `STEP=up; [ ! -e ${box.dir}/drifted ] || STEP=repair\n${command[2]}`;
  return job;
}

const application = ({ ledger }: Trial, name: string, fields = {}, fails = false) => ({
  name,
  provision: ledger.job(name, 'up', { fails }),
  teardown: ledger.job(name, 'down'),
  retry: { attempts: 1, initialBackoff: '100ms' },
  ...fields,
});

function apply(trial: Trial, ...applications: object[]) {
  const metadata = { annotations: { [ANNOTATION.operationId]: '0'.repeat(32) } };
  return trial.apply('app', { metadata, spec: { applications } });
}

export const OPERATION_STORIES: Record<string, Story> = {
  rename: {
    arrange: (trial) => apply(trial, application(trial, 'db')).then(() => trial.ready('app')),
    act: (trial) =>
      apply(
        trial,
        { ...application(trial, 'db'), name: 'sql', previousNames: ['db'] },
        application(trial, 'app', { dependencies: ['sql'] }),
      ),
    outcome: async (trial) => expect((await trial.ready('app')).status.ready).toBe('2/2'),
    midpoint: ['app', 'up'],
    expected: ['db up ok', 'app up ok'],
  },
  'unannounced rename': {
    arrange: (trial) => apply(trial, application(trial, 'app')).then(() => trial.ready('app')),
    act: (trial) =>
      apply(trial, { ...application(trial, 'app'), name: 'sql', provision: trial.ledger.job('app', 'again') }),
    outcome: (trial) => trial.ready('app'),
    midpoint: ['app', 'again'],
    expected: ['app up ok', 'app again ok'],
    costly: true,
  },
  protection: {
    act: (trial) =>
      apply(
        trial,
        application(trial, 'db', { deletionPolicy: 'Protect' }),
        application(trial, 'app', { dependencies: ['db'] }, true),
      ),
    async outcome(trial) {
      expect(await trial.reason('app', 'ProvisionFailed')).toMatch(/These remain.*db$/);
      await expect(trial.delete('app')).rejects.toThrow('Protect');
    },
    async unlock(trial) {
      await apply(trial, application(trial, 'db'));
      await trial.ready('app');
    },
    midpoint: ['app', 'down'],
    expected: ['db up ok', 'app up failed', 'app down ok'],
    costly: true,
  },
};
