// What the chart renders. test/cluster installs it.
import { spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { FAMILY_NAMES } from '../../api/families.js';
import { DEFINITIONS, kindsOf } from '../../api/kinds.js';
import { bindingLeases } from '../../api/manifests/binding-lease.js';
import { crdFor, crdName } from '../../api/manifests/crds.js';
import { policiesFor } from '../../api/manifests/policies.js';
import { rbacFor } from '../../api/manifests/rbac.js';
import { findPrograms } from '../../local-cluster/programs/index.js';
import { withNeeded } from './needed-families.js';
import { Command, windlass } from '../support/command.js';
import { ALERTS, DASHBOARD } from './monitoring.js';

const { helm } = await findPrograms(['helm']);

function template(values: object) {
  const args = ['template', 'windlass', 'deploy/chart', '--namespace=home', '--values=-'];
  return new Command(helm, args, {
    input: JSON.stringify({ temporal: { address: 'temporal:7233' }, ...values }),
  }).result();
}

async function render(values = {}) {
  const { code, output, stdout } = await template(values);
  expect(code, output).toBe(0);
  const objects = parseAllDocuments(stdout).flatMap((document) => document.toJS() ?? []);
  const all = (kind: string) => objects.filter((object) => object.kind === kind);
  const one = (kind: string, name: string) => all(kind).find(({ metadata }) => metadata.name === name);
  const pod = (part: string) => one('Deployment', `windlass-${part}`).spec.template.spec;
  return {
    objects,
    all,
    one,
    pod,
    env: (part: string) =>
      Object.fromEntries(pod(part).containers[0].env.map(({ name, value, valueFrom }) => [name, value ?? valueFrom])),
    /** Lines such as `shop: get secrets`, with `*` for every namespace. */
    rights: (part: string) =>
      [...all('ClusterRoleBinding'), ...all('RoleBinding')]
        .filter(({ subjects }) => subjects[0].name === `windlass-${part}`)
        .flatMap(({ roleRef, metadata }) => lines(one(roleRef.kind, roleRef.name).rules, metadata.namespace)),
  };
}

function lines(rules, namespace = '*') {
  return rules.flatMap(({ resources, verbs, resourceNames }) => {
    expect(resourceNames, 'an empty list allows every name').not.toEqual([]);
    const names = resourceNames?.map((name) => ` ${name}`) ?? [''];
    return resources.flatMap((resource) =>
      verbs.flatMap((verb) => names.map((name) => `${namespace}: ${verb} ${resource}${name}`)),
    );
  });
}

const only = (family: string) => ({
  families: Object.fromEntries(FAMILY_NAMES.map((name) => [name, withNeeded(family).includes(name)])),
});
const matching = (list: string[], pattern: RegExp) => list.filter((line) => pattern.test(line));
const usual = await render();

describe.concurrent('definitions', () => {
  test('the CRDs and the policies on authors are those of api/, and are never deleted', () => {
    for (const { object } of [...DEFINITIONS.map(crdFor), ...DEFINITIONS.flatMap(policiesFor)]) {
      const { metadata, ...body } = usual.one(object.kind, object.metadata.name);
      expect(body).toEqual(JSON.parse(JSON.stringify({ ...object, metadata: undefined })));
      expect(metadata.labels).toMatchObject({ ...object.metadata.labels, 'app.kubernetes.io/managed-by': 'Helm' });
      expect(metadata.annotations['helm.sh/resource-policy']).toBe('keep');
    }
  });

  test.for(FAMILY_NAMES)('%s alone has no CRD or right of another family', async (family) => {
    const chart = await render(only(family));
    const kinds = withNeeded(family).flatMap(kindsOf);
    expect(
      chart
        .all('CustomResourceDefinition')
        .map(({ metadata }) => metadata.name)
        .sort(),
    ).toEqual(kinds.map(crdName).sort());
    const rules = [...chart.all('ClusterRole'), ...chart.all('Role')].flatMap((role) => role.rules);
    const isGranted = ({ group, plural }) =>
      rules.some(
        ({ apiGroups, resources }) =>
          apiGroups.includes(group) && resources.some((name) => ['*', plural].includes(name.split('/')[0])),
      );
    expect(DEFINITIONS.filter(isGranted).map(crdName).sort()).toEqual(kinds.map(crdName).sort());
    expect(chart.env('watcher').WINDLASS_FAMILIES).toBe(withNeeded(family).join());
    expect(chart.rights('worker').includes('*: create jobs')).toBe(
      ['appDeployments', 'environments', 'providers'].includes(family),
    );
    expect(chart.one('Deployment', 'windlass-gateway') !== undefined).toBe(family === 'systems');
  });

  test('the check on the authors of the kinds that stamp can be switched on', async () => {
    const checks = ({ objects }) =>
      objects.filter(({ metadata }) => /^(workloads|deliverables|runnables)-author/.test(metadata.name));
    expect(checks(usual)).toEqual([]);
    expect(checks(await render({ supplyChains: { checkAuthors: true } }))).toHaveLength(6);
  });

  test('the guard can be left out', async () => {
    const guards = ({ objects }) => objects.filter(({ metadata }) => metadata.name.includes('namespace-guard'));
    expect(guards(usual)).not.toEqual([]);
    expect(guards(await render({ namespaceGuard: false }))).toEqual([]);
  });
});

describe.concurrent('rights', () => {
  test('a watcher and a gateway write nothing but Leases, and a gateway reads no Secret', () => {
    const writes = (part: string) => matching(usual.rights(part), /: (?!get|list|watch)\w+ (?!leases)/);
    expect([...new Set(writes('watcher'))]).toEqual(['*: impersonate serviceaccounts']);
    expect(writes('gateway')).toEqual([]);
    expect(matching(usual.rights('gateway'), /secrets/)).toEqual([]);
  });

  test('nobody can list Secrets, escalate, or bind a role without naming it', () => {
    const all = ['watcher', 'worker', 'gateway'].flatMap(usual.rights);
    expect(matching(all, /(list|watch) secrets|escalate|bind clusterroles$|: .*\*/)).toEqual([]);
  });

  test('a watcher and a worker together have the rights of the one account, and no others', async () => {
    const chart = await render({ allowClusterScoped: true });
    const role = rbacFor(DEFINITIONS).find(({ object }) => object.kind === 'ClusterRole');
    const everywhere = matching(['watcher', 'worker'].flatMap(chart.rights), /^\*/);
    // The one account may read any namespace, and so that one too.
    expect(new Set(everywhere)).toEqual(new Set([...lines(role.object.rules), '*: get namespaces kube-system']));
  });

  test("nothing is put outside the release's namespace, where other processes look for its Lease too", () => {
    expect(new Set(usual.objects.flatMap(({ metadata }) => metadata.namespace ?? []))).toEqual(new Set(['home']));
    const places = bindingLeases(usual.all('CustomResourceDefinition')).map(({ namespace }) => namespace);
    expect(places).toEqual(['kube-system', 'home', 'windlass']);
  });

  test('cluster-scoped kinds are written, and a role is given to providers, only on request', async () => {
    const wanted = ['*: create serviceproviders', '*: bind clusterroles provider'];
    const chart = await render({ allowClusterScoped: true, providers: { clusterRole: 'provider' } });
    expect(chart.rights('worker')).toEqual(expect.arrayContaining(wanted));
    expect(usual.rights('worker').filter((line) => wanted.includes(line))).toEqual([]);
  });

  test('limited to namespaces, AppDeployments need no right across the cluster but for their CRDs and the binding', async () => {
    const chart = await render({ ...only('appDeployments'), namespaces: ['shop', '123'] });
    for (const part of ['watcher', 'worker']) {
      expect(matching(chart.rights(part), /^\*: (?!get customresourcedefinitions \S)/)).toEqual([
        '*: get namespaces kube-system',
        '*: get leases windlass-temporal',
        '*: update leases windlass-temporal',
      ]);
      expect(chart.rights(part)).toEqual(expect.arrayContaining(['shop: list jobs', '123: list jobs']));
      expect(chart.env(part).WINDLASS_NAMESPACES).toBe('shop,123');
    }
    const guard = chart.one('ValidatingAdmissionPolicyBinding', 'appdeployments-namespace-guard.windlass.dev');
    expect(guard.spec.matchResources.namespaceSelector.matchExpressions[0].values).toEqual(['shop', '123']);
  });

  test('view and edit gain the namespaced kinds, without their status', () => {
    const gained = (role: string) =>
      usual
        .all('ClusterRole')
        .filter(({ metadata }) => metadata.labels[`rbac.authorization.k8s.io/aggregate-to-${role}`] === 'true')
        .flatMap(({ rules }) => lines(rules));
    const may = (verbs: string[]) =>
      DEFINITIONS.filter(({ scope }) => scope === 'Namespaced').flatMap(({ plural }) =>
        verbs.map((verb) => `*: ${verb} ${plural}`),
      );
    expect(gained('view').sort()).toEqual(may(['get', 'list', 'watch']).sort());
    expect(gained('edit').sort()).toEqual(may(['create', 'update', 'patch', 'delete', 'deletecollection']).sort());
  });
});

describe.concurrent('values', () => {
  test('credentials stay in their Secrets, and reach only the process that needs them', async () => {
    const tls = { serverName: 'frontend', clientSecret: 'client', ca: { secret: 'authority' } };
    const chart = await render({
      temporal: { address: 'temporal:7233', apiKey: { secret: 'cloud' }, tls },
      gateway: { stateStore: { secret: 'valkey' } },
      apps: { npmrc: { secret: 'registry' } },
    });
    const source = (part: string, variable: string) => {
      const [, folder, key] = /(.*)\/(.*)/.exec(chart.env(part)[variable]);
      const mount = chart.pod(part).containers[0].volumeMounts.find(({ mountPath }) => mountPath === folder);
      return `${chart.pod(part).volumes.find(({ name }) => name === mount.name).secret.secretName} ${key}`;
    };
    for (const part of ['watcher', 'worker']) {
      expect(chart.env(part).TEMPORAL_TLS_SERVER_NAME).toBe('frontend');
      expect(source(part, 'TEMPORAL_API_KEY_PATH')).toBe('cloud api-key');
      expect(source(part, 'TEMPORAL_TLS_CLIENT_CERT_PATH')).toBe('client tls.crt');
      expect(source(part, 'TEMPORAL_TLS_CLIENT_KEY_PATH')).toBe('client tls.key');
      expect(source(part, 'TEMPORAL_TLS_SERVER_CA_CERT_PATH')).toBe('authority ca.crt');
    }
    expect(source('worker', 'WINDLASS_PROVISIONER_NPMRC')).toBe('registry .npmrc');
    expect(JSON.stringify(chart.pod('gateway'))).not.toMatch(/cloud|client|authority|registry/);
    expect(JSON.stringify(chart.pod('watcher'))).not.toMatch(/valkey|registry/);
  });

  test.for(['watcher', 'worker', 'gateway'])('the %s knows every setting that it is given', async (part) => {
    const chart = await render({
      temporal: { address: 'temporal:7233', ui: 'https://temporal.example.com' },
      namespaces: ['windlass-system'],
      allowClusterScoped: true,
      providers: { clusterRole: 'provider' },
      gateway: { url: 'https://example.com', previewUrl: 'https://example.com:8443', stateStore: { secret: 'valkey' } },
      apps: { allowedProvisioners: ['a'], registry: 'https://npm.example.com', npmrc: { secret: 'registry' } },
    });
    const help = (await windlass([part, '--help']).result()).stdout;
    expect(Object.keys(chart.env(part)).filter((name) => !new RegExp(`\\b${name}\\b`).test(help))).toEqual([]);
  });

  test('text stays text, and what is given replaces what the chart would set', async () => {
    const chart = await render({
      image: { repository: 'example.com/windlass', digest: `sha256:${'a'.repeat(64)}` },
      temporal: { address: 'temporal:7233', namespace: '1e3: "$(HOME)' },
      worker: { replicas: null, env: [{ name: 'WINDLASS_LOG_LEVEL', value: 'debug' }], nodeSelector: { pool: 'true' } },
      podSecurityContext: { runAsUser: null },
    });
    const { containers, nodeSelector, securityContext } = chart.pod('worker');
    expect(chart.env('worker').TEMPORAL_NAMESPACE).toBe('1e3: "$$(HOME)');
    expect(containers[0].env.filter(({ name }) => name === 'WINDLASS_LOG_LEVEL')).toMatchObject([{ value: 'debug' }]);
    expect(containers[0].image).toBe(`example.com/windlass@sha256:${'a'.repeat(64)}`);
    expect(nodeSelector).toEqual({ pool: 'true' });
    expect(securityContext).not.toHaveProperty('runAsUser');
    expect(chart.one('Deployment', 'windlass-worker').spec).not.toHaveProperty('replicas');
  });

  test('a registry may have a port, and a domain may begin with digits', async () => {
    const chart = await render({
      image: { repository: 'example.com:5000/windlass', tag: '1' },
      gateway: { url: 'http://192.0.2.1.example.com' },
    });
    expect(chart.pod('worker').containers[0].image).toBe('example.com:5000/windlass:1');
  });

  test('ytt is copied over a read-only copy from before a restart, and only for supply chains', async () => {
    const dir = mkdtempSync(join(tmpdir(), 'windlass-ytt-'));
    try {
      chmodSync(dir, 0o777);
      writeFileSync(join(dir, 'program'), '', { mode: 0o555 });
      const supplyChains = { ytt: { image: 'ytt', path: join(dir, 'program') } };
      const [program, ...args] = (await render({ supplyChains })).pod('worker').initContainers[0].command;
      // Root could write to any file.
      const user = process.getuid() === 0 ? { uid: 65532 } : {};
      const copy = () => spawnSync(program, args.with(-1, join(dir, 'ytt')), user).status;
      expect([copy(), copy()]).toEqual([0, 0]);
      expect((await render({ supplyChains, ...only('apps') })).pod('worker').initContainers).toBeUndefined();
    } finally {
      rmSync(dir, { recursive: true });
    }
  });

  test('only the public listener is open to anybody, or exposed', async () => {
    const chart = await render({
      temporal: { evaluation: { enabled: true } },
      networkPolicy: { metricsFrom: [] },
      gateway: { url: 'https://example.com', service: { type: 'LoadBalancer' }, ingress: { enabled: true } },
    });
    expect(chart.all('NetworkPolicy')).toHaveLength(4);
    const rules = chart.all('NetworkPolicy').flatMap(({ spec }) => spec.ingress ?? []);
    expect(rules.filter(({ from }) => !from?.length)).toEqual([{ ports: [{ port: 8080 }] }]);
    const exposed = chart.all('Service').filter(({ spec }) => spec.type === 'LoadBalancer');
    expect(exposed).toMatchObject([
      { metadata: { name: 'windlass-gateway' }, spec: { ports: [{ targetPort: 'public' }] } },
    ]);
    const backends = chart
      .all('Ingress')
      .flatMap(({ spec }) => spec.rules.map(({ http }) => http.paths[0].backend.service.name));
    expect(backends).toEqual(['windlass-gateway']);
  });

  test('the alerts and the dashboard arrive as they are', async () => {
    const on = { enabled: true, labels: { release: 'prometheus' } };
    const chart = await render({ monitoring: { podMonitor: on, rules: on, dashboard: on } });
    expect(chart.one('PrometheusRule', 'windlass').spec.groups[0].rules).toEqual(ALERTS);
    expect(JSON.parse(chart.one('ConfigMap', 'windlass').data['windlass.json'])).toEqual(DASHBOARD);
    expect(chart.one('PodMonitor', 'windlass').metadata.labels.release).toBe('prometheus');
  });

  test.for([
    [{ temporal: {} }, 'Set temporal.address'],
    [{ temporal: { address: 'https://temporal:7233' } }, '/temporal/address'],
    [{ temporal: { address: 'temporal', evaluation: { enabled: true } } }, 'takes no temporal.address'],
    [{ families: { workloads: false } }, 'workloads'],
    [only('none'), 'at least one'],
    [{ worker: { replica: 3 } }, 'replica'],
    [{ image: { repository: 'example.com:5000/windlass:0.1.0' } }, 'goes in image.tag'],
    [{ image: { repository: `windlass@sha256:${'a'.repeat(64)}` } }, 'goes in image.tag'],
    [{ gateway: { url: 'http://192.0.2.1:8080' } }, 'needs a domain name'],
    [{ gateway: { url: 'https://[2001:db8::1]' } }, 'needs a domain name'],
    [{ namespaces: ['a,b'] }, '/namespaces/0'],
    [{ namespaces: ['shop'] }, 'Providers run in windlass-system'],
    [{ providers: { namespace: 'home' } }, 'outside providers.namespace'],
    [{ gateway: { ingress: { enabled: true } } }, 'needs gateway.url'],
    [{ gateway: { previewIngress: { enabled: true } } }, 'a className of its own'],
    [{ gateway: { previewIngress: { enabled: true, className: 'inside' } } }, 'networkPolicy.previewFrom'],
    [
      {
        gateway: {
          url: 'https://example.com',
          ingress: { enabled: true },
          previewIngress: { enabled: true, className: 'nginx' },
        },
        networkPolicy: { enabled: false },
      },
      'gateway.ingress.className',
    ],
  ])('%j is refused', async ([values, cause]) => {
    expect(await template(values)).toMatchObject({ code: 1, output: expect.stringContaining(cause) });
  });
});
