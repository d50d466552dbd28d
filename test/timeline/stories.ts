// Each takes an object through some steps, and says what its runs must then show. `read` waits for a run to end.
import { appDeployments } from '../../api/app-deployment.js';
import { blueprints } from '../../api/blueprint.js';
import { caches } from '../../api/cache.js';
import { operations } from '../../api/operation.js';
import { jobs } from '../../api/objects.js';
import { ownerMarks } from '../../api/names.js';
import { workflowId } from '../../api/workflows.js';
import { saveAnswers } from '../../apps/answers.js';
import { app } from '../faults/kinds/app.js';
import { Trial } from '../faults/rig/trial.js';
import { Environment } from '../operation/environment.js';
import { approve, awaited, planJob } from '../safe-changes/support.js';
import { gone, Platform, Team } from '../self-service/support.js';
import { ChainBox, configMap, widget } from '../supply-chain/chain-box.js';
import { ProviderBox } from '../support/provider-box.js';
import { detailsOf, rowsIn } from '../support/timeline.js';
import { until } from '../support/until.js';
import { oneApp } from '../system/manifests.js';
import { idle, neverReady, SystemBox } from '../system/support.js';

const RELEASE = 'Clean up and remove the finalizer';
const NEVER_READY = { exec: { command: ['false'] }, periodSeconds: 1 };

const isShown = (handle, title: string) =>
  until(`the row "${title}"`, async () =>
    rowsIn((await handle.fetchHistory()).events).some((row) => row.title === title),
  );

