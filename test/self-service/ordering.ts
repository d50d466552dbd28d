import { blueprints, offers } from '../../api/blueprint.js';
import { jobs, namespaces, roleBindings, secrets } from '../../api/objects.js';
import { operations } from '../../api/operation.js';
import { requirements } from '../../api/requirement.js';
import { readSecretOutputs } from '../../inspect/environments.js';
import { Kube } from '../../platform/kube/client.js';
import { Windlass } from '../../sdk/index.js';
import { succeeds } from '../safe-changes/support.js';
import { cli, file } from '../support/cli.js';
import { ROOT, windlass } from '../support/command.js';
import { feature as test } from '../support/feature.js';
import { until } from '../support/until.js';
import { gone, Platform, statusOf } from './support.js';

const EXAMPLE = `${ROOT}examples/self-service`;

export function ordering() {
  test('the example works with the credentials of a developer, who can reach nothing else', async ({
    stack,
    box,
    expect,
  }) => {
    const admin = (...args: string[]) => succeeds(windlass(args, { env: { KUBECONFIG: stack.cluster.kubeconfig } }));
    await admin('apply', '-f', `${EXAMPLE}/platform.yaml`, '-f', `${EXAMPLE}/team.yaml`);
    const kubeconfig = await stack.cluster.serviceAccountKubeconfig('team-a', 'dev');
    const dev = Kube.connect({ kubeconfig });
    const run = (line: string) => windlass([...line.split(' '), '-n', 'team-a'], { env: { KUBECONFIG: kubeconfig } });
    await until('the offer', async () =>
      (await dev.list(offers)).some(({ spec }) => spec.namespaces.includes('team-a')),
    );
    expect(await succeeds(run('env blueprints'))).toMatch(/platform\/preview.*72h[^]*branch.*required[^]*small\|large/);
    const refused = await run('env create pr-42 --blueprint preview --set brnach=x --ttl 80000h').result();
    expect([refused.code, refused.output]).toEqual([1, expect.stringMatching(/Did you mean branch[^]*at most 72h/)]);

    const created = await succeeds(
      run('env create pr-42 --blueprint platform/preview --set branch=fix-cart --show-secrets'),
    );
    expect(created).toMatch(/url: https:\/\/fix-cart.shop.example\/\n {2}password: [0-9a-f]{24}/);
    expect(await succeeds(run(`plan -f ${EXAMPLE}/order.yaml`))).toMatch(/run +requirement\/pr-43/);
    await succeeds(run(`apply -f ${EXAMPLE}/order.yaml`));
    const { status } = await dev.get(requirements, { namespace: 'team-a', name: 'pr-42' });
    await succeeds(run('env extend pr-42 24h'));
    const later = new Date(Date.parse(status.expiresAt) + 86_400_000).toISOString().replace('.000', '');
    await until('the extension', async () => (await succeeds(run('env list'))).includes(later));
    expect((await run('env extend pr-42 72h').result()).output).toContain('at most 72h');
    expect(await succeeds(run('status requirement/pr-42'))).toMatch(/db.*Ready[^]*web.*Ready/);

    const template = { applications: [{ name: 'mine', provision: box.job('+mine') }] };
    for (const attempt of [
      dev.get(secrets, { namespace: 'platform', name: 'cloud' }),
      dev.get(blueprints, { namespace: 'platform', name: 'preview' }),
      dev.delete(operations, { namespace: 'platform', name: status.operationName }),
      dev.list(secrets, { namespace: 'team-a' }),
      dev.list(requirements, { namespace: box.namespace }),
      dev.create(jobs, { metadata: { namespace: 'team-a', name: 'mine' }, spec: box.job('+mine') }),
      dev.create(requirements, { metadata: { namespace: 'team-a', name: 'mine' }, spec: { template } }),
      dev.merge(requirements, { namespace: 'team-a', name: 'pr-42' }, { status: { operationName: 'other' } }, 'status'),
    ].map((request) =>
      request.then(
        () => 'allowed',
        ({ code }) => code,
      ),
    ))
      expect(await attempt).toBe(403);
    await succeeds(run('env delete pr-42 pr-43'));
    dev.close();
    expect(await stack.kube.list(secrets, { namespace: 'team-a' })).toEqual([]);
    expect((await stack.kube.list(roleBindings, { namespace: 'team-a' })).map(({ metadata }) => metadata.name)).toEqual(
      ['developers'],
    );
    await admin('delete', '-f', `${EXAMPLE}/platform.yaml`);
  });

  test('an order that is refused runs nothing, and begins once it is allowed', async ({ box, expect }) => {
    const platform = new Platform(box);
    const [team, outsider] = await Promise.all([platform.team(), platform.team(false)]);
    await team.order('early', { parameters: { brnch: 'x' } });
    await team.status('early', 'BlueprintNotFound');
    await platform.offer({ limits: { ttl: '1h', perNamespace: 1 } });
    expect((await team.status('early', 'InvalidParameters')).message).toContain(
      'parameters.brnch is unknown. Did you mean branch?',
    );
    await Promise.all([outsider.order('far'), team.order('long', { ttl: '80000h' })]);
    expect((await outsider.status('far', 'OrderRefused')).message).toContain('may not order');
    expect((await team.status('long', 'OrderRefused')).message).toContain('at most 1h');
    expect([box.ledger(), await platform.environments()]).toEqual([[], []]);

    const racing = ['a', 'b', 'c'];
    await Promise.all(racing.map((name) => team.order(name)));
    const [first] = await until(
      'one environment',
      async () => (await platform.environments()).length > 0 && platform.environments(),
    );
    const winner = first.metadata.annotations['windlass.dev/requirement'].split('/')[1];
    await team.status(winner, 'Provisioned');
    const [next, last] = racing.filter((name) => name !== winner);
    for (const name of [next, last])
      expect((await team.status(name, 'OrderRefused')).message).toContain('allows 1 environments');
    await team.deleted(last);
    await team.deleted(winner);
    await team.status(next, 'Provisioned');
    expect(box.ledger()).toEqual(['+db', `+web ${winner}`, `-web ${winner}`, '-db', '+db', `+web ${next}`]);
  });

  test('a failure says why, an edit mends it, and only the exports cross over', async ({ box, expect }) => {
    const platform = new Platform(box);
    const [team] = await Promise.all([platform.team(), platform.offer()]);
    await team.order('pr', { parameters: { branch: 'broken' } });
    expect((await team.status('pr', 'ProvisionFailed')).message).toMatch(/web failed.*ERROR: no such branch/s);
    await team.patch('pr', { metadata: { annotations: { 'windlass.dev/retry': '1' } } });
    await box.noted('+web broken', 2);
    await team.status('pr', 'ProvisionFailed');
    await platform.offer({ outputs: { url: 'web.url' } });
    await team.status('pr', ({ message }) => message.includes('set spec.blueprint.revision to 2'));
    expect(await succeeds(cli(team.box, 'logs requirement/pr'))).toContain('ERROR: no such branch');
    await team.patch('pr', {
      metadata: { annotations: { 'windlass.dev/suspend': 'true' } },
      spec: { parameters: { branch: 'good' }, readers: [{ kind: 'User', name: 'ann' }] },
    });
    await team.status('pr', 'Suspended');
    await team.patch('pr', { metadata: { annotations: { 'windlass.dev/suspend': null } } });
    const status = await team.status('pr', 'Provisioned');
    expect([status.outputs, JSON.stringify(status).includes('correct-horse')]).toEqual([
      { url: 'https://good/' },
      false,
    ]);
    expect((await box.kube.get(secrets, team.box.at('pr-outputs'))).data).toEqual({ password: btoa('correct-horse') });

    await box.kube.delete(secrets, team.box.at('pr-outputs'));
    await succeeds(cli(team.box, 'retry requirement/pr'));
    await until('the Secret to be put back', () => box.kube.exists(secrets, team.box.at('pr-outputs')));
    expect(await succeeds(cli(team.box, 'env show pr --show-secrets'))).toContain('password: correct-horse');

    const isReadable = () => box.kube.exists(roleBindings, team.box.at('pr-outputs'));
    expect(await isReadable()).toBe(true);
    await team.patch('pr', { spec: { parameters: { branch: 'Not valid' }, readers: [] } });
    await team.status('pr', 'InvalidParameters');
    expect(await isReadable()).toBe(false);

    await box.kube.delete(operations, box.at(status.operationName));
    await team.status('pr', 'EnvironmentLost');
    expect(await team.box.names(secrets)).toEqual([]);
    await expect(readSecretOutputs(box.kube, { metadata: team.box.at('pr'), status })).rejects.toThrow(
      'The Secret pr-outputs is gone',
    );
  });

  test("an environment goes with its team's namespace or its finalizer, and the Blueprint waits for that", async ({
    box,
    expect,
  }) => {
    const platform = new Platform(box);
    const [team, other] = await Promise.all([platform.team(), platform.team(), platform.offer()]);
    await Promise.all([team.ready('one'), other.ready('two', { ttl: '1h' })]);
    await box.kube.delete(blueprints, box.at('preview'));
    expect((await platform.status('WaitingForEnvironments')).message).toContain(`${team.box.namespace}/one`);
    await expect(box.kube.delete(namespaces, { name: box.namespace })).rejects.toThrow('still owes a teardown');
    await other.order('late');
    await other.status('late', 'OrderRefused');
    expect((await cli(other.box, 'env extend two 1h').result()).output).toContain('no longer on offer');

    await box.kube.delete(namespaces, { name: team.box.namespace });
    await other.patch('two', { metadata: { annotations: { 'windlass.dev/suspend': 'true' } } });
    await box.kube.delete(requirements, other.box.at('two'));
    await other.status('two', 'Suspended');
    await other.patch('two', { metadata: { finalizers: null } });
    await gone(box, blueprints, 'preview');
    expect(
      box
        .ledger()
        .filter((line) => line.startsWith('-'))
        .sort(),
    ).toEqual(['-db', '-db', '-web one', '-web two']);
    expect([await box.leftovers(), await box.kube.get(offers, { name: `${box.namespace}.preview` })]).toEqual([
      [],
      undefined,
    ]);
  });

  test('it expires although it is suspended, and is made again only when someone extends it', async ({
    box,
    expect,
  }) => {
    const platform = new Platform(box);
    const template = { applications: platform.applications(), onExpiry: 'Keep' };
    const [team] = await Promise.all([platform.team(), platform.offer({ template })]);
    await team.ready('pr');
    await team.patch('pr', { metadata: { annotations: { 'windlass.dev/suspend': 'true' } }, spec: { ttl: '1s' } });
    await team.status('pr', 'Expired');
    expect([box.ledger(), await platform.environments()]).toEqual([['+db', '+web pr', '-web pr', '-db'], []]);
    await team.patch('pr', { metadata: { annotations: { 'windlass.dev/suspend': null } }, spec: { ttl: '1h' } });
    await team.status('pr', 'Provisioned');
    await platform.apply();
    await platform.status('Offered');
    await team.patch('pr', { spec: { ttl: '1s' } });
    await team.gone('pr');
    expect(box.ledger().slice(-2)).toEqual(['-web pr', '-db']);
  });

  test('a Blueprint that is not valid says which field, and its last revision stays on offer', async ({
    box,
    expect,
  }) => {
    const platform = new Platform(box);
    const [team] = await Promise.all([platform.team(), platform.offer()]);
    const bad = { template: { applications: platform.applications('$(params.branch)$') } };
    const manifest = {
      apiVersion: blueprints.apiVersion,
      kind: blueprints.kind,
      metadata: { name: 'preview' },
      spec: platform.spec(bad),
    };
    expect((await cli(box, `plan -f ${file(box, 'bad.yaml', manifest)}`).result()).output).toContain(
      'could become shell',
    );
    await platform.apply(bad);
    expect((await platform.status('InvalidSpec')).message).toContain(
      'applications[web]: provision.template.spec.containers[0].command[2]',
    );
    const order = { apiVersion: requirements.apiVersion, kind: requirements.kind, metadata: team.box.at('pr') };
    const spec = { blueprint: { name: 'preview', namespace: box.namespace }, parameters: { branch: 'pr' } };
    expect(await new Windlass(box.stack.temporal).apply({ ...order, spec })).toMatchObject({
      blueprintRevision: 1,
      outputs: { url: 'https://pr/' },
    });
    await expect(team.patch('pr', { spec: { blueprint: { namespace: 'other' } } })).rejects.toThrow(
      'cannot be changed',
    );
    await statusOf(box, blueprints, 'preview', ({ environments }) => environments === 1);
  });
}
