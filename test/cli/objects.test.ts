// The day-to-day commands, as processes. Systems, Workloads and Apps meet them in their own tests.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { appDeployments } from '../../api/app-deployment.js';
import { namespaces, secrets } from '../../api/objects.js';
import { Environment } from '../operation/environment.js';
import { cli, file, onTerminal } from '../support/cli.js';
import { ROOT } from '../support/command.js';
import { feature as test } from '../support/feature.js';
import { emit } from '../support/sandbox.js';

const secret = (name: string) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name },
  stringData: { key: 'value' },
});
const steps = ({ stdout }) =>
  JSON.parse(stdout).steps.map(({ order, action, name }) => `${order ?? '-'} ${action} ${name}`);

test('plan, apply, status and delete take a folder through its life', async ({ box, expect }) => {
  const envFrom = [{ secretRef: { name: 'token' } }];
  const base = box.manifest('base', {
    provision: box.job('+base', emit({ host: 'db' })),
    teardown: box.job('-base', '', { container: { envFrom } }),
  });
  const [web, jobs] = ['web', 'jobs'].map((name) => box.manifest(name, { dependencies: ['base'] }));
  mkdirSync(join(box.dir, 'manifests'));
  file(box, 'manifests/a.yaml', web, jobs, secret('token'));
  writeFileSync(join(box.dir, 'manifests/b.json'), JSON.stringify(base));
  writeFileSync(join(box.dir, 'manifests/README.md'), 'not: [a manifest');

  expect(steps(await cli(box, 'plan -f manifests -o json').result())).toEqual([
    '1 run base',
    '2 run web',
    '2 run jobs',
  ]);
  expect([await box.names(appDeployments), await box.names(secrets)]).toEqual([[], []]);

  const applied = await cli(box, 'apply -f manifests').result();
  expect(applied.code).toBe(0);
  expect(applied.stdout).toMatch(
    /^secret\/token created\n[^]*appdeployment\/web +Pending +.*base[^]*3 of 3 ready\.\n$/,
  );
  expect(applied.output).not.toContain('\x1b');
  expect(box.ledger()[0]).toBe('+base');

  const [tree, list] = await Promise.all(
    ['status appdeployments.controller.azure.github.com/web', 'status -A -o yaml'].map((line) =>
      cli(box, line).result(),
    ),
  );
  expect(tree.stdout).toMatch(
    /^appdeployment\/web {2}Ready.*\n├─ needs base {2}Ready\n└─ provision {2}Done\n {3}└─ job\/provision-web {2}Complete\n {6}└─ pod\/provision-web-\w+ {2}Succeeded\n/,
  );
  const { runId } = (await box.get('web')).status.workflow;
  expect(tree.stdout).toContain(
    `/namespaces/default/workflows/windlass%2Fappdeployment%2F${box.namespace}%2Fweb/${runId}`,
  );
  expect(parse(list.stdout).items).toContainEqual(
    expect.objectContaining({ namespace: box.namespace, name: 'base', state: 'ready' }),
  );

  const edited = { ...base, spec: { ...base.spec, provision: box.job('+base2') } };
  const planned = await cli(
    box,
    `plan -o json -f ${file(box, 'edit.yaml', edited, box.manifest('lone', { dependencies: ['ghost'] }))}`,
  ).result();
  expect(steps(planned)).toEqual(['1 run base', '2 mayRun jobs', '2 mayRun web', '- wait lone']);

  const deleted = await cli(box, 'delete -f manifests').result();
  expect(deleted.code).toBe(0);
  expect(box.ledger().slice(3).at(-1)).toBe('-base');
  expect([await box.names(appDeployments), await box.leftovers()]).toEqual([[], []]);
});

test('a failure is the exit status, its log is kept, and retry runs it again', async ({ box, expect }) => {
  const noisy = `printf 'disk \\033[2J\\033]0;title\\007full\\233\\n'; [ -e mended ]`;
  const manifests = [
    box.manifest('db', { provision: box.job('+db', noisy) }),
    box.manifest('web', { dependencies: ['db'] }),
  ];
  const applied = await cli(box, 'apply -f - -o json', manifests.map((one) => stringify(one)).join('---\n')).result();
  expect(applied.code).toBe(1);
  expect(JSON.parse(applied.stdout).items).toMatchObject([
    { name: 'db', result: 'failed', reason: 'ProvisionFailed' },
    { name: 'web', result: 'failed', reason: 'WaitingForDependencies' },
  ]);

  const [logs, status] = await Promise.all([
    cli(box, 'logs appdeployment/db').result(),
    cli(box, 'status appdeployment db').result(),
  ]);
  expect(logs.stdout).toMatch(/^disk full/);
  for (const { output } of [applied, logs, status]) expect(output).not.toMatch(/(?!\n)\p{Cc}/u);

  box.open('mended');
  expect((await cli(box, 'retry appdeployment/db').result()).code).toBe(0);
  expect((await box.get('db')).status.phase).toBe('Ready');
  expect((await cli(box, 'retry appdeployment/db').result()).output).toContain('is Ready, so a retry runs nothing');
});

