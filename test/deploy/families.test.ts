// Each family alone, under just the rights that the chart gives it in one namespace. The processes run on this machine.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { isReady } from '../../api/conditions.js';
import { FAMILY_NAMES } from '../../api/families.js';
import { kindsOf } from '../../api/kinds.js';
import { deployments } from '../../api/objects.js';
import { findPrograms } from '../../local-cluster/programs/index.js';
import { Command, ROOT } from '../support/command.js';
import { grantAll } from '../support/rights.js';
import { type Stack, startStack } from '../support/stack.js';
import { until } from '../support/until.js';
import { withNeeded } from './needed-families.js';

const { helm } = await findPrograms(['helm']);
let stack: Stack;
beforeAll(async () => void (stack = await startStack()));
afterAll(() => stack?.stop());

const example = (file: string) => parse(readFileSync(`${ROOT}examples/${file}`, 'utf8'));
const provider = example('provider.yaml');
const object = (apiVersion: string, kind: string, spec: object) => ({
  apiVersion,
  kind,
  metadata: { name: 'one', labels: { chain: 'one' } },
  spec,
});
const component = {
  image: 'node:22-alpine',
  command: ['node', '-e', "require('http').createServer().listen(process.env.PORT, process.env.POD_IP)"],
};

const network = example('quickstart/1-network.yaml');

const OBJECTS = {
  appDeployments: [network],
  environments: [
    object('windlass.dev/v1alpha1', 'Blueprint', {
      template: {
        applications: [{ name: 'network', provision: network.spec.provision, secretOutputs: ['domain'] }],
      },
      outputs: { domain: 'network.domain' },
      pool: { size: 1 },
    }),
    object('controller.azure.github.com/v1alpha1', 'Requirement', {
      blueprint: { name: 'one' },
      readers: [{ kind: 'User', name: 'ann' }],
    }),
  ],
  providers: [{ ...provider, spec: { ...provider.spec, minReadySeconds: 0 } }],
  systems: [
    object('windlass.dev/v1alpha1', 'System', { release: 'a' }),
    object('windlass.dev/v1alpha1', 'SystemDeployment', {
      system: 'one',
      version: 'a',
      apps: { web: { components: { web: component } } },
    }),
  ],
  supplyChains: [
    object('carto.run/v1alpha1', 'ClusterTemplate', { template: object('v1', 'ConfigMap') }),
    object('carto.run/v1alpha1', 'ClusterSupplyChain', {
      selector: { chain: 'one' },
      resources: [{ name: 'one', templateRef: { kind: 'ClusterTemplate', name: 'one' } }],
    }),
    object('carto.run/v1alpha1', 'Workload', {}),
    object('carto.run/v1alpha1', 'ClusterDelivery', { selector: { chain: 'one' }, resources: [] }),
    object('carto.run/v1alpha1', 'Deliverable', {}),
    object('carto.run/v1alpha1', 'ClusterRunTemplate', {
      template: object('batch/v1', 'Job', {
        template: {
          spec: { restartPolicy: 'Never', containers: [{ name: 'main', image: 'busybox', command: ['true'] }] },
        },
      }),
    }),
    object('carto.run/v1alpha1', 'Runnable', { runTemplateRef: { name: 'one' } }),
  ],
  apps: [
    object('system.codezero.io/v1', 'App', {
      provisioner: { package: '@provisioner/appengine', ...component, ports: 8080 },
    }),
  ],
};

async function succeeds(result) {
  const { code, output } = await result;
  expect(code, output).toBe(0);
}

/** With the settings of its pod, apart from the addresses that would be the pod's own. */
async function serve(part: 'watcher' | 'worker') {
  const name = `windlass-${part}`;
  const { spec } = await stack.kube.get(deployments, { namespace: 'windlass', name });
  const { WINDLASS_HEALTH_ADDRESS, WINDLASS_GATEWAY_INTERNAL_URL, ...env } = Object.fromEntries(
    spec.template.spec.containers[0].env.map(({ name, value }) => [name, value]),
  );
  return stack.serve(part, { ...env, KUBECONFIG: await stack.cluster.serviceAccountKubeconfig('windlass', name) });
}

test.for(FAMILY_NAMES)('%s alone, in a release that takes over from `windlass install`', async (family) => {
  const namespace = family.toLowerCase();
  await succeeds(stack.kubectl(['create', 'namespace', namespace]));
  const values = {
    temporal: { address: stack.cluster.temporal.address },
    families: Object.fromEntries(FAMILY_NAMES.map((name) => [name, withNeeded(family).includes(name)])),
    namespaces: [namespace],
    providers: { namespace },
    ...Object.fromEntries(['watcher', 'worker', 'gateway'].map((part) => [part, { replicas: 0 }])),
  };
  const line = 'upgrade --install windlass deploy/chart -n windlass --take-ownership --force-conflicts --values -';
  const env = { KUBECONFIG: stack.cluster.kubeconfig, KUBECACHEDIR: `${stack.dir}/kubectl` };
  await succeeds(new Command(helm, line.split(' '), { env, input: JSON.stringify(values) }).result());
  // Given after the chart's rights, so it is in effect no sooner than their RoleBindings.
  await grantAll(stack.kube, namespace);

  const parts = await Promise.all([serve('watcher'), serve('worker')]);
  const said = () => parts.map(({ output }) => output).join('');
  const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: OBJECTS[family] });
  let found = [];
  const look = async () =>
    (found = (
      await Promise.all(
        kindsOf(family)
          .filter(({ status }) => status)
          .map((kind) => stack.kube.list(kind)),
      )
    ).flat());
  const story = () => `${family}: ${JSON.stringify(found.map(({ status }) => status))}\n${said()}`;
  try {
    await succeeds(stack.kubectl(['-n', namespace, 'apply', '-f', '-'], list));
    await until(story, async () => (await look()).every(isReady));
    await succeeds(stack.kubectl(['-n', namespace, 'delete', '--wait=false', '-f', '-'], list));
    await until(story, async () => (await look()).length === 0);
  } finally {
    await Promise.all(parts.map((part) => part.stop()));
  }
  expect(said()).not.toMatch(/forbidden/i);
});
