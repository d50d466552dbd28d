// An example of every kind, each run to its outcome.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { isReady, isStalled } from '../../api/conditions.js';
import { KINDS } from '../../api/kinds.js';
import { resource } from '../../api/objects.js';
import { PROVIDER_KINDS } from '../../api/provider.js';
import { systemDeployments } from '../../api/system-deployment.js';
import { gadgets, installGadgets } from '../step-types/gadgets.js';
import { ROOT } from '../support/command.js';
import { grant } from '../support/rights.js';
import { until } from '../support/until.js';
import { apply, cli, HOME, kube, kubectl, PROVIDERS, reaches, WORK } from './cluster.js';

export const GATEWAY = `http://windlass-gateway.${HOME}.svc.cluster.local`;

/** From a pod, through the cluster's DNS and a Service. */
export function ask(url: string, host?: string) {
  const header = host ? ['--header', `Host: ${host}`] : [];
  return kubectl(['exec', 'helpers', '-c', 'ledger', '--', 'wget', '-q', '-O', '-', ...header, url]);
}

export async function release(version: string) {
  await kubectl(`apply -f examples/order-system/${version}.yaml`);
  await reaches(systemDeployments, `order-${version}`, isReady);
  await kube.merge(KINDS.System, { namespace: WORK, name: 'order' }, { spec: { release: version } });
  await reaches(KINDS.System, 'order', ({ status }) => status.release === version && status.routes.confirmed);
}

async function playController(kind, status: object) {
  await reaches(kind, 'micropet-dogs', Boolean);
  await kube.merge(kind, { namespace: WORK, name: 'micropet-dogs' }, { status }, 'status');
}