test('logs -f follows from one attempt to the next, and --timeout leaves the work running', async ({ box, expect }) => {
  const script = `[ -e tried ] && { echo second; exit; }; : > tried; echo first; ${box.gate('go')}; echo late; exit 1`;
  const manifest = file(box, 'app.yaml', box.manifest('app', { provision: box.job('+app', script) }));
  expect(await cli(box, `apply -f ${manifest} --timeout 1s`).result()).toMatchObject({
    code: 2,
    output: expect.stringContaining('has not settled'),
  });
  const logs = cli(box, 'logs -f appdeployment/app');
  await logs.says(/^first$/m);
  box.open('go');
  expect(await logs.result()).toMatchObject({ code: 0, stdout: 'first\nlate\nsecond\n' });
});

test('a refused object is named by file and line, and nothing is applied', async ({ box, expect }) => {
  const manifests = [
    secret('token'),
    box.manifest('good'),
    box.manifest('typo', { timeot: '1m' }),
    box.manifest('range', { timeout: '0s' }),
  ];
  const text = manifests.map((one) => stringify(one)).join('---\n');
  writeFileSync(join(box.dir, 'bad.yaml'), text);
  const lineOf = (word) => text.split('\n').findIndex((line) => line.includes(word)) + 1;
  const { code, output } = await cli(box, 'apply -f bad.yaml').result();
  expect(code).toBe(1);
  expect(output).toMatch(new RegExp(`bad.yaml:${lineOf('timeot')}: appdeployment/typo: .*timeot`));
  expect(output).toMatch(new RegExp(`bad.yaml:${lineOf('timeout: 0s')}: appdeployment/range: .*must be a duration`));
  expect([await box.names(appDeployments), await box.names(secrets)]).toEqual([[], []]);
});

test('apply writes dependencies first, also by way of an object that is only in the cluster', async ({
  box,
  expect,
}) => {
  const resting = { annotations: { 'windlass.dev/suspend': 'true' } };
  const app = (name, ...dependencies) => box.manifest(`op-${name}`, { opId: 'op', dependencies }, resting);
  await box.kube.create(appDeployments, app('between', 'db', 'absent'));
  const manifests = [app('first'), app('web', 'between'), app('a', 'b'), app('b', 'a'), app('db', 'net'), app('net')];
  const { stdout } = await cli(box, `apply -f ${file(box, 'all.yaml', ...manifests)} --no-wait -o json`).result();
  expect(JSON.parse(stdout).items.map(({ name }) => name.slice(3))).toEqual(['first', 'net', 'db', 'web', 'b', 'a']);
});

test("apply lets an Operation pass its edit on before it writes a dependant of the Operation's", async ({
  box,
  expect,
}) => {
  const env = new Environment(box);
  const db = (version) => [env.running('db', `db${version}`, emit({ version }))];
  await env.provisioned(db(1));
  const report = (entry) => ({ dependencies, provision: box.job(`${entry}$DEP_${variable}_VERSION`) });
  const dependencies = [await env.child('db')];
  const variable = dependencies[0].toUpperCase().replace('-', '_');
  await box.provisioned('report', report('old'));
  const { apiVersion } = appDeployments;
  const operation = { apiVersion, kind: 'Operation', metadata: env.at, spec: { applications: db(2) } };
  const path = file(box, 'all.yaml', box.manifest('report', report('new')), operation);
  expect(steps(await cli(box, `plan -f ${path} -o json`).result())).toEqual([`1 run ${env.at.name}`, '2 run report']);
  expect((await cli(box, `apply -f ${path}`).result()).code).toBe(0);
  expect(box.ledger()).toEqual(['db1', 'old1', 'db2', 'new2']);
});

test('plan finds what the dry run of a Job would, and a cycle', async ({ box, expect }) => {
  const manifests = [
    box.manifest('shell', { provision: box.job('+', '', { container: { command: 'sh' } }) }),
    box.manifest('a', { dependencies: ['b'] }),
    box.manifest('b', { dependencies: ['a'] }),
  ];
  const { code, stdout } = await cli(box, `plan -f ${file(box, 'plan.yaml', ...manifests)}`).result();
  expect(code).toBe(1);
  expect(stdout).toMatch(/stall +appdeployment\/shell .*spec\.provision.*command/);
  expect(stdout).toMatch(/stall +appdeployment\/a .*a.*b.*a/);
});

