// The rows about Systems.
import { pods } from '../../api/objects.js';
import { ifFound } from '../../platform/kube/errors.js';
import { Reflector } from '../../platform/kube/reflector.js';
import { Sandbox } from '../support/sandbox.js';
import { startStack } from '../support/stack.js';
import { oneApp } from '../system/manifests.js';
import { ANSWERS, changeUnderLoad } from '../system/order-system.js';
import { gatewayEnv, startGateway, SystemBox } from '../system/support.js';
import type { Bench } from './bench.js';
import { HANG } from './pods.js';
import { compareProxies } from './proxies.js';
import { atLeast, atMost, none, type Result } from './report.js';
import { apiRequests } from './requests.js';
import type { Settings } from './rows.js';
import { growth } from './usage.js';

const COMPONENTS = 200;

/** Traffic needs pods that run, which the benchmark's own cluster does not have. */
async function withTraffic<R>(count: number, measure: (system: SystemBox, gateways) => Promise<R>): Promise<R> {
  const stack = await startStack();
  try {
    const gateways = await Promise.all(Array.from({ length: count }, () => startGateway(stack)));
    await stack.serve('run', gatewayEnv(...gateways));
    return await measure(new SystemBox(await Sandbox.create(stack)), gateways);
  } finally {
    await stack.stop();
  }
}

async function release(): Promise<Result> {
  const answers = await withTraffic(2, (system) => changeUnderLoad(system, { connections: 8 }));
  const count = (pick) => Object.entries(answers).reduce((sum, [seen, times]) => sum + (pick(seen) ? times : 0), 0);
  const isWhole = (seen) => Object.entries(ANSWERS).some(([version, answer]) => seen === `200 ${version} ${answer}`);
  console.log('Answers under load:', answers);
  return {
    work: `A deploy, a release, a rollback and a deprecation under ${count(() => true)} requests`,
    checks: [
      none(
        'failed',
        count((seen) => !seen.startsWith('200 ')),
      ),
      none(
        'of mixed versions',
        count((seen) => seen.startsWith('200 ') && !isWhole(seen)),
      ),
    ],
  };
}

async function distill(bench: Bench): Promise<Result> {
  const { stack } = bench;
  const system = new SystemBox(await Sandbox.create(stack));
  const done = new AbortController();
  const ready = { status: { conditions: [{ type: 'Ready', status: 'True' }] } };
  const onChange = (before, pod) =>
    pod && !before && void ifFound(stack.kube.strategicMerge(pods, pod.metadata, ready, 'status'));
  void new Reflector(stack.kube, pods, { namespace: system.box.namespace, onChange }).run(done.signal);
  const apps = (first: string) =>
    oneApp(
      Object.fromEntries(
        Array.from({ length: COMPONENTS }, (_, at) => [`c${at}`, { image: at ? 'app:1' : first, command: HANG }]),
      ),
    );
  const deploy = async (version: string, image: string) => {
    const began = performance.now();
    await system.deploy(version, apps(image));
    const seconds = (performance.now() - began) / 1000;
    await system.settled();
    await bench.quiet();
    return seconds;
  };
  const stored = async () =>
    (await system.deployments()).map(({ metadata }) => `${metadata.name} ${metadata.resourceVersion}`);
  try {
    await system.create();
    console.log(`${COMPONENTS} new components: ${(await deploy('a', 'app:1')).toFixed(2)} s`);
    const [before, requestsBefore] = [await stored(), await apiRequests(stack)];
    const windlass = await deploy('b', 'app:2');
    const [after, requests] = [await stored(), growth(requestsBefore, await apiRequests(stack))];
    console.log(`The System's status: ${JSON.stringify((await system.get()).status).length} bytes`);
    // A write that changes nothing leaves no trace on its object, so the server's count of them is taken too.
    const writes = ['APPLY', 'PATCH', 'POST', 'DELETE'].reduce(
      (sum, verb) => sum + (requests[`${verb} deployments`] ?? 0),
      0,
    );
    await system.delete();
    await system.gone();
    const checks = [
      atMost('Deployment created', after.length - before.length, 1),
      atMost('write to Deployments', writes || NaN, 1),
      none('others changed', before.filter((one) => !after.includes(one)).length),
    ];
    return { work: `One changed component among ${COMPONENTS}`, windlass, checks };
  } finally {
    done.abort();
  }
}

async function gateway(_bench: Bench, { rounds = 3 }: Settings): Promise<Result> {
  const { ours, traefik } = await withTraffic(1, (system, [one]) => compareProxies(system, one, rounds));
  const figures = (unit: string) => `(${ours[unit].toFixed(0)} against ${traefik[unit].toFixed(0)})`;
  return {
    work: 'The gateway against Traefik, one core each',
    checks: [
      atLeast(`× its requests a second ${figures('perSecond')}`, ours.perSecond / traefik.perSecond, 0.5),
      // With few cores the load itself can be the limit, which would flatter the slower proxy.
      atLeast(`× its requests a CPU second ${figures('perCpuSecond')}`, ours.perCpuSecond / traefik.perCpuSecond, 0.5),
    ],
  };
}

export const SYSTEM_ROWS = { release, distill, gateway };