export const EXAMPLES = {
  async 'AppDeployments pass their outputs on, and a failure is undone'() {
    await kubectl('apply -f examples/quickstart -f examples/failure.yaml');
    const web = await reaches(KINDS.AppDeployment, 'web', isReady);
    expect(web.status.outputs).toEqual({ url: 'https://www.shop.internal' });
    await reaches(KINDS.AppDeployment, 'queue', (queue) => isStalled(queue) && !queue.status.owesTeardown);
    expect(await kubectl('logs -l windlass.dev/owner=web')).toContain('a password of 24 characters');
    expect(await kubectl('logs -l windlass.dev/owner=queue')).toContain('Deleting queue-7');
  },

  async 'an Operation provisions a whole environment'() {
    await kubectl(
      'apply -f examples/preview-environment/account.yaml -f examples/preview-environment/environment.yaml',
    );
    expect((await reaches(KINDS.Operation, 'preview', isReady)).status.ready).toBe('5/5');
  },

  async 'manifests serve a secret output, and wait for a custom resource that is Ready late'() {
    await installGadgets(kube);
    await grant(kube, WORK, { namespace: WORK, name: 'site' }, [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }]);
    const container = (script: string, more = {}) => ({
      name: 'main',
      image: 'busybox:1.37',
      command: ['sh', '-c', script],
      ...more,
    });
    const provision = {
      template: { spec: { containers: [container(`echo '{"password": "s3cret-of-db"}' > /dev/termination-log`)] } },
    };
    const server = container(
      'mkdir /tmp/www; echo "$PASSWORD" > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www',
      {
        env: [{ name: 'PASSWORD', valueFrom: { secretKeyRef: { name: '$(deps.db.secretName)$', key: 'password' } } }],
        readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 },
      },
    );
    const [metadata, labels] = [{ name: 'site' }, { app: 'site' }];
    const template = { metadata: { labels }, spec: { terminationGracePeriodSeconds: 1, containers: [server] } };
    const objects = [
      { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: { selector: { matchLabels: labels }, template } },
      { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: labels, ports: [{ port: 8080 }] } },
      { apiVersion: gadgets.apiVersion, kind: gadgets.kind, metadata, spec: {} },
    ];
    const manifests = {
      serviceAccountName: 'site',
      objects,
      outputs: { ip: { object: 'Service/site', path: '.spec.clusterIP' } },
    };
    const applications = [
      { name: 'db', provision, secretOutputs: ['password'] },
      { name: 'site', dependencies: ['db'], manifests },
    ];
    const at = { namespace: WORK, name: 'site' };
    await kube.create(KINDS.Operation, { metadata: at, spec: { applications } });
    await reaches(KINDS.Operation, 'site', ({ status }) => /Gadget site has no status/.test(JSON.stringify(status)));
    await kube.merge(gadgets, at, { status: { conditions: [{ type: 'Ready', status: 'True' }] } }, 'status');
    const { status } = await reaches(KINDS.Operation, 'site', isReady);
    const url = `http://${status.applications[1].outputs.ip}:8080`;
    expect((await until(url, () => ask(url).catch(() => undefined))).trim()).toBe('s3cret-of-db');
    await kubectl('delete operation site');
    expect(await kubectl('get deployments,pods -l app=site -o name')).toBe('');
  },

  async 'a Requirement gets a member of a warm pool'() {
    const script = `printf '{"url": "https://%s/"}' "$PARAM_BRANCH" > /dev/termination-log`;
    const containers = [{ name: 'main', image: 'busybox:1.37', command: ['sh', '-c', script] }];
    const provision = { template: { spec: { containers } } };
    const applications = [
      { name: 'db', provision },
      { name: 'web', provision, dependencies: ['db'], parameters: ['branch'] },
    ];
    const parameters = { type: 'object', properties: { branch: { type: 'string' } } };
    await kube.create(KINDS.Blueprint, {
      metadata: { namespace: WORK, name: 'shop' },
      spec: { parameters, template: { applications }, outputs: { url: 'web.url' }, pool: { size: 1 } },
    });
    await reaches(KINDS.Cache, 'shop-pool', isReady);
    await kube.create(KINDS.Requirement, {
      metadata: { namespace: WORK, name: 'pr' },
      spec: { blueprint: { name: 'shop' }, parameters: { branch: 'fix' } },
    });
    const { status } = await reaches(KINDS.Requirement, 'pr', isReady);
    expect([status.fromPool, status.outputs]).toEqual([true, { url: 'https://fix/' }]);
    await reaches(
      KINDS.Cache,
      'shop-pool',
      (pool) => isReady(pool) && !pool.status.availableCaches.includes(status.operationName),
    );
  },

  async 'each kind of provider is initialised and runs'() {
    const example = parse(readFileSync(`${ROOT}examples/provider.yaml`, 'utf8'));
    await apply(...Object.keys(PROVIDER_KINDS).map((kind) => ({ ...example, kind })));
    for (const kind of Object.values(PROVIDER_KINDS)) await reaches(kind, 'greeter', isReady);
    const said = await kubectl(`-n ${PROVIDERS} logs -l app.kubernetes.io/component=controller`);
    expect(said.match(/^hello from /gm)).toHaveLength(3);
  },

  async 'a System serves through the gateway, with calls between components and state'() {
    await kubectl('apply -f examples/order-system/0-system.yaml');
    await release('a');
    expect(await ask(GATEWAY, 'order.localhost')).toBe('order-ui[a] api-srv[a]');
    expect(await ask(`${GATEWAY}/visit`, 'order.localhost')).toBe('visit 1');
    expect(await ask(`${GATEWAY}/visit`, 'order.localhost')).toBe('visit 2');
  },

  async 'a Workload goes through its supply chain'() {
    const folder = 'examples/micropets';
    await kubectl(`apply -f ${folder}/rights.yaml -f ${folder}/supply-chain.yaml -f ${folder}/workload.yaml`);
    const artifact = { url: 'https://example.com/dogs-1.tgz', revision: '1' };
    await playController(resource('source.toolkit.fluxcd.io/v1beta1', 'GitRepository', 'gitrepositories'), {
      artifact,
    });
    await playController(resource('kpack.io/v1alpha1', 'Image'), { latestImage: 'dogs:1' });
    await reaches(KINDS.Workload, 'dogs', isReady);
    expect(await kubectl('get apps.kappctrl.k14s.io dogs-application -o yaml')).toContain('image: dogs:1');
  },

  async 'a Deliverable is tested by a Runnable, and goes through staging to production'() {
    await kubectl('apply -f examples/delivery');
    await reaches(KINDS.Deliverable, 'storefront', isReady);
    expect(await kubectl('logs -l app=storefront,stage=production')).toContain('Serving one');
  },

  async 'an App is installed by a provisioner inside the worker'() {
    await cli('app install examples/catalog/hello.yaml --yes');
    await reaches(KINDS.App, 'hello', isReady);
    const url = `http://hello.${WORK}.svc.cluster.local:8080`;
    // A Service learns of a ready pod a moment later.
    expect(await until(url, () => ask(url).catch(() => undefined))).toBe('Hello from Windlass');
  },
};