export const STORIES = {
  async 'an AppDeployment waits, fails twice and is undone'({ box, read, expect }) {
    const provision = box.job('+queue', `${box.gate('go')}; echo no room for the queue; exit 3`);
    const retry = { attempts: 2, initialBackoff: '3s' };
    await box.create('queue', { provision, retry, dependencies: ['network'] });
    await box.reason('queue', 'WaitingForDependencies');
    await expect
      .poll(() => detailsOf(box.workflow('queue')))
      .toMatch(/^Waiting for network.*Related runs.*%2Fnetwork\)$/s);
    await box.create('network');
    await isShown(box.workflow('queue'), 'Provision, attempt 1 of 2');
    expect(await detailsOf(box.workflow('queue'))).toMatch(/Under way\*\*\s+- Provision, attempt 1 of 2/);
    const opened = Date.now();
    box.open('go');

    const { shown, rows, timers, status } = await read(box.workflow('queue'), 'compensated');
    expect(shown).toEqual(['✗ Provision, attempt 1 of 2', '✗ Provision, attempt 2 of 2', 'Undo: teardown']);
    expect(rows[0].cause).toMatch(/code 3.*no room for the queue/s);
    expect([rows[0].from < opened, rows[0].to > opened]).toEqual([true, true]);
    expect(timers).toEqual(expect.arrayContaining(['Waiting for network', 'Back off 3s']));
    expect(status).toBe('FAILED');
  },

  async 'an AppDeployment is rolled back, swept and torn down'({ box, read, expect }) {
    const { metadata } = await box.create('app', { retry: { attempts: 1 } });
    await box.phase('app', 'Ready');
    expect((await read(box.workflow('app'), 'ready')).shown).toEqual(['Provision, attempt 1 of 1']);
    await box.edit('app', { provision: box.job('+bad', 'exit 1') });
    await box.phase('app', 'Failed');
    expect((await read(box.workflow('app'), 'rolled-back')).shown).toEqual([
      '✗ Provision, attempt 1 of 1',
      'Undo: provision the last good spec',
    ]);

    const spec = box.job('late', box.gate('never'), { pod: { restartPolicy: 'Never' } });
    const marks = ownerMarks({ ...metadata, kind: 'AppDeployment' });
    await box.kube.create(jobs, { metadata: { ...box.at('late'), ...marks }, spec });
    await until('the late Job to go', async () => !(await box.names(jobs)).includes('late'));
    expect((await read(box.workflow('app'), 'swept')).shown).toEqual(['Tidy up or repair its objects']);

    await box.deleted('app');
    expect((await read(box.workflow('app'), 'gone')).shown).toEqual(['Teardown', RELEASE]);
  },

  async 'an AppDeployment is planned, approved, given a slot and checked'({ box, read, expect }) {
    const concurrency = { group: 'pg', limit: 1 };
    await box.create('db', { plan: planJob(box, 'db'), approval: 'Always', concurrency });
    const plan = await awaited(box, 'db');
    await box.create('other', { provision: box.job('+other', box.gate('go')), concurrency });
    await box.noted('+other');
    const approved = Date.now();
    await approve(box, 'db', plan);
    await box.reason('db', 'WaitingForSlot');
    await isShown(box.workflow('db'), 'Wait for a slot');
    box.open('go');
    await box.phase('db', 'Ready');
    const { shown, rows } = await read(box.workflow('db'), 'approved');
    expect(shown).toEqual([
      'Wait for a slot',
      'Plan, attempt 1 of 2',
      'Wait for approval',
      'Wait for a slot',
      'Provision, attempt 1 of 2',
    ]);
    expect([rows[2].from < approved, rows[2].to > approved]).toEqual([true, true]);

    await box.edit('db', { drift: { every: '8s' }, concurrency: null });
    await box.status('db', 'drifted', ({ drift }) => drift?.found);
    await box.annotate('db', 'suspend', 'true');
    expect((await read(box.workflow('db'), 'checked')).shown).toEqual(['Check for drift, attempt 1 of 2']);
  },

  async 'a run is cancelled, retried during its undo, and cancelled again'({ box, read, expect }) {
    const teardown = box.job('-app', box.gate('undo'));
    await box.create('app', { provision: box.job('+app', box.gate('never')), teardown });
    await box.noted('+app');
    await box.workflow('app').cancel();
    await box.noted('-app');
    const first = box.workflow('app', (await box.workflow('app').describe()).runId);
    await box.edit('app', { provision: box.job('+again', box.gate('never')) });
    box.open('undo');
    await box.noted('+again');
    await expect.poll(async () => (await first.describe()).status.name, { timeout: 30_000 }).toBe('CONTINUED_AS_NEW');
    await isShown(box.workflow('app'), 'Provision, attempt 1 of 2');
    await box.workflow('app').cancel();
    const { shown, rows, status } = await read(box.workflow('app'), 'cancelled');
    expect([shown, status]).toEqual([['✗ Provision, attempt 1 of 2', 'Undo: teardown'], 'CANCELLED']);
    expect(rows[0].cause).toContain('the run was cancelled');
    expect((await read(first, 'continued-as-new')).shown.slice(0, 2)).toEqual(shown);
  },

  async 'an Operation has a row for each application'({ box, read, expect }) {
    const env = new Environment(box);
    await env.provisioned([env.app('db'), env.app('api', ['db'])]);
    const { shown, run } = await read(env.workflow, 'ready');
    expect(shown).toEqual(['Provision', 'Provision application db', 'Provision application api']);
    const { operationId } = (await env.get()).status;
    const details = await detailsOf(run);
    expect(details).toContain(encodeURIComponent(`windlass/appdeployment/${box.namespace}/${operationId}-db`));
    expect(details).toContain(`[Operation ${box.namespace.replace('-', '\\-')}/env/db](`);

    await env.edit({ applications: [env.app('db')] });
    await env.phase('Reconciled');
    expect((await read(env.workflow, 'pruned')).shown).toEqual([
      'Provision',
      'Tear down dropped applications',
      'Tear down application api',
    ]);

    await env.edit({ applications: [env.running('db', '+', 'exit 1')] });
    await env.reason('ProvisionFailed');
    const rolledBack = await read(env.workflow, 'rolled-back');
    expect(rolledBack.shown).toEqual([
      '✗ Provision',
      '✗ Provision application db',
      'Undo: back to the last good applications',
      'Roll back application db',
    ]);

    await env.deleted();
    expect((await read(env.workflow, 'gone')).shown).toEqual(['Teardown', 'Tear down application db', RELEASE]);
  },

  async 'an Operation is undone, retried, and expires'({ box, read, expect }) {
    const env = new Environment(box);
    await env.create([env.running('api', '+', '[ -e mended ] || exit 1')], { onExpiry: 'Keep' });
    await env.reason('ProvisionFailed');
    const { shown, rows, status } = await read(env.workflow, 'compensated');
    expect(shown).toEqual([
      '✗ Provision',
      '✗ Provision application api',
      'Undo: teardown',
      'Tear down application api',
    ]);
    expect([rows[0].cause, status]).toEqual([expect.stringContaining('Application api failed'), 'FAILED']);

    await env.edit({ applications: [env.app('api')] });
    await env.phase('Reconciled');
    await read(env.workflow, 'mended');
    await box.kube.merge(operations, env.at, { metadata: { annotations: { 'windlass.dev/suspend': 'true' } } });
    await until('the hold', async () =>
      JSON.stringify(await box.list(appDeployments)).includes('"windlass.dev/held":'),
    );
    expect((await read(env.workflow, 'suspended')).shown).toEqual(['Pass changes on to its applications']);
    await box.kube.merge(operations, env.at, {
      metadata: { annotations: { 'windlass.dev/suspend': null } },
      spec: { ttl: '1s' },
    });
    await env.phase('Expired');
    expect((await read(env.workflow, 'expired')).shown.slice(-2)).toEqual([
      'Expired: teardown',
      'Tear down application api',
    ]);

    await env.edit({ onExpiry: 'Delete' });
    await until('it to go', async () => !(await env.get()));
    const query = `WorkflowId = '${env.workflow.workflowId}' AND WorkflowType = 'provisionOperation'`;
    const handedOver = await until('the run that deleted it', async () => {
      for await (const { workflowId, runId } of box.stack.temporal.workflow.list({ query })) {
        const run = box.stack.temporal.workflow.getHandle(workflowId, runId);
        if (rowsIn((await run.fetchHistory()).events).some(({ step }) => step === 'delete')) return run;
      }
    });
    expect((await read(handedOver, 'handed-over')).shown).toEqual(['Expired: delete the Operation']);
  },

  async 'a Blueprint has a pool and a rollout that halts, and its environment expires'({ box, read, expect }) {
    const platform = new Platform(box);
    const team = new Team(box, box.namespace);
    const run = (kind: string, name: string) =>
      box.stack.temporal.workflow.getHandle(workflowId({ kind, ...box.at(name) }));
    const shown = async (kind: string, name: string, label: string) => (await read(run(kind, name), label)).shown;
    const [db, web] = platform.applications();
    const terms = (applications, fields = {}) => ({
      namespaceSelector: undefined,
      outputs: {},
      template: { applications, ...fields },
    });
    await platform.offer({ ...terms([db, web]), pool: { size: 1 } });
    await platform.pool();
    expect(await shown('Cache', 'preview-pool', 'filled')).toEqual(['Add members']);
    await team.ready('pr');
    expect(await shown('Requirement', 'pr', 'ready')).toEqual(['Provision the environment']);
    await platform.pool();
    await box.kube.merge(caches, box.at('preview-pool'), { spec: { size: 0 } });
    await platform.pool(({ keepAlive, members }) => keepAlive === 0 && members.length === 0);
    await box.kube.merge(caches, box.at('preview-pool'), { spec: { size: 1 } });
    await platform.pool();

    await platform.apply({
      ...terms([db, { ...web, provision: box.job('bad', 'exit 1') }], { onExpiry: 'Keep' }),
      rollout: { strategy: 'Progressive' },
    });
    await platform.status('RolloutHalted');
    await team.status('pr', ({ reason, failedRevision }) => reason === 'Provisioned' && failedRevision);
    expect(await shown('Requirement', 'pr', 'rolled-back')).toEqual([
      '✗ Provision the environment',
      'Undo: back to the earlier revision',
    ]);
    await gone(box, caches, 'preview-pool');
    expect(await shown('Cache', 'preview-pool', 'gone')).toEqual(['Tear down the unclaimed members', RELEASE]);
    await team.patch('pr', { metadata: { annotations: { 'windlass.dev/suspend': 'true' } } });
    await until('the suspension', async () =>
      JSON.stringify(await platform.environments()).includes('"windlass.dev/suspend":"true"'),
    );
    await team.patch('pr', { spec: { ttl: '1s' } });
    await team.status('pr', 'Expired');

    await team.ready('last');
    await box.kube.delete(blueprints, box.at('preview'));
    await platform.status('WaitingForEnvironments');
    await team.deleted('last');
    expect(await shown('Requirement', 'last', 'gone')).toEqual(['Tear down the environment', RELEASE]);
    await team.gone('pr');
    await gone(box, blueprints, 'preview');
    await box.kube.create(caches, {
      metadata: box.at('old'),
      spec: { operationTemplate: { applications: [db] }, expireTime: '2020-01-01T00:00:00Z' },
    });
    await gone(box, caches, 'old');

    // These runs follow each other too closely to be read one by one.
    const query = `WindlassNamespace = '${box.namespace}' AND WindlassKind IN ('Blueprint', 'Requirement', 'Cache')`;
    const titles = await until('every run to be listed', async () => {
      const all = [];
      for await (const { workflowId: id, runId } of box.stack.temporal.workflow.list({ query }))
        all.push(...(await read(box.stack.temporal.workflow.getHandle(id, runId), 'any')).shown);
      return all.filter((title) => title === RELEASE).length === 5 && all;
    });
    expect(titles).toEqual(expect.arrayContaining(['✗ Roll out the revision', 'Delete members', 'Expired: teardown']));
  },

  async 'a provider is installed, rolled back and removed'({ box, read, expect }) {
    const provider = new ProviderBox(box);
    await provider.installed();
    const { shown } = await read(provider.workflow(), 'ready');
    expect(shown).toEqual(['Put its accounts and objects in place', 'Init, attempt 1 of 2', 'Roll out']);
    await provider.edit({ readinessProbe: NEVER_READY, timeout: '2s' });
    await provider.reason('RolloutFailed');
    const failed = await read(provider.workflow(), 'rolled-back');
    expect([failed.shown, failed.status]).toEqual([['✗ Roll out', 'Undo: roll back'], 'FAILED']);
    expect(failed.rows[0].cause).toContain('was not available after 2s');
    await provider.deleted();
    expect((await read(provider.workflow(), 'gone')).shown).toEqual(['Stop its pods', RELEASE]);
  },

  async "a provider's first rollout is undone, and it moves"({ box, read, expect }) {
    const provider = new ProviderBox(box);
    await provider.create({ readinessProbe: NEVER_READY });
    await provider.reason('RollingOut');
    await provider.edit({ timeout: '1s' });
    await provider.reason('RolloutFailed');
    expect((await read(provider.workflow(), 'compensated')).shown.slice(-2)).toEqual([
      '✗ Roll out',
      'Undo: remove the Deployment',
    ]);
    await provider.patch({ status: { namespace: box.namespace } }, 'status');
    await provider.edit({ readinessProbe: null, timeout: '5m' });
    await provider.ready();
    expect((await read(provider.workflow(), 'relocated')).shown[0]).toBe('Leave the old namespace');
  },

  async 'a System deploys, switches, drains and undoes versions'({ box, read, expect }) {
    const system = new SystemBox(box);
    await system.add('a', oneApp({ ui: idle('a') }));
    await system.version('a', 'WaitingForSystem');
    await read(system.workflow(), 'absent');
    await system.create({ release: 'a' });
    await system.reason('SystemReady');
    expect((await read(system.workflow(), 'ready')).shown).toEqual([
      'Put its token, components and Schedules in place',
      'Deploy version a',
      'Publish the routes of version a',
      'Switch the default traffic to version a',
    ]);

    await system.edit({ timeout: '2s' });
    await system.add('b', oneApp({ ui: neverReady() }));
    await system.version('b', 'DeployFailed');
    const failed = await read(system.workflow(), 'compensated');
    expect(failed.shown).toEqual(['✗ Deploy version b', 'Undo: remove the components of version b']);
    expect([failed.rows[0].cause, failed.status]).toEqual([
      expect.stringContaining('Not available after 2s'),
      'FAILED',
    ]);

    await system.delete();
    await until('it to go', async () => !(await system.get()));
    const removal = await until('its removal', async () => {
      const query = `WorkflowId = '${system.workflow().workflowId}' AND WorkflowType = 'removeSystem'`;
      for await (const { workflowId, runId } of box.stack.temporal.workflow.list({ query }))
        return box.stack.temporal.workflow.getHandle(workflowId, runId);
    });
    expect((await read(removal, 'gone')).shown).toEqual(
      expect.arrayContaining(['Switch the default traffic to no version', 'Drain version a', RELEASE]),
    );
  },

  async 'a Workload has a row for each step of its chain'({ box, read, expect }) {
    const chain = await new ChainBox(box).grantAll();
    const images = [{ name: 'built', resource: 'build' }];
    await chain.chain([
      chain.step('build', { template: widget('build'), imagePath: '.status.image' }),
      chain.step('deploy', { template: configMap('app', { image: '$(image)$' }) }, { images }),
    ]);
    await chain.workload();
    await chain.reason('MissingValueAtPath');
    await chain.setStatus('build', { image: 'built' });
    expect((await read(chain.workflow(), 'ready')).shown).toEqual([
      'Stamp what has changed',
      'Step build',
      'Step deploy',
    ]);
    await chain.setStatus('build', { image: { not: 'text' } });
    await chain.reason('TemplateRejectedByAPIServer');
    const { shown, status } = await read(chain.workflow(), 'failed');
    // Each further look tries the refused write again.
    expect([shown.slice(0, 2), status]).toEqual([['✗ Stamp what has changed', '✗ Step deploy'], 'FAILED']);
  },

  async 'a Deliverable has a row for its gate, and a Runnable for its run'({ box, read, expect }) {
    const { delivery, runner } = await new ChainBox(box).grantAll();
    const gate = { template: widget('gate'), observedMatches: [{ input: 'kind', output: 'status.kind' }] };
    await delivery.chain([
      delivery.step('source', { template: configMap('source'), urlPath: 'kind', revisionPath: 'kind' }),
      delivery.step('gate', gate, { deployment: { resource: 'source' } }),
    ]);
    await runner.runTemplate({ template: widget('run') });
    await Promise.all([delivery.workload(), runner.runnable()]);
    await Promise.all([delivery.reason('ConditionNotMet'), runner.reason('Unknown')]);
    await delivery.setStatus('gate', { kind: 'Widget' });
    await runner.setStatus('run', { conditions: [{ type: 'Succeeded', status: 'False', message: '3 tests failed' }] });
    expect((await read(delivery.workflow(), 'ready')).shown).toEqual([
      'Stamp what has changed',
      'Step source',
      'Step gate',
    ]);
    const { shown, rows } = await read(runner.workflow(), 'failed');
    expect([shown, rows[1].cause]).toEqual([
      ['Stamp what has changed', '✗ Step run'],
      expect.stringContaining('3 tests failed'),
    ]);
  },

  async 'an App is undone, installed, refreshed, rolled back and removed'({ rig, read, expect }) {
    const trial = await Trial.create(rig, app);
    const { kube } = trial.box;
    const shown = async (name: string) => (await read(trial.workflow('app'), name)).shown;
    const retry = { attempts: 1 };
    await trial.apply('app', { step: 'first', fails: true, spec: { retry } });
    await trial.reason('app', 'InstallFailed');
    const failed = await read(trial.workflow('app'), 'compensated');
    expect(failed.shown).toEqual(['✗ Install, attempt 1 of 1', 'Undo: remove what was installed']);
    expect([failed.rows[0].cause, failed.status]).toEqual([expect.stringContaining('Apply failed'), 'FAILED']);

    const answersSecret = await saveAnswers(kube, await trial.get('app'), { token: 'abcd' });
    await trial.provision('app', { spec: { retry, answersSecret } });
    expect(await shown('ready')).toEqual(['Install, attempt 1 of 1']);
    await trial.provision('app', { spec: { retry } });
    expect(await shown('ready')).toEqual(['Update, attempt 1 of 1', 'Delete answers that are no longer used']);

    // As if an App that linked to it had gone.
    const linkedBy = [{ ...trial.at('gone'), revision: 'gone' }];
    await kube.merge(app.kind, trial.at('app'), { status: { linkedBy } }, 'status');
    await trial.sees('app', 'refreshed', ({ status }) => !status.linkedBy?.length);
    expect(await shown('refreshed')).toEqual(['Apply changed links and put objects back']);

    await trial.apply('app', { step: 'bad', fails: true, spec: { retry } });
    await trial.reason('app', 'UpdateFailed');
    expect(await shown('rolled-back')).toEqual(['✗ Update, attempt 1 of 1', 'Undo: put the last good spec back']);
    await trial.delete('app');
    await trial.gone('app');
    expect(await shown('gone')).toEqual(['Remove', RELEASE]);
  },
};