test('apply takes turns with kubectl, and removes a field that kubectl had set', async ({ box, expect }) => {
  const first = box.manifest('app', { dependencies: ['ghost'] });
  expect((await box.kubectl(['apply', '-f', '-'], stringify(first))).code).toBe(0);
  const second = file(box, 'app.yaml', box.manifest('app'));
  expect(steps(await cli(box, `plan -f ${second} -o json`).result())).toEqual(['1 run app']);
  expect(await cli(box, `apply -f ${second}`).result()).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('app configured'),
  });
  expect(await box.kubectl(['apply', '-f', join(box.dir, second)])).toMatchObject({
    code: 0,
    output: expect.not.stringContaining('Warning'),
  });
  expect((await box.get('app')).metadata.generation).toBe(2);
});

test('suspend holds a teardown back, resume lets it run, and abandon asks first', async ({ box, expect }) => {
  await box.provisioned('app', { teardown: box.job('-app', 'exit 1') });
  expect((await cli(box, 'suspend appdeployment/app').result()).code).toBe(0);
  expect(await cli(box, 'delete appdeployment/app').result()).toMatchObject({
    code: 1,
    output: expect.stringContaining('Suspended'),
  });
  expect(box.ledger()).toEqual(['+app']);
  await cli(box, 'resume appdeployment/app').result();
  await box.noted('-app');

  const refusals = await Promise.all([
    cli(box, 'abandon appdeployment/app').result(),
    onTerminal(box, 'abandon appdeployment/app', 'n\n').result(),
  ]);
  expect(refusals).toMatchObject([
    { code: 1, output: expect.stringContaining('--yes') },
    { code: 1, output: expect.stringContaining('Nothing was changed') },
  ]);
  expect((await box.get('app')).metadata.annotations).not.toHaveProperty(['windlass.dev/abandon']);
  expect((await onTerminal(box, 'abandon appdeployment/app', 'y\n').result()).code).toBe(0);
  expect(await box.get('app')).toBeUndefined();
});

test('delete namespace tears down in order, with the Secrets still there, and then deletes it', async ({
  box,
  expect,
}) => {
  await box.kube.create(secrets, { ...secret('token'), metadata: box.at('token') });
  const container = { envFrom: [{ secretRef: { name: 'token' } }] };
  await box.create('base', { teardown: box.job('-base $key', '', { container }) });
  await box.provisioned('web', { dependencies: ['base'] });
  const { code, stdout } = await cli(box, `delete namespace ${box.namespace}`).result();
  expect({ code, ledger: box.ledger() }).toEqual({ code: 0, ledger: ['+base', '+web', '-web', '-base value'] });
  expect(stdout).toContain(`namespace/${box.namespace} is gone`);
  expect(await box.kube.get(namespaces, { name: box.namespace })).toBeUndefined();
});

test('with --no-wait, each command still lists what it did for a program', async ({ box, expect }) => {
  const items = async (line) => JSON.parse((await cli(box, `${line} --no-wait -o json`).result()).stdout).items;
  const { apiVersion, kind } = box.manifest('app');
  const did = (result) => [{ apiVersion, kind, ...box.at('app'), result }];
  expect(await items(`apply -f ${file(box, 'app.yaml', box.manifest('app'))}`)).toEqual(did('created'));
  expect(await items('retry appdeployment/app AppDeployments/app')).toEqual(did('retried'));
  expect(await items('delete appdeployment/app')).toEqual(did('deleted'));
});

test('a file can bring its own namespace', async ({ box, expect }) => {
  const namespace = `${box.namespace}-own`;
  const manifests = [
    box.manifest('app', {}, { namespace }),
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
  ];
  const name = file(box, 'own.yaml', ...manifests);
  expect((await cli(box, `apply -f ${name}`).result()).output).toContain(
    `it is in namespace ${namespace}, but -n says`,
  );
  expect((await cli(box, `apply -f ${name} -n ${namespace}`).result()).code).toBe(0);
  expect(box.ledger()).toEqual(['+app']);
});

