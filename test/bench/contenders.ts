// Three ways to have the same Jobs run. A later kind adds its own here.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { appDeployments } from '../../api/app-deployment.js';
import { findCondition, isReady } from '../../api/conditions.js';
import { type Job, jobs, trueCondition } from '../../api/objects.js';
import { findPrograms } from '../../local-cluster/programs/index.js';
import { SUCCESS_CONDITIONS } from '../../plan/jobs/conditions.js';
import { Command } from '../support/command.js';
import type { Stack } from '../support/stack.js';
import { Arrivals } from './arrivals.js';
import { HANG, jobSpec } from './pods.js';

export interface Work {
  count: number;
  /** Each waits for the one before it. Otherwise all may run at once. */
  chained?: boolean;
}

export interface Contender {
  name: string;
  /** Does the work in an empty namespace, and resolves to the seconds that it took. */
  run(stack: Stack, namespace: string, work: Work): Promise<number>;
}

/** Creations in flight. More only queue in the client's connection pool. */
export const CREATORS = 32;

export const floor: Contender = {
  name: 'floor',
  async run({ kube }, namespace, { count, chained }) {
    // The earliest sign of success, which comes a write before Complete.
    const succeeded = (job: Job) => Boolean(trueCondition(job, ...SUCCESS_CONDITIONS));
    const done = await new Arrivals(kube, jobs, namespace, succeeded).open();
    return timed(async () => {
      await inParallel(count, chained ? 1 : CREATORS, async (index) => {
        await kube.create(jobs, { metadata: { namespace, name: nameOf(index) }, spec: jobSpec() });
        if (chained) await done.reach(index + 1);
      });
      await done.reach(count);
    }).finally(() => done.close());
  },
};

export const windlass: Contender = {
  name: 'Windlass',
  async run({ kube }, namespace, { count, chained }) {
    const ready = await new Arrivals(kube, appDeployments, namespace, isReady).open();
    return timed(async () => {
      await inParallel(count, chained ? 1 : CREATORS, (index) => {
        const dependencies = chained && index > 0 ? [nameOf(index - 1)] : undefined;
        return kube.create(appDeployments, appDeployment(namespace, index, { dependencies }));
      });
      await ready.reach(count);
    }).finally(() => ready.close());
  },
};

/** Done when every provision Job has a running pod, which then never ends. */
export const hangingWindlass: Contender = {
  name: 'Windlass, hanging',
  async run({ kube }, namespace, { count }) {
    const running = await new Arrivals(kube, jobs, namespace, (job) => Boolean(job.status?.active)).open();
    return timed(async () => {
      await inParallel(count, CREATORS, (index) =>
        kube.create(appDeployments, appDeployment(namespace, index, { provision: jobSpec(HANG) })),
      );
      await running.reach(count);
    }).finally(() => running.close());
  },
};

/** Done when every object says that its service account is missing. */
export const waitingWindlass: Contender = {
  name: 'Windlass, waiting',
  async run({ kube }, namespace, { count }) {
    const isWaiting = (app) => findCondition(app, 'Ready')?.reason === 'WaitingForCluster';
    const waiting = await new Arrivals(kube, appDeployments, namespace, isWaiting).open();
    const provision = jobSpec();
    provision.template.spec.serviceAccountName = 'missing';
    return timed(async () => {
      await inParallel(count, CREATORS, (index) =>
        kube.create(appDeployments, appDeployment(namespace, index, { provision })),
      );
      await waiting.reach(count);
    }).finally(() => waiting.close());
  },
};

/** Done when every object says that it awaits approval, or a slot that the first one never gives up. */
export function queuedWindlass(reason: 'AwaitingApproval' | 'WaitingForSlot'): Contender {
  const spec =
    reason === 'AwaitingApproval'
      ? { approval: 'Always' }
      : { provision: jobSpec(HANG), concurrency: { group: 'one', limit: 1 } };
  return {
    name: `Windlass, ${reason}`,
    async run({ kube }, namespace, { count }) {
      const isQueued = (app) => findCondition(app, 'Ready')?.reason === reason || Boolean(app.status?.work?.job);
      const queued = await new Arrivals(kube, appDeployments, namespace, isQueued).open();
      return timed(async () => {
        await inParallel(count, CREATORS, (index) =>
          kube.create(appDeployments, appDeployment(namespace, index, spec)),
        );
        await queued.reach(count);
      }).finally(() => queued.close());
    },
  };
}

/** One release for each object, with nothing in it but the two hooks. */
export function helm(concurrency: number): Contender {
  return {
    name: concurrency > 1 ? `Helm, ${concurrency} at a time` : 'Helm',
    async run({ dir, cluster }, namespace, { count, chained }) {
      const { helm: program } = await findPrograms(['helm'], { progress: console.log });
      const home = join(dir, 'helm');
      const chart = writeChart(join(home, 'chart'));
      const homes = { HELM_CACHE_HOME: home, HELM_CONFIG_HOME: home, HELM_DATA_HOME: home, KUBECACHEDIR: home };
      const env = { ...homes, KUBECONFIG: cluster.kubeconfig };
      return timed(() =>
        inParallel(count, chained ? 1 : concurrency, async (index) => {
          const args = ['install', nameOf(index), chart, '--namespace', namespace];
          const { code, output } = await new Command(program, args, { env }).result();
          if (code !== 0) throw new Error(`helm install failed: ${output}`);
        }),
      );
    },
  };
}

function writeChart(chart: string): string {
  mkdirSync(join(chart, 'templates'), { recursive: true });
  writeFileSync(join(chart, 'Chart.yaml'), stringify({ apiVersion: 'v2', name: 'bench', version: '1.0.0' }));
  for (const hook of ['pre-install', 'pre-delete']) {
    const metadata = { name: `${hook}-{{ .Release.Name }}`, annotations: { 'helm.sh/hook': hook } };
    const job = { apiVersion: 'batch/v1', kind: 'Job', metadata, spec: jobSpec() };
    writeFileSync(join(chart, 'templates', `${hook}.yaml`), stringify(job));
  }
  return chart;
}

function appDeployment(namespace: string, index: number, spec: object) {
  return { metadata: { namespace, name: nameOf(index) }, spec: { provision: jobSpec(), teardown: jobSpec(), ...spec } };
}

export function nameOf(index: number): string {
  return `app-${index}`;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

export async function inParallel(
  count: number,
  atOnce: number,
  each: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const lane = async () => {
    while (next < count) await each(next++);
  };
  await Promise.all(Array.from({ length: Math.min(atOnce, count) }, lane));
}
