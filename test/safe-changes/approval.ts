import { appDeployments } from '../../api/app-deployment.js';
import { operations } from '../../api/operation.js';
import { Windlass } from '../../sdk/index.js';
import { Environment } from '../operation/environment.js';
import { cli, file } from '../support/cli.js';
import { feature as test } from '../support/feature.js';
import { grant } from '../support/rights.js';
import { emit } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { annotateApproval, approve, awaited, planJob, succeeds } from './support.js';

const EDITOR = [
  { apiGroups: [operations.group], resources: ['appdeployments', 'operations'], verbs: ['get', 'patch'] },
  { apiGroups: ['batch'], resources: ['jobs'], verbs: ['create'] },
];
const APPROVER = [...EDITOR, { ...EDITOR[0], verbs: ['approve'] }];

export function approval() {
  test('an update waits with its plan, and an approval covers that plan alone', async ({ box, expect }) => {
    const version = (name) => box.job(name, emit({ host: 'pg' }));
    await box.provisioned('db', { provision: version('v1'), plan: planJob(box, 'db'), approval: 'Updates' });
    await box.edit('db', { provision: version('v2') });
    const first = await awaited(box, 'db');
    expect(first).toMatchObject({ changes: true, summary: '1 to add' });
    const log = await succeeds(cli(box, 'logs appdeployment/db'));
    expect([log.includes('planning pg'), log.includes('failed')]).toEqual([true, false]);

    await box.edit('db', { provision: version('v3') });
    const second = await awaited(box, 'db', first);
    await approve(box, 'db', first);
    const stale = await cli(box, `approve appdeployment/db --plan ${first.id}`).result();
    expect([stale.code, stale.output]).toEqual([1, expect.stringContaining(second.id)]);
    await succeeds(cli(box, 'approve appdeployment/db'));
    expect(box.ledger()).toEqual(['v1', '?db', '?db', 'v3']);

    // The annotation is still there, and the spec is the same.
    await box.annotate('db', 'rerun', '1');
    await awaited(box, 'db', second);
    await box.deleted('db');
    expect(box.ledger().slice(4)).toEqual(['?db', '-db']);
    expect(await box.leftovers()).toEqual([]);
  });

  test('no changes need no approval, a failed plan undoes nothing, and an undo waits for nobody', async ({
    box,
    expect,
  }) => {
    box.open('same');
    await box.provisioned('db', { plan: planJob(box, 'db'), approval: 'Always' });
    await box.edit('db', { provision: box.job('v2', 'exit 1'), plan: box.job('?bad', 'echo no lock; exit 1') });
    expect((await box.reason('db', 'PlanFailed')).ready.message).toMatch(/no lock.*nothing to undo/s);
    await box.edit('db', { plan: box.job('?silent') });
    await approve(box, 'db', await awaited(box, 'db'));
    await box.reason('db', 'ProvisionFailed');
    expect(box.ledger()).toEqual(['?db', '+db', '?bad', '?bad', '?silent', 'v2', 'v2', '+db']);
  });

  test('only an approver may approve or weaken approval, and only in their own name', async ({ box, expect }) => {
    const env = new Environment(box);
    await Promise.all([grant(box.kube, box.namespace, 'eve', EDITOR), grant(box.kube, box.namespace, 'ann', APPROVER)]);
    await box.create('db', { approval: 'Always' });
    const { id } = await awaited(box, 'db');
    const eve = box.kube.as('eve');
    await expect(annotateApproval(box, 'db', id, 'eve')).rejects.toThrow('eve may not approve');
    await expect(annotateApproval(box, 'db', id, 'ann', 'bob')).rejects.toThrow('approved-by=ann');
    for (const weaker of ['Updates', null])
      await expect(eve.merge(appDeployments, box.at('db'), { spec: { approval: weaker } })).rejects.toThrow(
        'weakening',
      );
    const windlass = new Windlass(box.stack.temporal);
    const annotations = {
      'windlass.dev/approve': id,
      'windlass.dev/approved-by': 'system:serviceaccount:windlass:windlass',
    };
    await expect(windlass.apply(box.manifest('db', { approval: 'Always' }, { annotations }))).rejects.toThrow(
      'verb approve',
    );
    await expect(windlass.apply(box.manifest('db', { approval: 'Never' }))).rejects.toThrow('Weakening');
    expect(box.ledger()).toEqual([]);
    await annotateApproval(box, 'db', id, 'ann');
    expect((await box.phase('db', 'Ready')).history).toMatchObject([{ approvedBy: ['ann'], outcome: 'Succeeded' }]);

    const guarded = env.app('pg', [], { approval: 'Updates' });
    await env.provisioned([guarded, env.app('other')]);
    await env.annotate('suspend', 'true');
    const edit = (...applications) => eve.merge(operations, env.at, { spec: { applications } });
    await expect(edit(env.app('pg'))).rejects.toThrow('weakening');
    await expect(edit(env.app('sql', [], { previousNames: ['pg'] }))).rejects.toThrow('weakening');
    await edit(env.app('other'));
    await expect(edit(env.app('pg'))).rejects.toThrow('weakening');
    await edit(guarded);
  });

  test('an Operation says what awaits approval, and its rollback needs none', async ({ box, expect }) => {
    const env = new Environment(box);
    const db = (entry) => env.running('db', entry, '', [], { plan: planJob(box, 'db'), approval: 'Updates' });
    await env.provisioned([db('v1'), env.app('api', ['db'])]);
    const { apiVersion, kind } = operations;
    const spec = { applications: [db('v2'), env.running('api', 'broken', 'exit 1', ['db'])] };
    const applying = cli(
      box,
      `apply -f ${file(box, 'env.yaml', { apiVersion, kind, metadata: { name: 'env' }, spec })}`,
    );
    await applying.says(/AwaitingApproval.*1 to add.*windlass approve operation\/env\/db -n \S+ --plan \w+/);
    const [, approver] = /^(\S+) approved/m.exec(await succeeds(cli(box, 'approve operation/env --no-wait')));
    expect((await applying.result()).code).toBe(1);
    expect(box.ledger()).toEqual(['v1', '+api', '?db', 'v2', 'broken', '+api', 'v1']);
    expect((await env.get()).status.history.at(-1)).toMatchObject({ outcome: 'Failed', approvedBy: [approver] });

    // The rollback has left nothing behind that would let its provision through again.
    await env.edit({ applications: [db('v1'), env.app('api', ['db'])] });
    await env.phase('Reconciled');
    await env.annotate('rerun', '1');
    await env.reason('AwaitingApproval');
    await env.edit({ ttl: '1s' });
    await env.gone();
    expect(box.ledger().slice(7)).toEqual(['?db', '-api', '-db']);
  });

  test("a rollback neither approves nor repeats another application's rerun", async ({ box, expect }) => {
    const env = new Environment(box);
    const db = env.running('db', '+db', '[ ! -e broken ] || exit 1', [], { approval: 'Updates' });
    await env.provisioned([db, env.running('web', '?web', '')]);
    const child = await env.child('db');
    await box.annotate(child, 'rerun', '1');
    const first = await awaited(box, child);
    await env.edit({ applications: [db, env.running('web', '?bad', 'exit 1')] });
    await env.says(/last good applications are back/);
    await box.annotate(child, 'retry', '1');
    box.open('broken');
    await approve(box, child, await awaited(box, child, first));
    await box.reason(child, 'ProvisionFailed');
    await env.edit({ applications: [db, env.running('web', '?good', '')] });
    await env.says(/Application db failed.*last good applications are back/s);
    expect(box.ledger().filter((line) => line === '+db')).toHaveLength(2);
  });

  test('an application that looks renamed is approved as an update', async ({ box, expect }) => {
    const env = new Environment(box);
    const db = env.app('db', [], { approval: 'Updates' });
    await Promise.all([env.provisioned([db]), grant(box.kube, box.namespace, 'eve', EDITOR)]);
    const spec = { applications: [{ ...db, name: 'sql', approval: 'Never' }] };
    await expect(box.kube.as('eve').merge(operations, env.at, { spec })).rejects.toThrow('weakening');
    await env.edit({ applications: [{ ...db, name: 'sql', deletionPolicy: 'Protect' }] });
    await env.reason('AwaitingApproval');
    expect(box.ledger()).toEqual(['+db']);
  });

  test('the typed client is told of a plan, and approves it with its own credentials', async ({ box, expect }) => {
    const windlass = new Windlass(box.stack.temporal);
    const manifest = box.manifest('db', { plan: planJob(box, 'db'), approval: 'Always' });
    const address = { apiVersion: manifest.apiVersion, kind: manifest.kind, ...box.at('db') };
    let plan;
    const applying = windlass.apply(manifest, { onProgress: ({ plans }) => (plan ??= plans?.[0]) });
    expect((await until('the plan', () => plan)).summary).toBe('1 to add');
    const { kubeconfig } = box.stack.cluster;
    await expect(windlass.approve(address, 'other', { kubeconfig })).rejects.toThrow('does not await approval');
    const approver = await windlass.approve(address, plan.id, { kubeconfig });
    expect((await applying).history[0].approvedBy).toEqual([approver]);
  });

  test('bad settings are refused with the field named', async ({ box, expect }) => {
    const env = new Environment(box);
    const plan = planJob(box, 'db');
    for (const [fields, named] of [
      [{ drift: { every: '1h' } }, 'drift needs plan'],
      [{ plan, drift: { every: '4s' } }, 'drift.every'],
      [{ concurrency: { group: 'pg', limit: 0 } }, 'concurrency.limit'],
      [{ rerunOn: [{}] }, 'rerunOn[0]'],
      [{ approval: 'Sometimes' }, 'approval'],
    ]) {
      await expect(box.create('db', fields)).rejects.toThrow(named);
      await expect(env.create([env.app('db', [], fields)])).rejects.toThrow(named);
    }
    const clash = [env.app('db'), env.app('database', [], { previousNames: ['db'] })];
    await expect(env.create(clash)).rejects.toThrow('previousNames of database has "db", which is still in use');
    await box.create('db', { plan: { ...plan, parallelism: -1 }, approval: 'Always' });
    expect((await box.reason('db', 'InvalidSpec')).ready.message).toContain('spec.plan.parallelism');
  });
}