test("delete -f tears down what is in the file's namespace before it deletes the file's Secret", async ({
  box,
  expect,
}) => {
  const base = file(
    box,
    'base.yaml',
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: box.namespace } },
    secret('token'),
  );
  await cli(box, `apply -f ${base}`).result();
  await box.provisioned('app', {
    teardown: box.job('-app $key', '', { container: { envFrom: [{ secretRef: { name: 'token' } }] } }),
  });
  expect(await cli(box, `delete -f ${base} --no-wait`).result()).toMatchObject({
    code: 1,
    output: expect.stringContaining('--no-wait'),
  });
  const { code, stdout } = await cli(box, `delete -f ${base} -o json`).result();
  expect([code, box.ledger()]).toEqual([0, ['+app', '-app value']]);
  expect(JSON.parse(stdout).items).toEqual([expect.not.objectContaining({ status: expect.anything() })]);
});

test('an Operation is planned, followed and shown by its applications, and its log is that of the failure', async ({
  box,
  expect,
}) => {
  const application = (name, script = '', dependencies = []) => ({
    name,
    dependencies,
    provision: box.job(`+${name}`, script),
    retry: { attempts: 1 },
  });
  const operation = (...applications) =>
    file(box, 'env.yaml', {
      apiVersion: appDeployments.apiVersion,
      kind: 'Operation',
      metadata: { name: 'env' },
      spec: { onFailure: 'Keep', applications },
    });
  const plan = async (name) =>
    JSON.parse((await cli(box, `plan -f ${name} -o json`).result()).stdout).steps.map(
      ({ order = '-', action, what }) => `${order} ${action} ${what}`,
    );
  const broken = application('web', 'echo broken; exit 1', ['db']);

  expect(await plan(operation(application('db'), broken))).toEqual(['1 run db', '2 run web']);
  expect(await cli(box, 'apply -f env.yaml').result()).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/operation\/env\/db +Ready[^]*operation\/env\/web +Failed/),
  });
  const [logs, status] = await Promise.all(
    ['logs', 'status'].map((name) => cli(box, `${name} operation/env`).result()),
  );
  expect(logs.stdout).toBe('broken\n');
  expect(status.stdout).toMatch(/├─ db {2}Ready[^]*└─ web \(after db\) {2}Failed[^]*job\/provision-/);
  expect(await plan(operation(application('db'), application('cache')))).toEqual([
    '1 run cache',
    '2 remove web',
    '- reuse db',
  ]);
});

test('a provider is planned, applied, shown and deleted, and scaling it reuses its init', async ({ box, expect }) => {
  const example = parse(readFileSync(`${ROOT}examples/provider.yaml`, 'utf8'));
  const provider = (spec) =>
    file(box, 'provider.yaml', {
      ...example,
      metadata: { name: box.namespace },
      spec: { ...example.spec, minReadySeconds: 0, ...spec },
    });
  const name = `${example.kind.toLowerCase()}/${box.namespace}`;
  expect((await cli(box, `plan -f ${provider({})}`).result()).stdout).toMatch(/1 +run .* init [^]*2 +run .* rollout /);
  expect((await cli(box, 'apply -f provider.yaml').result()).code).toBe(0);
  const [scaled, status] = await Promise.all(
    [`plan -f ${provider({ runReplicas: 2 })}`, `status ${name}`].map((line) => cli(box, line).result()),
  );
  expect(scaled.stdout).toMatch(/1 +run .* rollout [^]*- +reuse .* init /);
  expect(status.stdout).toMatch(/├─ init {2}Done[^]*└─ run {2}Serving[^]*deployment\/\S+ {2}1\/1 available/);
  expect((await cli(box, `delete ${name}`).result()).code).toBe(0);
});

test('doctor finds nothing wrong with a working installation, and recommends checking authors', async ({
  box,
  expect,
}) => {
  const { code, stdout } = await cli(box, 'doctor -o json').result();
  // Other tests' objects may be waiting their turn on a busy machine.
  const findings = JSON.parse(stdout).items.filter(({ check }) => check !== 'Watcher');
  expect(findings.filter(({ result }) => result !== 'ok')).toMatchObject([
    { check: 'Authors', result: 'warning', remedy: expect.stringContaining('--check-authors') },
  ]);
  expect([code, findings.length]).toEqual([0, 8]);
});

test("apply waits for a dependant that has to run again for its dependency's new outputs", async ({ box, expect }) => {
  const apply = (host: string) => {
    const base = box.manifest('base', { provision: box.job('+base', emit({ host })) });
    const web = box.manifest('web', { dependencies: ['base'], provision: box.job('+web $DEP_BASE_HOST') });
    return cli(box, `apply -f ${file(box, 'both.yaml', base, web)}`).result();
  };
  await apply('old');
  expect((await apply('new')).code).toBe(0);
  expect(box.ledger()).toEqual(['+base', '+web old', '+base', '+web new']);
});
