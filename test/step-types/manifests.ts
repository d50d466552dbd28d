import { configMaps, deployments, pods, secrets, services } from '../../api/objects.js';
import { Environment } from '../operation/environment.js';
import { cli, file } from '../support/cli.js';
import { feature as test } from '../support/feature.js';
import { grant, grantAll } from '../support/rights.js';
import { emit } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { gadget } from './gadgets.js';
import { prepare } from './support.js';

const configMap = (name: string, data = {}) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
const service = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'web' }, spec: { ports: [{ port: 80 }] } };
const keeping = (objects: object[], more = {}, spec = {}) => ({
  provision: undefined,
  teardown: undefined,
  manifests: { objects, ...more },
  retry: { attempts: 1 },
  ...spec,
});

function deployment(script: string, env = []) {
  const labels = { app: 'web' };
  const containers = [{ name: 'main', image: 'busybox', command: ['sh', '-c', script], env }];
  const template = { metadata: { labels }, spec: { terminationGracePeriodSeconds: 1, containers } };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'web' },
    spec: { selector: { matchLabels: labels }, template },
  };
}

export function manifests() {
  test('a Deployment gets plain and secret outputs, and its pods are gone before the teardown of what it needs', async ({
    box,
    expect,
  }) => {
    await grantAll(box.kube, box.namespace);
    const env = new Environment(box);
    const variables = [
      { name: 'PORT', value: '$(deps.db.outputs.port)$' },
      { name: 'NOTE', value: '$(deps.db.outputs.note)$' },
      { name: 'PASSWORD', valueFrom: { secretKeyRef: { name: '$(deps.db.secretName)$', key: 'password' } } },
    ];
    const script = `cd ${box.dir}; trap 'echo stopped >> ledger; exit' TERM; echo "$PORT $NOTE $PASSWORD" >> ledger; sleep 999 & wait`;
    const outputs = { port: 5432, note: '$(PORT)-$(operationId)$', password: 'hunter2hunter2' };
    const status = await env.provisioned([
      env.running('db', '+db', emit(outputs), [], { secretOutputs: ['password'] }),
      env.app(
        'web',
        ['db'],
        keeping([service, deployment(script, variables)], {
          outputs: { ip: { object: 'Service/web', path: '.spec.clusterIP' } },
        }),
      ),
    ]);
    expect(status.applications[1].outputs).toEqual({
      ip: (await box.kube.get(services, box.at('web'))).spec.clusterIP,
    });
    expect(JSON.stringify(await box.list(deployments))).not.toContain('hunter2');
    await box.noted('5432 $(PORT)-$(operationId)$ hunter2hunter2');
    await env.deleted();
    expect(box.ledger().slice(2)).toEqual(['stopped', '-db']);
    expect([...(await box.names(deployments)), ...(await box.names(services))]).toEqual([]);
  });

  test('objects are put back, and a new address reaches the dependants', async ({ box, expect }) => {
    await grantAll(box.kube, box.namespace);
    const outputs = { uid: { object: 'Service/web', path: '.metadata.uid' } };
    await box.create('web', keeping([configMap('web', { a: '1' }), service], { outputs }));
    await box.provisioned('dns', { dependencies: ['web'], provision: box.job('$DEP_WEB_UID') });
    await box.settled('web');
    await box.kube.merge(configMaps, box.at('web'), { data: { a: 'edited' } });
    await until('the repair', async () => (await box.kube.get(configMaps, box.at('web'))).data.a === '1');
    await box.kube.delete(services, box.at('web'));
    const { metadata } = await until('the Service', () => box.kube.get(services, box.at('web')));
    await box.noted(metadata.uid);
    await box.settled('web');
    expect(box.ledger()).toHaveLength(2);
    expect((await box.get('web')).status.jobCounts).toEqual({ provision: 1 });
  });

  test('an update prunes only once it is Ready, and one that fails puts the last good objects back', async ({
    box,
    expect,
  }) => {
    const ledger = await prepare(box);
    await box.provisioned('app', keeping([configMap('old'), configMap('both', { v: '1' }), gadget('g', 'good')]));
    const names = async () => (await box.names(configMaps)).filter((name) => !name.startsWith('kube-'));
    const release = ledger.hold('g', 'bad');
    const objects = [configMap('new'), configMap('both', { v: '2' })];
    await box.edit('app', { manifests: { objects: [...objects, gadget('g', 'bad', { fails: true })] } });
    await box.says('app', /Gadget g has not been seen by its controller/);
    expect(await names()).toEqual(['both', 'new', 'old']);
    release();
    const { ready } = await box.reason('app', 'ProvisionFailed');
    expect(ready.message).toMatch(/Gadget g has stalled: no room. It was undone by running the last good/);
    expect(await names()).toEqual(['both', 'old']);
    expect((await box.kube.get(configMaps, box.at('both'))).data).toEqual({ v: '1' });

    await box.edit('app', { manifests: { objects } });
    await box.phase('app', 'Ready');
    expect(await names()).toEqual(['both', 'new']);
    expect(ledger.results()).toEqual(['g good ok', 'g bad failed', 'g good ok', 'g down ok']);
  });

  test('teardown deletes in reverse, and waits for each object to go', async ({ box, expect }) => {
    const ledger = await prepare(box);
    await box.provisioned('app', keeping([gadget('first', 'up'), gadget('second', 'up')]));
    const release = ledger.hold('second', 'down');
    await box.delete('app');
    await box.says('app', /Gadget second is not gone yet. It is held by example.com\/gadget/);
    release();
    await box.gone('app');
    expect(box.ledger().slice(4)).toEqual(['second down began', 'second down ok', 'first down began', 'first down ok']);
  });

  test('a Deployment that crashes fails at its timeout, is deleted, and leaves its log', async ({ box, expect }) => {
    await grantAll(box.kube, box.namespace);
    const crashing = deployment('echo FATAL: no database; exit 3');
    crashing.spec.minReadySeconds = 60;
    await box.create('app', keeping([crashing]));
    await box.says('app', /Deployment web has 0 of 1 pods available: .*exit code 3/);
    await box.edit('app', { timeout: '3s' });
    const { ready } = await box.reason('app', 'ProvisionFailed');
    expect(ready.message).toMatch(
      /its timeout of 3s passed while Deployment web .*It was undone by deleting the objects/,
    );
    expect(await box.names(pods)).toEqual([]);
    expect((await cli(box, 'logs appdeployment/app').result()).output).toContain('FATAL: no database');
  });

  test('plan and an approval show the objects that would change, and no value of a Secret', async ({ box, expect }) => {
    await grantAll(box.kube, box.namespace);
    const secret = (token) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 's' }, stringData: { token } });
    const more = { outputs: { token: { object: 'Secret/s', path: '.data.token' } } };
    const spec = { approval: 'Updates', secretOutputs: ['token'] };
    const status = await box.provisioned(
      'app',
      keeping([configMap('same'), configMap('old'), secret('first-token')], more, spec),
    );
    expect(status.outputs).toBeUndefined();
    expect((await box.kube.get(secrets, box.at('app-outputs'))).data).toEqual({ token: btoa('first-token') });
    const edited = keeping([configMap('same'), configMap('new'), secret('second-token')], more, spec);
    const changes = ['create ConfigMap new', 'update Secret s (data.token)', 'delete ConfigMap old'];
    const planned = await cli(box, `plan -o json -f ${file(box, 'app.yaml', box.manifest('app', edited))}`).result();
    expect(JSON.parse(planned.stdout).steps[0].changes).toEqual(changes);
    await box.edit('app', { manifests: edited.manifests });
    expect((await box.reason('app', 'AwaitingApproval')).plan.summary).toBe(changes.join('; '));
    expect(await box.names(configMaps)).not.toContain('new');
  });

  test('nothing is applied until the account may do all that it takes, and it does no more than it may', async ({
    box,
    expect,
  }) => {
    const account = box.at('deployer');
    const may = (...verbs) =>
      grant(box.kube, box.namespace, account, [{ apiGroups: [''], resources: ['configmaps'], verbs }]);
    await may('get', 'list', 'watch', 'create', 'patch');
    await box.create('app', keeping([configMap('mine')], { serviceAccountName: 'deployer' }));
    await box.says('app', /the service account deployer may not delete configmaps/);
    expect(await box.names(configMaps)).not.toContain('mine');
    await may('*');
    await box.phase('app', 'Ready');

    await grant(box.kube, box.namespace, 'intern', [
      { apiGroups: ['controller.azure.github.com'], resources: ['*'], verbs: ['*'] },
    ]);
    const theirs = JSON.stringify(
      box.manifest('theirs', keeping([configMap('theirs')], { serviceAccountName: 'deployer' })),
    );
    expect((await box.kubectl(['--as=intern', 'create', '-f', '-'], theirs)).output).toContain(
      'intern may not create jobs',
    );
  });

  test('a mistyped account does not block deletion', async ({ box, expect }) => {
    await grantAll(box.kube, box.namespace);
    await box.provisioned('app', keeping([configMap('mine')]));
    await box.edit('app', { manifests: { objects: [configMap('mine')], serviceAccountName: 'typo' } });
    await box.says('app', /the service account typo may not/);
    await box.deleted('app');
    expect(await box.names(configMaps)).not.toContain('mine');
  });

  test('an output that cannot be published at first is not lost', async ({ box, expect }) => {
    await grantAll(box.kube, box.namespace);
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 's' }, stringData: { a: 'first-token' } };
    const outputs = { all: { object: 'Secret/s', path: '.data' } };
    await box.provisioned('app', keeping([secret], { outputs }, { secretOutputs: ['all'] }));
    await box.kube.merge(secrets, box.at('app-outputs'), { immutable: true });
    await box.kube.merge(secrets, box.at('s'), { stringData: { b: 'second-token' } });
    await box.reason('app', 'ObjectConflict');
    await box.kube.delete(secrets, box.at('app-outputs'));
    await box.phase('app', 'Ready');
    expect(atob((await box.kube.get(secrets, box.at('app-outputs'))).data.all)).toContain(btoa('second-token'));
  });

  test('a Job among the objects is made anew for each attempt', async ({ box, expect }) => {
    await grantAll(box.kube, box.namespace);
    const spec = box.job('ran', '[ -e second ] || { touch second; exit 1; }', { pod: { restartPolicy: 'Never' } });
    const retry = { attempts: 2, initialBackoff: '100ms' };
    await box.provisioned(
      'app',
      keeping([{ apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'j' }, spec }], {}, { retry }),
    );
    expect(box.ledger()).toEqual(['ran', 'ran']);
  });

  const faults = {
    'an unknown reference': [
      configMap('a', { x: '$(deps.cache.outputs.host)$' }),
      /needs "cache", which is not among its dependencies/,
    ],
    'a kind that the cluster lacks': [
      { ...configMap('a'), kind: 'ConfigMop' },
      /the cluster has no kind ConfigMop in v1/,
    ],
    'a cluster-scoped object': [
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'a' } },
      /Namespace in v1 is cluster-scoped/,
    ],
    'a misspelt field': [{ ...configMap('a'), date: {} }, /\(ConfigMap a\): .*date/],
    "someone else's object": [configMap('taken'), /ConfigMap taken exists and belongs to someone else/],
  };
  test('a fault in the last step is named before the first runs', async ({ box, expect }) => {
    await grantAll(box.kube, box.namespace);
    await box.kube.create(configMaps, { metadata: box.at('taken') });
    for (const [index, [object, cause]] of Object.values(faults).entries()) {
      const env = new Environment(box, `env-${index}`);
      await env.create([env.app('db'), env.app('web', ['db'], keeping([object]))]);
      const { message } = await env.reason('InvalidSpec');
      expect(message).toContain('spec.applications[1].manifests.objects[0]');
      expect(message).toMatch(cause);
    }
    expect(box.ledger()).toEqual([]);
    await expect(box.create('both', { manifests: { objects: [configMap('a')] } })).rejects.toThrow('exactly one of');
    await box.provisioned('one', keeping([configMap('a')]));
    await expect(box.edit('one', { manifests: null, provision: box.job('x') })).rejects.toThrow('cannot be changed');
  });
}
