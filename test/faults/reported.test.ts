// Failures that users of similar tools report. The takeover needs Windlass down, and the sidecar a webhook, so those
// are with the outages and the refusals.
import { describe, expect } from 'vitest';
import { findCondition } from '../../api/conditions.js';
import { ANNOTATION } from '../../api/labels.js';
import { jobs, pods, secrets } from '../../api/objects.js';
import { emit } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { appDeployment } from './kinds/app-deployment.js';
import { SCENARIOS, scenariosFor } from './kinds/index.js';
import { faultTest as test } from './rig/fault-test.js';
import { runTrial, sideBySide } from './rig/run.js';
import type { Trial } from './rig/trial.js';
import { onWrite, quiet, recordWrites } from './rig/writes.js';

const scenario = (title: string, body: (trial: Trial) => Promise<unknown>) =>
  test(title, ({ rig }) => runTrial(rig, appDeployment, body));

const reasonOf = (object) => object && findCondition(object, 'Ready')?.reason;

/** Lets the object go as a lost cluster would, with no teardown. Gives what a backup has of it. */
async function lose(trial: Trial, name: string) {
  const { annotations, finalizers } = (await trial.get(name)).metadata;
  await trial.box.annotate(name, 'abandon', 'true');
  await trial.box.deleted(name);
  return { annotations, finalizers };
}

describe.concurrent('Jobs', () => {
  scenario('ttlSecondsAfterFinished: 0 removes the Job only after its outputs are saved', async (trial) => {
    const spec = {
      provision: trial.ledger.job('brief', 'up', { ttlSecondsAfterFinished: 0, script: emit({ id: 7 }) }),
      teardown: trial.ledger.job('brief', 'down', { ttlSecondsAfterFinished: 0 }),
    };
    expect((await trial.provision('brief', { spec })).status.outputs).toEqual({ id: 7 });
    await until('the Job to expire', async () => (await trial.box.names(jobs)).length === 0);
  });

  test.for(['Background', 'Foreground'])('a running Job that is deleted (%s) is run again', (policy, { rig }) =>
    runTrial(rig, appDeployment, async (trial) => {
      const release = trial.ledger.hold('app', 'up');
      await trial.apply('app');
      await trial.ledger.reaches('app', 'up');
      await trial.box.kube.delete(jobs, trial.at('provision-app'), { propagationPolicy: policy });
      await trial.ledger.reaches('app', 'up', 'began', 2);
      release();
      await trial.ready('app');
      expect(trial.ledger.results()).toEqual(['app up killed', 'app up ok']);
    }),
  );

  scenario('a finished Job that is deleted before its result was read is not run again', async (trial) => {
    const release = trial.ledger.hold('app', 'up');
    await trial.apply('app');
    await trial.ledger.reaches('app', 'up');
    const lift = trial.intercept(() => ({ code: 503 }));
    release();
    const at = trial.at('provision-app');
    await until('the Job to finish', async () => (await trial.box.kube.get(jobs, at)).status.succeeded);
    await trial.box.kube.delete(jobs, at);
    await until('its pod to be deleted', async () => (await trial.box.list(pods))[0].metadata.deletionTimestamp);
    lift();
    expect((await trial.ready('app')).status.outputs).toEqual({ step: 'up' });
  });

  scenario('a finished Job that is deleted later is not run again', async (trial) => {
    await trial.provision('base');
    await trial.box.kube.delete(jobs, trial.at('provision-base'));
    await until('its pod to go', async () => (await trial.box.names(pods)).length === 0);
    await trial.provision('base', { spec: { timeout: '2h' } });
    expect(trial.ledger.results()).toEqual(['base up ok']);
  });

  scenario('deleting with --cascade=foreground, twice, kills neither Job', async (trial) => {
    const releases = ['up', 'down'].map((step) => [step, trial.ledger.hold('app', step)]);
    await trial.apply('app');
    for (const [step, release] of releases) {
      await trial.ledger.reaches('app', step);
      const deletion = await trial.box.kubectl(['delete', 'appdeployment/app', '--cascade=foreground', '--wait=false']);
      expect(deletion.code).toBe(0);
      const collected = ({ metadata }) => !metadata.finalizers.includes('foregroundDeletion');
      await trial.sees('app', 'left alone by the garbage collector', collected);
      release();
    }
    await trial.gone('app');
    expect(trial.ledger.results()).toEqual(['app up ok', 'app down ok']);
  });
});

