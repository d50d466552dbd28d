// Workloads and Deliverables through four steps, each of which needs the one before it.
import { fileURLToPath } from 'node:url';
import { isReady } from '../../api/conditions.js';
import type { Kind } from '../../api/kind.js';
import { crdFor, crds } from '../../api/manifests/crds.js';
import { configMaps, events } from '../../api/objects.js';
import { ChainBox, configMap, installCrd, widget, widgets } from '../supply-chain/chain-box.js';
import { Sandbox } from '../support/sandbox.js';
import type { Stack } from '../support/stack.js';
import { until } from '../support/until.js';
import { Arrivals } from './arrivals.js';
import { type Bench, median } from './bench.js';
import { type Contender, CREATORS, inParallel, timed } from './contenders.js';
import { atMost, below, type Result } from './report.js';
import type { Settings } from './rows.js';

const NAME = '$(workload.metadata.name)$';
const OUTPUTS = 15;
const EMPTY_QUEUE = 'bench-empty';

/** The floor's owners: the same schema in another group, where Windlass does not see them. */
const twinsOf = (kind: Kind) => ({
  ...kind,
  group: 'bench.windlass.dev',
  apiVersion: 'bench.windlass.dev/v1alpha1',
  crd: {},
});
const stamps = (step: string, value: string) => configMap(`${NAME}-${step}`, { value });
const SOURCE = { template: stamps('source', `url of ${NAME}`), urlPath: '.data.value', revisionPath: '.metadata.uid' };

const after = (resource: string) => [{ name: 'input', resource }];

async function installChain(stack: Stack, source = {}) {
  const chain = await new ChainBox(await Sandbox.create(stack)).grantAll();
  await chain.chain([
    chain.step('source', { ...SOURCE, ...source }),
    chain.step(
      'image',
      { template: stamps('image', '$(source.url)$'), imagePath: '.data.value' },
      { sources: after('source') },
    ),
    chain.step(
      'config',
      { template: stamps('config', '$(image)$'), configPath: '.data.value' },
      { images: after('image') },
    ),
    chain.step('deploy', { template: stamps('deploy', '$(config)$') }, { configs: after('config') }),
  ]);
  return chain;
}

async function installDelivery(stack: Stack) {
  const { delivery } = await new ChainBox(await Sandbox.create(stack)).grantAll();
  const observedMatches = [{ input: '.data.value', output: '.data.value' }];
  const gate = (name: string, resource: string) =>
    delivery.step(
      name,
      { template: stamps(name, '$(deployment.url)$'), observedMatches },
      { deployment: { resource } },
    );
  await delivery.chain([
    delivery.step('source', SOURCE),
    gate('staging', 'source'),
    gate('production', 'staging'),
    delivery.step('deploy', { template: stamps('deploy', '$(source.url)$') }, { sources: after('production') }),
  ]);
  return delivery;
}

/** Gives the sample's account its rights, which is not timed. */
function grant(stack: Stack, namespace: string) {
  return new ChainBox({ kube: stack.kube, namespace, at: (name) => ({ namespace, name }) } as Sandbox).grantAll();
}

function windlass(owners: Kind, labels: object): Contender {
  return {
    name: 'Windlass',
    async run(stack, namespace, { count }) {
      await grant(stack, namespace);
      const ready = await new Arrivals(stack.kube, owners, namespace, isReady).open();
      return timed(async () => {
        const create = (index) =>
          stack.kube.create(owners, { metadata: { namespace, name: `app-${index}`, labels }, spec: {} });
        await inParallel(count, CREATORS, create);
        await ready.reach(count);
      }).finally(() => ready.close());
    },
  };
}

/**
 * For each step Windlass writes status, the object and an Event, and at the end status and an Event. `lean` leaves out
 * all but the objects and the last status. `model` is an owner that Windlass has finished, and one of its objects.
 */
