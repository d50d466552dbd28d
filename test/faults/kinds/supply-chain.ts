// A chain of two steps: a Job that runs once for each input, and a ConfigMap that names the Job which last succeeded.
import { expect } from 'vitest';
import { isReady } from '../../../api/conditions.js';
import { isDriven } from '../../../api/kinds.js';
import { configMaps, jobs, pods, RBAC_GROUP, roleBindings } from '../../../api/objects.js';
import { TEMPLATE_KINDS } from '../../../api/stamping.js';
import { supplyChains, workloads } from '../../../api/supply-chain.js';
import { untilAllowed } from '../../support/rights.js';
import { until } from '../../support/until.js';
import type { Trial } from '../rig/trial.js';
import type { Scenario } from './scenario.js';

const NAME = '$(workload.metadata.name)$';
const ended = (type: string) => ({ matchConditions: [{ type, status: 'True' }] });

const BUILD = {
  lifecycle: 'immutable',
  retentionPolicy: { maxFailedRuns: 1, maxSuccessfulRuns: 1 },
  healthRule: { multiMatch: { healthy: ended('Complete'), unhealthy: ended('Failed') } },
  imagePath: '.metadata.name',
  template: { apiVersion: 'batch/v1', kind: 'Job', metadata: { generateName: `${NAME}-` }, spec: '$(params.job)$' },
};
const DEPLOY = {
  template: { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: NAME }, data: { built: '$(image)$' } },
};

export function stampingRights(box: Trial['box']) {
  const manifest = {
    metadata: box.at('stamping'),
    roleRef: { apiGroup: RBAC_GROUP, kind: 'ClusterRole', name: 'edit' },
    subjects: [{ kind: 'ServiceAccount', ...box.at('default') }],
  };
  return { resource: roleBindings, manifest };
}

function companions({ id, box }: Trial) {
  const metadata = { name: id };
  const resources = [
    { name: 'build', templateRef: { kind: 'ClusterImageTemplate', name: id } },
    {
      name: 'deploy',
      templateRef: { kind: 'ClusterTemplate', name: id },
      images: [{ name: 'built', resource: 'build' }],
    },
  ];
  return [
    stampingRights(box),
    { resource: TEMPLATE_KINDS.ClusterImageTemplate, manifest: { metadata, spec: BUILD } },
    { resource: TEMPLATE_KINDS.ClusterTemplate, manifest: { metadata, spec: DEPLOY } },
    { resource: supplyChains, manifest: { metadata, spec: { selector: { trial: id }, resources } } },
  ];
}

/** So that their own writes are no part of the story. */
export async function installCompanions(trial: Trial) {
  const { kube, namespace } = trial.box;
  for (const { resource, manifest } of trial.scenario.companions(trial, 'app', {})) {
    const { metadata } = await kube.apply(resource, manifest, 'faults');
    if (isDriven(resource)) await until(resource.kind, async () => isReady(await kube.get(resource, metadata)));
  }
  await untilAllowed(kube, trial.at('default'), { namespace, group: 'batch', resource: 'jobs', verb: 'create' });
}

/** One Job is left, and it is the one that was deployed. */
async function expectDeployed(trial: Trial) {
  const { status } = await trial.ready('app');
  const { data } = await trial.box.kube.get(configMaps, trial.at('app'));
  expect(await trial.box.names(jobs)).toEqual([data.built]);
  expect(status.resources.map(({ stampedRef }) => stampedRef.name)).toEqual([data.built, 'app']);
  expect(status.strays).toBeUndefined();
}

export const workload: Scenario = {
  kind: workloads,
  hasDependencies: false,
  hasTeardownJob: false,
  fleet: 10,
  companions,
  labels: ({ id }) => ({ trial: id }),
  spec({ ledger }, name, { step = 'up', fails }) {
    const job = ledger.job(name, step, { fails });
    Object.assign(job.template.spec, { restartPolicy: 'Never' });
    return { params: [{ name: 'job', value: job }] };
  },

  stories: {
    'first input': {
      arrange: installCompanions,
      act: (trial) => trial.apply('app'),
      outcome: expectDeployed,
      midpoint: ['app', 'up'],
      async atMidpoint(trial) {
        expect(await trial.box.kube.get(configMaps, trial.at('app'))).toBeUndefined();
      },
      expected: ['app up ok'],
    },
    'next input': {
      arrange: (trial) => trial.provision('app'),
      act: (trial) => trial.apply('app', { step: 'next' }),
      outcome: expectDeployed,
      midpoint: ['app', 'next'],
      expected: ['app up ok', 'app next ok'],
      costly: true,
    },
  },

  async leftovers({ box }) {
    const names = await Promise.all([jobs, pods, configMaps].map((resource) => box.names(resource)));
    return names.flat().filter((name) => name !== 'kube-root-ca.crt');
  },
};
