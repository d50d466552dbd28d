// What an upgrade can meet besides the fault suite's stories.
import { expect } from 'vitest';
import { appDeployments } from '../../api/app-deployment.js';
import { TASK_QUEUE } from '../../api/workflows.js';
import { scheduleId } from '../../plan/system/cron.js';
import { appDeployment } from '../faults/kinds/app-deployment.js';
import type { Scenario } from '../faults/kinds/scenario.js';
import { system } from '../faults/kinds/system.js';
import type { Trial } from '../faults/rig/trial.js';
import { until } from '../support/until.js';
import { oneApp } from '../system/manifests.js';
import { SystemBox } from '../system/support.js';

export interface Work {
  title: string;
  scenario: Scenario;
  /** Begins under the release. Once `upgrade` has resolved, today's code runs. */
  body(trial: Trial, upgrade: () => Promise<unknown>): Promise<unknown>;
}

export const waiting: Work = {
  title: 'a run that nothing wakes',
  scenario: appDeployment,
  async body(trial, upgrade) {
    await trial.apply('app', { needs: ['base'] });
    await trial.reason('app', 'WaitingForDependencies');
    const { runId } = await trial.workflow('app').describe();
    await upgrade();
    const isReplaced = (run) => run.runId !== runId && run.status.name === 'RUNNING';
    await until('a new run', async () => isReplaced(await trial.workflow('app').describe()), 15_000);
    await trial.provision('base');
    await trial.ready('app');
    expect(trial.ledger.results()).toEqual(['base up ok', 'app up ok']);
  },
};

export const publicWorkflows: Work = {
  title: 'applyResource and deleteResource',
  scenario: appDeployment,
  async body(trial, upgrade) {
    const { apiVersion, kind } = appDeployments;
    const start = (type: string, argument: object) =>
      trial.rig.stack.temporal.workflow.start(type, {
        taskQueue: TASK_QUEUE,
        workflowId: `${type}-${trial.id}`,
        args: [argument],
      });
    await trial.provision('old');
    const holds = [trial.ledger.hold('app', 'up'), trial.ledger.hold('old', 'down')];
    trial.needs.set('app', []);
    const spec = appDeployment.spec(trial, 'app', {});
    const applying = await start('applyResource', { apiVersion, kind, metadata: trial.at('app'), spec });
    const deleting = await start('deleteResource', { apiVersion, kind, ...trial.at('old') });
    await Promise.all([trial.ledger.reaches('app', 'up'), trial.ledger.reaches('old', 'down')]);

    await upgrade();
    for (const release of holds) release();
    for (const run of [applying, deleting]) await until(run.workflowId, async () => (await run.describe()).closeTime);
    expect(await applying.result()).toMatchObject({ phase: 'Ready', outputs: { step: 'up' } });
    await deleting.result();
    expect(await trial.get('old')).toBeUndefined();
    expect(trial.ledger.results().sort()).toEqual(['app up ok', 'old down ok', 'old up ok']);
  },
};

export const cron: Work = {
  title: 'a cron Schedule',
  scenario: system,
  async body(trial, upgrade) {
    const box = new SystemBox(trial.box, 'app');
    const entry = { schedule: '*/3 * * * * *', component: 'worker', path: '/tick' };
    const ticks = () => trial.box.ledger().filter((line) => line === 'a POST /tick').length;
    trial.needs.set('app', []);
    await box.create();
    await box.deploy('a', oneApp({ worker: box.echo('a') }, { cron: [entry] }));
    const { schedules } = await box.release('a');
    await trial.box.noted('a POST /tick');
    const schedule = trial.rig.stack.temporal.schedule.getHandle(scheduleId(trial.at('app'), schedules[0]));
    const look = async () => ({ since: (await schedule.describe()).info.createdAt, pods: await box.podsOf('worker') });
    const before = await look();

    await upgrade();
    await trial.box.noted('a POST /tick', ticks() + 2);
    expect(await look()).toEqual(before);
  },
};
