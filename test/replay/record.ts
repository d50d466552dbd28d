// Records the histories that are missing from test/histories: `npm run build && npx tsx test/replay/record.ts [label]`.
// A label, such as a version, goes into the file names, so that a new set is kept beside the old ones.
import { TestWorkflowEnvironment } from '@temporalio/testing';
import { appDeployments } from '../../api/app-deployment.js';
import { TASK_QUEUE, WAKE_SIGNAL, workflowId } from '../../api/workflows.js';
import { startRig } from '../faults/rig/rig.js';
import { ProviderBox } from '../support/provider-box.js';
import { Sandbox } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { saveHistory } from './histories.js';

const label = process.argv[2] ? `.${process.argv[2]}` : '';
const rig = await startRig();
const { stack } = rig;
let temporal = stack.temporal;

const runOf = (box: Sandbox, name: string) =>
  temporal.workflow.getHandle(workflowId({ kind: appDeployments.kind, ...box.at(name) }));

/** The run that is current now, whichever follows it. */
async function pin(handle) {
  return temporal.workflow.getHandle(handle.workflowId, (await handle.describe()).runId);
}

async function save(path: string, handle, status: string) {
  const run = await until(`${path} to end`, () => handle.describe().then((now) => now.closeTime && now));
  if (run.status.name !== status) throw new Error(`${path} ended as ${run.status.name}`);
  saveHistory(`${run.type}.${path}${label}`, handle.workflowId, await handle.fetchHistory());
}

function startPublic(type: string, box: Sandbox, name: string, spec = {}) {
  const { apiVersion, kind } = appDeployments;
  const args = [type === 'applyResource' ? box.manifest(name, spec) : { apiVersion, kind, ...box.at(name) }];
  return temporal.workflow.start(type, { taskQueue: TASK_QUEUE, workflowId: `${type}-${box.namespace}`, args });
}

/** Wakes the object's run until it continues as new, and records both halves. */
async function outgrow(run, letFinish: () => unknown) {
  const first = await pin(run);
  await until('a new run', async () => {
    await run.signal(WAKE_SIGNAL);
    return (await first.describe()).closeTime;
  });
  const second = await pin(run);
  await letFinish();
  await save('continued-as-new', first, 'CONTINUED_AS_NEW');
  await save('continuation', second, 'COMPLETED');
}

const gated = (box: Sandbox) => ({ provision: box.job('+', box.gate('up')), teardown: box.job('-', box.gate('down')) });

const STORIES = {
  async plain(box: Sandbox) {
    await save('ready', await startPublic('applyResource', box, 'app'), 'COMPLETED');
    await save('ready', runOf(box, 'app'), 'COMPLETED');
    await save('gone', await startPublic('deleteResource', box, 'app'), 'COMPLETED');
    await save('gone', runOf(box, 'app'), 'COMPLETED');
  },
  async dependencies(box: Sandbox) {
    await box.create('app', { dependencies: ['base'] });
    await box.reason('app', 'WaitingForDependencies');
    await box.create('base');
    await save('waited', runOf(box, 'app'), 'COMPLETED');
    await box.delete('base');
    await box.reason('base', 'WaitingForDependants');
    await box.deleted('app');
    await save('waited', runOf(box, 'base'), 'COMPLETED');
  },
  async compensation(box: Sandbox) {
    await save(
      'failed',
      await startPublic('applyResource', box, 'app', { provision: box.job('+', 'exit 1') }),
      'FAILED',
    );
    await save('compensated', runOf(box, 'app'), 'FAILED');
  },
  async rollback(box: Sandbox) {
    await box.provisioned('app', { teardown: box.job('-', '[ -e failed ] || { : > failed; exit 1; }') });
    await box.edit('app', { provision: box.job('+', 'exit 1') });
    await box.phase('app', 'Failed');
    await save('rolled-back', runOf(box, 'app'), 'FAILED');
    await box.deleted('app');
    await save('retried', runOf(box, 'app'), 'COMPLETED');
  },
  async outage(box: Sandbox) {
    const refused = new Set();
    rig.proxy.intercept(({ method, url }) => {
      const first = url.href.includes(box.namespace) && !refused.has(method) && refused.add(method);
      return first ? { code: 503 } : undefined;
    });
    await save('outage', await startPublic('applyResource', box, 'app'), 'COMPLETED');
    await save('outage', runOf(box, 'app'), 'COMPLETED');
  },
  async handover(box: Sandbox) {
    await box.create('app', { provision: gated(box).provision });
    await box.noted('+');
    const run = await pin(runOf(box, 'app'));
    await box.delete('app');
    box.open('up');
    await save('handed-over', run, 'COMPLETED');
  },
  async cancelledProvision(box: Sandbox) {
    const applying = await startPublic('applyResource', box, 'app', { provision: gated(box).provision });
    await box.noted('+');
    for (const run of [applying, runOf(box, 'app')]) await run.cancel().then(() => save('cancelled', run, 'CANCELLED'));
  },
  async cancelledTeardown(box: Sandbox) {
    await box.provisioned('app', { teardown: gated(box).teardown });
    const deleting = await startPublic('deleteResource', box, 'app');
    await box.noted('-');
    for (const run of [deleting, runOf(box, 'app')]) await run.cancel().then(() => save('cancelled', run, 'CANCELLED'));
    await save('failed', await startPublic('deleteResource', box, 'app'), 'FAILED');
    // A teardown never gives up, so the only run that fails is one that finds an earlier cancellation.
    const ref = { kind: appDeployments.kind, ...box.at('app'), uid: (await box.get('app')).metadata.uid };
    const options = { taskQueue: TASK_QUEUE, workflowId: workflowId(ref), args: [ref] };
    await save('failed', await temporal.workflow.start('teardown', options), 'FAILED');
  },
  async long(box: Sandbox) {
    await box.create('app', gated(box));
    await box.noted('+');
    await outgrow(runOf(box, 'app'), () => box.open('up'));
    await box.delete('app');
    await box.noted('-');
    await outgrow(runOf(box, 'app'), () => box.open('down'));
  },
};