function floor(twins: Kind, model, lean: boolean): Contender {
  async function one({ kube, temporal }: Stack, namespace: string, name: string) {
    const account = kube.as(`system:serviceaccount:${namespace}:default`);
    const { labels } = model.workload.metadata;
    let twin = await kube.create(twins, { metadata: { namespace, name, labels }, spec: {} });
    const setStatus = async (status) => {
      twin = await kube.replace(
        twins,
        { ...twin, metadata: { ...twin.metadata, managedFields: undefined }, status },
        'status',
      );
    };
    const involvedObject = { apiVersion: twins.apiVersion, kind: twins.kind, namespace, name, uid: twin.metadata.uid };
    const ownerReferences = [{ ...involvedObject, namespace: undefined, controller: true, blockOwnerDeletion: true }];
    const pending: Promise<unknown>[] = [
      temporal.workflow.execute('empty', { taskQueue: EMPTY_QUEUE, workflowId: `${namespace}/${name}` }),
    ];
    const announce = (step) =>
      lean ||
      pending.push(
        kube.create(events, {
          metadata: { namespace, name: `${name}-${step}` },
          involvedObject,
          reason: 'Bench',
          message: step,
        }),
      );
    const strays = [];
    for (const { name: step, stampedRef: ref } of model.workload.status.resources) {
      if (!lean) await setStatus({ strays: (strays.push({ step, ref }), strays) });
      const metadata = { namespace, name: `${name}-${step}`, labels: model.stamped.metadata.labels, ownerReferences };
      await account.apply(configMaps, { metadata, data: model.stamped.data });
      announce(step);
    }
    await setStatus(model.workload.status);
    announce('ready');
    await Promise.all(pending);
  }
  return {
    name: lean ? 'lean floor' : 'floor',
    async run(stack, namespace, { count }) {
      await grant(stack, namespace);
      return timed(() => inParallel(count, CREATORS, (index) => one(stack, namespace, `app-${index}`)));
    },
  };
}

/** A process can install only one. */
let runtime: unknown;

async function withEmptyWorker<R>({ cluster }: Stack, work: () => Promise<R>): Promise<R> {
  const { DefaultLogger, NativeConnection, Runtime, Worker } = await import('@temporalio/worker');
  runtime ??= Runtime.install({ logger: new DefaultLogger('ERROR'), shutdownSignals: [] });
  const connection = await NativeConnection.connect({ address: cluster.temporal.address });
  const workflowsPath = fileURLToPath(new URL('empty-workflow.js', import.meta.url));
  const worker = await Worker.create({ connection, taskQueue: EMPTY_QUEUE, workflowsPath });
  return worker.runUntil(work).finally(() => connection.close());
}

async function burst(bench: Bench, settings: Settings, chain: ChainBox, limit: number): Promise<Result> {
  const { stack } = bench;
  const { owners } = chain;
  const twins = twinsOf(owners);
  await stack.kube.apply(crds, crdFor(twins).object);
  await until("the floor's kind", () => stack.kube.discover(twins.apiVersion, twins.kind));
  await chain.workload();
  await chain.reason('Ready');
  const model = { workload: await chain.get(owners, 'app'), stamped: await chain.get(configMaps, 'app-deploy') };
  const contenders = [
    floor(twins, model, false),
    floor(twins, model, true),
    windlass(owners, model.workload.metadata.labels),
  ];
  const work = `${settings.burst} ${owners.kind}s of 4 steps`;
  const [same, lean, ours] = await withEmptyWorker(stack, async () => {
    for (const contender of contenders) await bench.sample(undefined, contender, { count: 30 });
    return bench.race(work, contenders, { count: settings.burst }, settings.rounds ?? 3);
  });
  console.log(`${work}: ${(ours / lean).toFixed(2)} × the lean floor, which writes no Events and one status`);
  return { work, floor: same, windlass: ours, checks: [atMost('× the floor', ours / same, limit)] };
}

/** From sending a source's new status, until a watch shows the next step's object changed. */
async function output(bench: Bench): Promise<Result> {
  const { stack } = bench;
  await installCrd(stack.kube, widgets);
  const chain = await installChain(stack, { template: widget('source'), urlPath: '.status.url' });
  await chain.workload();
  await chain.reason('MissingValueAtPath');
  let revisions = 0;
  const newOutput: Contender = {
    name: 'Windlass',
    async run() {
      const url = `revision ${revisions++}`;
      const hasIt = ({ metadata, data }) => metadata.name === 'app-image' && data.value === url;
      const next = await new Arrivals(stack.kube, configMaps, chain.box.namespace, hasIt).open();
      const change = () => Promise.all([chain.setStatus('source', { url }), next.reach(1)]);
      const seconds = await timed(change).finally(() => next.close());
      await chain.settled();
      return seconds;
    },
  };
  // The first creates the later objects. The others each find a settled Workload, and so start a workflow.
  await bench.sample(undefined, newOutput, { count: 1 });
  const work = 'A new output to the next step';
  const seconds = [];
  while (seconds.length < OUTPUTS) seconds.push(await bench.sample(work, newOutput, { count: 1 }));
  return { work, windlass: median(seconds), checks: [below(`s at worst, of ${OUTPUTS}`, Math.max(...seconds), 0.5)] };
}

export const SUPPLY_CHAIN_ROWS = {
  output,
  workloads: async (bench: Bench, settings: Settings) => burst(bench, settings, await installChain(bench.stack), 4),
  deliverables: async (bench: Bench, settings: Settings) =>
    burst(bench, settings, await installDelivery(bench.stack), 2),
};
