// A Deliverable whose gate is a Job, and a Runnable whose run is one. Each Job has a TTL of 0.
import { expect } from 'vitest';
import { deliverables, deliveries } from '../../../api/delivery.js';
import { configMaps, jobs } from '../../../api/objects.js';
import { runnables } from '../../../api/runnable.js';
import { TEMPLATE_KINDS } from '../../../api/stamping.js';
import { until } from '../../support/until.js';
import type { Trial } from '../rig/trial.js';
import type { Scenario, Story, Wish } from './scenario.js';
import { installCompanions, stampingRights, workload } from './supply-chain.js';

const job = (spec: string) => ({ apiVersion: 'batch/v1', kind: 'Job', metadata: { generateName: 'app-' }, spec });
const configMap = (name: string, revision: string) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name },
  data: { revision },
});

function jobSpec({ ledger }: Trial, name: string, { step = 'up', fails }: Wish) {
  const spec = ledger.job(name, step, { fails, ttlSecondsAfterFinished: 0 });
  Object.assign(spec.template.spec, { restartPolicy: 'Never' });
  return spec;
}

const TEMPLATES = {
  ClusterSourceTemplate: {
    template: configMap('source', '$(params.revision)$'),
    urlPath: 'kind',
    revisionPath: 'data.revision',
  },
  ClusterDeploymentTemplate: {
    lifecycle: 'immutable',
    template: job('$(params.job)$'),
    observedCompletion: { succeeded: { key: 'status.conditions[?(@.type=="Complete")].status', value: 'True' } },
  },
  ClusterTemplate: { template: configMap('live', '$(deployment.revision)$') },
};

function deliveryOf({ id: name, box }: Trial) {
  const resources = [
    { name: 'source', templateRef: { kind: 'ClusterSourceTemplate', name } },
    { name: 'gate', templateRef: { kind: 'ClusterDeploymentTemplate', name }, deployment: { resource: 'source' } },
    { name: 'live', templateRef: { kind: 'ClusterTemplate', name }, deployment: { resource: 'gate' } },
  ];
  return [
    stampingRights(box),
    ...Object.entries(TEMPLATES).map(([kind, spec]) => ({
      resource: TEMPLATE_KINDS[kind],
      manifest: { metadata: { name }, spec },
    })),
    { resource: deliveries, manifest: { metadata: { name }, spec: { selector: { trial: name }, resources } } },
  ];
}

function runTemplateOf({ id: name, box }: Trial) {
  const template = job('$(runnable.spec.inputs.job)$');
  Object.assign(template.metadata, { labels: { revision: '$(runnable.spec.inputs.revision)$' } });
  const spec = { template, outputs: { revision: 'metadata.labels.revision' } };
  return [stampingRights(box), { resource: TEMPLATE_KINDS.ClusterRunTemplate, manifest: { metadata: { name }, spec } }];
}

/** `passedOn` reads the revision that the object has let through. */
function storiesOf(passedOn: (trial: Trial) => Promise<string | undefined>): Record<string, Story> {
  const story = (step: string, before?: string): Omit<Story, 'expected'> => ({
    act: (trial) => trial.apply('app', { step }),
    async outcome(trial) {
      await trial.ready('app');
      await until('the TTL to clear the Job', async () => (await trial.box.names(jobs)).length === 0);
      expect(await passedOn(trial)).toBe(step);
    },
    midpoint: ['app', step],
    atMidpoint: async (trial) => expect(await passedOn(trial)).toBe(before),
  });
  return {
    'first input': { ...story('up'), arrange: installCompanions, expected: ['app up ok'] },
    'next input': {
      ...story('next', 'up'),
      arrange: (trial) => trial.provision('app'),
      expected: ['app up ok', 'app next ok'],
      costly: true,
    },
  };
}

export const deliverable: Scenario = {
  ...workload,
  kind: deliverables,
  companions: deliveryOf,
  spec: (trial, name, wish) => ({
    params: [
      { name: 'job', value: jobSpec(trial, name, wish) },
      { name: 'revision', value: wish.step ?? 'up' },
    ],
  }),
  stories: storiesOf(async (trial) => (await trial.box.kube.get(configMaps, trial.at('live')))?.data.revision),
};

export const runnable: Scenario = {
  ...workload,
  kind: runnables,
  companions: runTemplateOf,
  spec: (trial, name, wish) => ({
    runTemplateRef: { name: trial.id },
    inputs: { job: jobSpec(trial, name, wish), revision: wish.step ?? 'up' },
  }),
  stories: storiesOf(async (trial) => (await trial.get('app')).status.outputs?.revision),
};