const NEVER_READY = { exec: { command: ['false'] }, periodSeconds: 1 };

/** Deletes a provider that claims to serve a kind which always has objects. Gives a function that ends the wait. */
async function holdRemoval(provider: ProviderBox) {
  const serve = (resources) => provider.patch({ status: { resources } }, 'status');
  await serve([{ group: '', version: 'v1', kind: 'Namespace' }]);
  await provider.delete();
  await provider.reason('WaitingForDependants');
  return () => serve(null);
}

const PROVIDER_STORIES = {
  async plain(provider: ProviderBox) {
    await provider.installed();
    await save('ready', provider.workflow(), 'COMPLETED');
    await provider.deleted();
    await save('gone', provider.workflow(), 'COMPLETED');
  },
  async failedInit(provider: ProviderBox) {
    await provider.create({ initCommand: provider.init('exit 1') });
    await provider.reason('InitFailed');
    await save('init-failed', provider.workflow(), 'FAILED');
  },
  async rollback(provider: ProviderBox) {
    await provider.installed();
    await provider.settled();
    await provider.edit({ readinessProbe: NEVER_READY, timeout: '3s' });
    await provider.reason('RolloutFailed');
    await save('rolled-back', provider.workflow(), 'FAILED');
  },
  async compensation(provider: ProviderBox) {
    await provider.create({ readinessProbe: NEVER_READY });
    await provider.reason('RollingOut');
    await provider.edit({ timeout: '1s' });
    await provider.reason('RolloutFailed');
    await save('compensated', provider.workflow(), 'FAILED');
  },
  async handover(provider: ProviderBox) {
    await provider.create({ readinessProbe: NEVER_READY });
    await provider.reason('RollingOut');
    const run = await pin(provider.workflow());
    await provider.delete();
    await save('handed-over', run, 'COMPLETED');
  },
  async cancelledRollout(provider: ProviderBox) {
    await provider.installed();
    await provider.edit({ readinessProbe: NEVER_READY });
    await provider.reason('RollingOut');
    const run = await pin(provider.workflow());
    await run.cancel();
    await save('cancelled', run, 'CANCELLED');
  },
  async cancelledRemoval(provider: ProviderBox) {
    await provider.installed();
    await holdRemoval(provider);
    const run = await pin(provider.workflow());
    await run.cancel();
    await save('cancelled', run, 'CANCELLED');
    // As with a teardown, the only run that fails is one that finds an earlier cancellation.
    const ref = { kind: provider.kind, name: provider.name, uid: (await provider.get()).metadata.uid };
    const options = { taskQueue: TASK_QUEUE, workflowId: workflowId(ref), args: [ref] };
    await save('failed', await temporal.workflow.start('removeProvider', options), 'FAILED');
  },
  async long(provider: ProviderBox) {
    const { box } = provider;
    await provider.create({ initCommand: provider.init(box.gate('up')) });
    await box.noted('init 1');
    await outgrow(provider.workflow(), () => box.open('up'));
    await outgrow(provider.workflow(), await holdRemoval(provider));
  },
};

/** The public workflows continue as new when Temporal suggests it, which by default takes thousands of events. */
async function recordSuggestedContinuations() {
  process.env.USER ??= 'windlass';
  const eager = await TestWorkflowEnvironment.createLocal({
    server: {
      executable: { type: 'existing-path', path: stack.cluster.programs.temporal },
      ip: '127.0.0.1',
      extraArgs: ['--dynamic-config-value', 'limit.historyCount.suggestContinueAsNew=30'],
    },
  });
  try {
    temporal = eager.client;
    await stack.serve('run', { TEMPORAL_ADDRESS: eager.address });
    const box = await Sandbox.create(stack);
    for (const [type, gate] of Object.entries({ applyResource: 'up', deleteResource: 'down' })) {
      const handle = await startPublic(type, box, 'app', gated(box));
      await save('continued-as-new', await pin(handle), 'CONTINUED_AS_NEW');
      box.open(gate);
      await handle.result();
      await save('continuation', handle, 'COMPLETED');
    }
  } finally {
    await eager.teardown();
  }
}

try {
  await rig.startWindlass();
  await Promise.all(
    Object.values(PROVIDER_STORIES).map(async (story) => story(new ProviderBox(await Sandbox.create(stack)))),
  );
  await Promise.all(Object.values(STORIES).map(async (story) => story(await Sandbox.create(stack))));
  await rig.killWindlass();
  await recordSuggestedContinuations();
} finally {
  await rig.stop();
}