describe.concurrent('objects', () => {
  const EDITED = scenariosFor('edits').map(({ kind }) => kind.kind);
  test.for(EDITED)('100 quick edits of %s end on the last one', (kind, { rig }) =>
    runTrial(rig, SCENARIOS[kind], async (trial) => {
      for (let edit = 1; edit <= 100; edit++) await trial.apply('app', { step: `up${edit}` });
      await trial.ready('app');
      const ran = trial.ledger.results().map((line) => Number(/^app up(\d+) /.exec(line)[1]));
      expect(ran).toEqual(ran.toSorted((a, b) => a - b));
      expect(trial.ledger.results().at(-1)).toBe('app up100 ok');
    }),
  );

  scenario('a restored object whose provision fails is not torn down until it is deleted', async (trial) => {
    const { uid } = (await trial.provision('app')).metadata;
    const metadata = await lose(trial, 'app');
    expect(metadata.annotations[ANNOTATION.provisionedBy]).toBe(uid);
    await trial.apply('app', { step: 'again', fails: true, metadata });
    expect(await trial.reason('app', 'ProvisionFailed')).toContain('restored or taken over');
    expect(trial.ledger.results()).toEqual(['app up ok', 'app again failed', 'app again failed']);
  });

  test.for([
    ['Compensate', 'app down ok'],
    ['Keep', 'app again failed'],
  ])('one recreated from Git has lost the mark, so with onFailure: %s it ends on "%s"', ([onFailure, last], { rig }) =>
    runTrial(rig, appDeployment, async (trial) => {
      await trial.provision('app');
      await lose(trial, 'app');
      await trial.apply('app', { step: 'again', fails: true, spec: { onFailure } });
      await trial.reason('app', 'ProvisionFailed');
      expect(trial.ledger.results().at(-1)).toBe(last);
    }),
  );

  scenario('two 253-character names that differ only at the end are kept apart', async (trial) => {
    const names = ['1', '2'].map((end) => `${'long-name.'.repeat(25)}no${end}`);
    const spec = (name) => ({
      provision: trial.ledger.job(name, 'up', { script: emit({ end: name.at(-1), token: 'abcd' }) }),
      secretOutputs: ['token'],
    });
    const [one, two] = await Promise.all(names.map((name) => trial.provision(name, { spec: spec(name) })));
    expect([one.status.outputs, two.status.outputs]).toEqual([{ end: '1' }, { end: '2' }]);
    await trial.box.deleted(names[0]);
    expect(await trial.box.names(secrets)).toEqual([two.status.secretOutputs.secretName]);
    expect(trial.ledger.results().slice(2)).toEqual([`${names[0]} down ok`]);
  });

  scenario('the same name in two namespaces is kept apart', async (trial) => {
    const release = trial.ledger.hold('app', 'up');
    await trial.apply('app');
    await trial.ledger.reaches('app', 'up');
    await runTrial(trial.rig, appDeployment, (other) => other.provision('app'));
    expect(reasonOf(await trial.get('app'))).toBe('Provisioning');
    release();
    await trial.ready('app');
    expect(trial.ledger.results()).toEqual(['app up ok']);
  });
});

test('a dependency that is deleted just before any write of its dependant outlasts it', async ({ rig }) => {
  const story = appDeployment.stories.provision;
  const writes = await recordWrites(rig, appDeployment, story);
  const untilTheJob = writes.slice(0, writes.indexOf('POST jobs/provision-app #1') + 1);
  const outcomes = new Set<string>();

  async function race(trial: Trial, write: string) {
    await story.arrange(trial);
    await quiet(trial);
    let struck = false;
    onWrite(trial, async (made) => {
      if (made !== write) return;
      await trial.delete('base');
      const answers = ['WaitingForDependants', 'TearingDown', undefined];
      await trial.sees('base', 'on its way out', (base) => answers.includes(reasonOf(base)));
      struck = true;
    });
    await story.act(trial);
    await until('the deletion', () => struck);
    const ends = ['Provisioned', 'WaitingForDependencies'];
    const outcome = reasonOf(await trial.sees('app', 'at rest', (app) => ends.includes(reasonOf(app))));
    outcomes.add(outcome);
    await (outcome === 'Provisioned' ? trial.reason('base', 'WaitingForDependants') : trial.gone('base'));
    expect(trial.ledger.results()).toEqual(['base up ok', outcome === 'Provisioned' ? 'app up ok' : 'base down ok']);
  }
  await sideBySide(untilTheJob, (write) => runTrial(rig, appDeployment, (trial) => race(trial, write), write));
  expect(outcomes.size, 'each side of the race is won at least once').toBe(2);
});
