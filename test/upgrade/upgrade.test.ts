// Work that the release began is finished by today's code. The stories and their invariants are the fault suite's.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { WorkflowHandle } from '@temporalio/client';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { appDeployments } from '../../api/app-deployment.js';
import { isReady } from '../../api/conditions.js';
import { BINDING_LEASE } from '../../api/manifests/rbac.js';
import { leases, roles } from '../../api/objects.js';
import { RUN_FORMAT_MEMO } from '../../api/run-format.js';
import { workflowId } from '../../api/workflows.js';
import { Kube } from '../../platform/kube/client.js';
import { DELIVERY_SCENARIOS, ENVIRONMENT_SCENARIOS, STORIES } from '../faults/kinds/index.js';
import { APP_DEPLOYMENT_STORIES, OPERATION_STORIES } from '../faults/kinds/safe-changes.js';
import { playInterrupted, runTrial, together } from '../faults/rig/run.js';
import { LONG } from '../faults/rig/seed.js';
import type { Trial } from '../faults/rig/trial.js';
import { Command, MAIN } from '../support/command.js';
import { until } from '../support/until.js';
import { Installation } from './installation.js';
import { buildRelease } from './release.js';
import { cron, publicWorkflows, waiting, type Work } from './work.js';

const release = buildRelease();
afterAll(() => release.remove());

/** Between them, the two lists have every workflow type, and an undo. FAULTS_ROUNDS=2 tells every story both ways. */
const ALL_STOPPED = [
  'AppDeployment compensation',
  'AppDeployment teardown',
  'ServiceProvider install',
  'ServiceProvider removal',
  'App rollback',
  'App removal',
  'Operation compensation',
  'Operation expiry',
  'Workload first input',
  'System release',
  'System removal',
];
const POD_BY_POD = ['AppDeployment provision', 'App install', 'Operation provision', 'System release'];

async function expectReplaced(run: WorkflowHandle) {
  const { events } = await run.fetchHistory();
  expect(events.at(-1).workflowExecutionTerminatedEventAttributes?.reason).toMatch(/^Windlass was upgraded/);
}

function expectNoAlarm(processes: Command[]) {
  const lines = processes.flatMap(({ output }) => output.split('\n'));
  expect(lines.filter((line) => /determinis|"level":[56]0/i.test(line))).toEqual([]);
}

/** The stories, each upgraded at its midpoint. The run that the release had going there must be terminated. */
function stories(titles: string[], atMidpoint?: (trial: Trial, name: string) => void): Work[] {
  expect(STORIES.map(({ title }) => title)).toEqual(expect.arrayContaining(titles));
  const unreleased = Object.values({ ...APP_DEPLOYMENT_STORIES, ...OPERATION_STORIES }).concat(
    Object.values({ ...ENVIRONMENT_SCENARIOS, ...DELIVERY_SCENARIOS }).flatMap((scenario) =>
      Object.values(scenario.stories),
    ),
  );
  return STORIES.filter(({ title, story }) => (LONG && !unreleased.includes(story)) || titles.includes(title)).map(
    ({ title, scenario, story }) => ({
      title,
      scenario,
      body: (trial, upgrade) =>
        playInterrupted(trial, story, async () => {
          const [name] = story.midpoint;
          const { workflowId, runId } = await trial.workflow(name).describe();
          atMidpoint?.(trial, name);
          await upgrade();
          await expectReplaced(trial.rig.stack.temporal.workflow.getHandle(workflowId, runId));
        }),
    }),
  );
}

