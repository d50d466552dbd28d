// The cluster under test, through the programs that a platform team would use.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { SYSTEM_LABEL } from '../../api/gateway.js';
import { jobs, pods } from '../../api/objects.js';
import { findPrograms } from '../../local-cluster/programs/index.js';
import { Kube } from '../../platform/kube/client.js';
import { Command, windlass } from '../support/command.js';
import { until } from '../support/until.js';
import type { Target } from './run.js';

if (!process.env.TEST_CLUSTER) throw new Error('Run these tests with `npm run test:cluster`.');
const target: Target = JSON.parse(process.env.TEST_CLUSTER);
const { context, kubeconfig = join(homedir(), '.kube', 'config') } = target;
const env = { KUBECONFIG: kubeconfig };
const programs = await findPrograms(['kubectl', 'helm']);

/** The release and its namespace. Helm refuses to touch the objects of a Windlass that has another name. */
export const HOME = 'windlass-test';
export const WORK = 'windlass-test-work';
export const PROVIDERS = 'windlass-test-providers';
/** Not served until the upgrade. */
export const LATER = 'windlass-test-later';

export const IMAGE = target.image;
export const kube = Kube.connect({ kubeconfig, context });

async function succeed(command: Command) {
  const { code, output, stdout } = await command.result();
  if (code !== 0) throw new Error(`${command.child.spawnargs.slice(1).join(' ')} failed:\n${output}`);
  return stdout.trim();
}

/** A line is split at spaces. It is in the namespace WORK unless it names another. */
function startKubectl(line: string | string[], input = '') {
  const args = typeof line === 'string' ? line.split(' ') : line;
  return new Command(programs.kubectl, ['--context', context, '--namespace', WORK, ...args], { env, input });
}

export const kubectl = (line: string | string[], input = '') => succeed(startKubectl(line, input));

export const apply = (...objects) =>
  kubectl('apply --server-side -f -', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }));

export function helm(args: string[], values?: object) {
  const all = ['--kube-context', context, '--namespace', HOME, ...args, ...(values ? ['--values', '-'] : [])];
  return succeed(new Command(programs.helm, all, { env, input: JSON.stringify(values ?? {}) }));
}

export const cli = (line: string) =>
  succeed(windlass([...line.split(' '), '--context', context, '--namespace', WORK], { env }));

/** Those that are not being deleted. */
export async function podsOf(part: string) {
  const all = await kube.list(pods, { namespace: HOME, labelSelector: `app.kubernetes.io/component=${part}` });
  return all.filter(({ metadata }) => !metadata.deletionTimestamp);
}

/** Forwards a port, which no NetworkPolicy hinders. */
export async function metricsOf(pod: string) {
  const forward = startKubectl(`-n ${HOME} port-forward pod/${pod} :9090`);
  try {
    const [address] = await forward.says(/127\.0\.0\.1:\d+/);
    return await (await fetch(`http://${address}/metrics`)).text();
  } finally {
    await forward.stop();
  }
}

/** The logs of Windlass's running containers. */
export function logs() {
  return kubectl(`-n ${HOME} logs --tail=-1 --prefix -l app.kubernetes.io/instance=${HOME} --max-log-requests=20`);
}

/** Deleting the pod would send SIGTERM first. */
export async function kill(pod: string) {
  const { pid } = JSON.parse(await kubectl(`-n ${HOME} logs ${pod} --tail=1`));
  // The container may end before the command has answered, so the test looks at the exit code instead.
  await kubectl(['-n', HOME, 'exec', pod, '--', 'sh', '-c', `kill -9 ${pid}`]).catch(() => undefined);
}

export async function jobsAndPods() {
  const lists = [WORK, PROVIDERS].flatMap((namespace) => [jobs, pods].map((kind) => kube.list(kind, { namespace })));
  return (await Promise.all(lists)).flat().map(({ metadata }) => metadata);
}

/** Resolves to the object once `wanted` holds for it. */
export function reaches(kind, name: string, wanted, namespace = WORK) {
  const at = { name, namespace: kind.scope === 'Cluster' ? undefined : namespace };
  let object;
  return until(
    () => `${kind.kind} ${name} to satisfy ${wanted}. Its status: ${JSON.stringify(object?.status)}`,
    async () => (object = await kube.get(kind, at)) && wanted(object) && object,
  );
}

/** What someone would look at first, after a failure. */
export async function describeCluster() {
  const lines = [
    'get pods -A',
    'get windlass -A',
    'get events -A --field-selector type=Warning,reason!=Unhealthy',
    `logs --prefix --tail=30 -l ${SYSTEM_LABEL.deployment}`,
  ];
  const parts = await Promise.all([...lines.map((line) => kubectl(line)), logs()].map((part) => part.catch(String)));
  const notable = (line: string) => line && !/"level":[123]0|^NAMESPACE/.test(line);
  return parts.map((part) => part.split('\n').filter(notable).slice(-60).join('\n')).join('\n\n');
}
