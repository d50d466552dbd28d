// An Operation of a Job, then manifests, then a workflow. Its runs are not wiped with Temporal, so it is no scenario of its own kind.
import { expect } from 'vitest';
import { ANNOTATION } from '../../../api/labels.js';
import { gadgets } from '../../step-types/gadgets.js';
import { prepare, stepOf } from '../../step-types/support.js';
import type { Trial } from '../rig/trial.js';
import { operation } from './operation.js';
import type { Scenario } from './scenario.js';

const metadata = { annotations: { [ANNOTATION.operationId]: '0'.repeat(32) } };

function apply(trial: Trial, step: string, fails = false) {
  const applications = [
    { name: 'db', ...stepOf(trial.box, 'job', 'db') },
    { name: 'web', ...stepOf(trial.box, 'manifests', 'web', { step, needs: ['db'] }) },
    { name: 'cmdb', ...stepOf(trial.box, 'workflow', 'cmdb', { step, fails, needs: ['web'] }) },
  ];
  return trial.apply('app', { metadata, spec: { applications } });
}

const provisioned = async (trial: Trial) => {
  await prepare(trial.box);
  await apply(trial, 'up');
  await trial.ready('app');
};

const valueOf = ({ status }) => status.applications[2].outputs.value;
const UP = ['db up ok', 'web up ok', 'cmdb up ok'];

export const stepTypes: Scenario = {
  ...operation,
  isOwnWrite: (write) => /gadgets|-(web|cmdb)\b/.test(write) && !/^POST events|status #([6-9]|\d\d)$/.test(write),
  stories: {
    'from provision to teardown': {
      arrange: (trial) => prepare(trial.box),
      act: (trial) => apply(trial, 'up'),
      async outcome(trial) {
        expect(valueOf(await trial.ready('app'))).toBe('cmdb:up(web:up(db:up()))');
        await trial.delete('app');
        await trial.gone('app');
      },
      midpoint: ['cmdb', 'up'],
      expected: [...UP, 'cmdb down ok', 'web down ok', 'db down ok'],
    },
    rollback: {
      arrange: provisioned,
      act: (trial) => apply(trial, 'new', true),
      async outcome(trial) {
        expect(await trial.reason('app', 'ProvisionFailed')).toMatch(/are back$/);
        expect(valueOf(await trial.get('app'))).toBe('cmdb:up(web:up(db:up()))');
      },
      midpoint: ['web', 'new'],
      expected: [...UP, 'web new ok', 'cmdb new failed', 'cmdb up ok', 'web up ok'],
    },
  },
  leftovers: async (trial) => [...(await trial.box.names(gadgets)), ...(await operation.leftovers(trial))],
};