describe('an installation', () => {
  let windlass: Installation;
  let old: string;
  beforeAll(async () => {
    windlass = await Installation.create(release.main);
    old = await release.main;
  });
  beforeEach(() => Promise.all([windlass.start('worker', old), windlass.start('watcher', old)]).then(() => {}));
  afterEach(() => windlass.rig.killEveryWindlass());
  afterAll(() => windlass?.rig.stop());

  /** `upgrade` is carried out once, when all the work is at its midpoint. */
  const upgradeDuring = (work: Work[], upgrade: () => Promise<unknown>) =>
    together(work, [upgrade], ({ title, scenario, body }, meet) =>
      runTrial(windlass.rig, scenario, (trial) => body(trial, meet), title),
    );

  test('is stopped and upgraded with work of every kind under way, and finishes it with no step run twice', async () => {
    await windlass.start('gateway', old);
    const today: Command[] = [];
    await upgradeDuring([...stories(ALL_STOPPED), waiting, publicWorkflows, cron], async () => {
      await Promise.all([windlass.stop('watcher'), windlass.stop('worker')]);
      await Promise.all([windlass.stop('gateway'), windlass.install(MAIN)]);
      today.push(...(await Promise.all([windlass.start('gateway', MAIN), windlass.start('watcher', MAIN)])));
      today.push(await windlass.start('worker', MAIN));
    });
    expectNoAlarm(today);
  });

  test('is upgraded pod by pod, so that an old worker takes up the runs that the new watcher starts', async () => {
    const runs: WorkflowHandle[] = [];
    const work = stories(POD_BY_POD, (trial, name) => void runs.push(trial.workflow(name)));
    const mixed: WorkflowHandle[] = [];
    const today: Command[] = [];
    await upgradeDuring(work, async () => {
      await Promise.all([windlass.stop('watcher'), windlass.install(MAIN)]);
      today.push(await windlass.start('watcher', MAIN));
      for (const run of runs) {
        await until(`the old worker to take up ${run.workflowId}`, async () => {
          const { events } = await run.fetchHistory();
          const isNew = events[0].workflowExecutionStartedEventAttributes.memo?.fields?.[RUN_FORMAT_MEMO];
          return isNew && events.some((event) => event.workflowTaskCompletedEventAttributes);
        });
        mixed.push(windlass.rig.stack.temporal.workflow.getHandle(run.workflowId, (await run.describe()).runId));
      }
      today.push(await windlass.start('worker', MAIN));
      await windlass.stop('worker');
    });
    for (const run of mixed) await expectReplaced(run);
    expectNoAlarm(today);
  });

  test('keeps to one Temporal namespace while its Lease moves out of kube-system', async () => {
    const { stack } = windlass.rig;
    const TEMPORAL_NAMESPACE = 'another';
    const workflowExecutionRetentionPeriod = { seconds: 86_400 };
    await stack.temporal.workflowService.registerNamespace({
      namespace: TEMPORAL_NAMESPACE,
      workflowExecutionRetentionPeriod,
    });
    const expectRefused = async (main: string) => {
      const env = { KUBECONFIG: stack.account, TEMPORAL_ADDRESS: stack.cluster.temporal.address, TEMPORAL_NAMESPACE };
      const newcomer = new Command(process.execPath, [main, 'watcher'], { env });
      stack.processes.push(newcomer);
      await newcomer.says(/This cluster is served by the Temporal namespace default/);
      expect(await newcomer.exited).toBe(1);
    };

    await windlass.install(MAIN);
    expect(await stack.kube.exists(roles, { namespace: 'kube-system', name: 'windlass' })).toBe(false);
    await stack.kube.delete(leases, BINDING_LEASE);
    await expectRefused(MAIN);
    expect(await stack.kube.exists(leases, BINDING_LEASE)).toBe(false);

    await windlass.start('watcher', MAIN);
    expect(await stack.kube.exists(leases, BINDING_LEASE)).toBe(true);
    await Promise.all([windlass.stop('watcher'), windlass.stop('worker')]);
    await expectRefused(old);
    expect(windlass.rig.casualties()).toEqual([]);
  });
});

test("the release's local cluster folder opens whole, with the work that was waiting in it", async () => {
  const dir = mkdtempSync(join(tmpdir(), 'windlass-test-'));
  const at = (name: string) => ({ namespace: 'default', name });
  const running: { command: Command; kube?: Kube }[] = [];
  onTestFinished(async () => {
    for (const { command, kube } of running) await (kube?.close(), command.stop());
    rmSync(dir, { recursive: true, force: true });
  });
  async function dev(main: string, ...flags: string[]) {
    const one = { command: new Command(process.execPath, [main, 'dev', '--dir', dir, ...flags]) };
    running.push(one);
    await one.command.says(/Press Ctrl-C/, 120_000);
    const kube = Kube.connect({ kubeconfig: join(dir, 'kubeconfig') });
    const [, ui] = await one.command.says(/Temporal UI: (http:\/\/[^/\s]+)/);
    return Object.assign(one, { kube, ui });
  }

  const before = await dev(await release.main);
  const { spec } = await before.kube.get(appDeployments, at('network'));
  await before.kube.create(appDeployments, { metadata: at('late'), spec: { ...spec, dependencies: ['missing'] } });
  const { runId } = await until(
    'it to wait',
    async () => (await before.kube.get(appDeployments, at('late'))).status?.workflow,
  );
  const quickstart = (kube: Kube) =>
    Promise.all(['network', 'database', 'web'].map((name) => kube.get(appDeployments, at(name))));
  const stored = await quickstart(before.kube);
  expect(await before.command.stop('SIGINT')).toBe(0);

  const after = await dev(MAIN, '--no-examples');
  await after.kube.create(appDeployments, { metadata: at('missing'), spec });
  await until('the waiting one', async () => isReady(await after.kube.get(appDeployments, at('late'))));
  const essence = ({ metadata: { uid }, spec, status }) => ({ uid, spec, status });
  expect((await quickstart(after.kube)).map(essence)).toEqual(stored.map(essence));

  const id = encodeURIComponent(workflowId({ kind: 'AppDeployment', ...at('late') }));
  const run = await fetch(`${after.ui}/api/v1/namespaces/default/workflows/${id}?execution.runId=${runId}`);
  expect((await run.json()).workflowExecutionInfo.status).toBe('WORKFLOW_EXECUTION_STATUS_TERMINATED');
  expect(await after.command.stop('SIGINT')).toBe(0);
});
