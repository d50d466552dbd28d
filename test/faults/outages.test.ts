// A run is ended from outside, or Windlass is not there at all.
import { describe, expect } from 'vitest';
import { appDeployment } from './kinds/app-deployment.js';
import { scenariosFor, storiesFor } from './kinds/index.js';
import { faultTest as test } from './rig/fault-test.js';
import { play, playInterrupted, runTrial, together } from './rig/run.js';
import type { Trial } from './rig/trial.js';

describe.concurrent('a run that is ended from outside', () => {
  test.for(storiesFor('terminated'))('$title goes on when it is terminated', ({ scenario, story }, { rig }) =>
    runTrial(rig, scenario, (trial) =>
      playInterrupted(trial, story, () => trial.workflow(story.midpoint[0]).terminate()),
    ),
  );

  test('a cancelled provision is stopped and compensated', ({ rig }) =>
    runTrial(rig, appDeployment, async (trial) => {
      trial.ledger.hold('app', 'up');
      await trial.apply('app');
      await trial.ledger.reaches('app', 'up');
      await trial.workflow('app').cancel();
      expect(await trial.reason('app', 'Cancelled')).toContain('It was undone by the teardown Job');
      expect(trial.ledger.results()).toEqual(['app up killed', 'app down ok']);
    }));

  test('a cancelled compensation is seen to its end', ({ rig }) =>
    runTrial(rig, appDeployment, (trial) =>
      playInterrupted(trial, appDeployment.stories.compensation, () => trial.workflow('app').cancel()),
    ));

  test('a cancelled teardown keeps its object until a retry', ({ rig }) =>
    runTrial(rig, appDeployment, async (trial) => {
      await trial.provision('app');
      const release = trial.ledger.hold('app', 'down');
      await trial.delete('app');
      await trial.ledger.reaches('app', 'down');
      await trial.workflow('app').cancel();
      await trial.reason('app', 'Cancelled');
      release();
      await trial.box.annotate('app', 'retry', 'again');
      await trial.gone('app');
      expect(trial.ledger.results()).toEqual(['app up ok', 'app down killed', 'app down ok']);
    }));
});

/** `down` resolves once Windlass is down, and `up` once it is back. */
type Absence = (trial: Trial, down: () => Promise<unknown>, up: () => Promise<unknown>) => Promise<unknown>;

/** For every kind whose spec alone says what is to run. */
const ANY_KIND: Record<string, Absence> = {
  async 'edited twice'(trial, down, up) {
    await trial.provision('app');
    await down();
    await trial.apply('app', { step: 'skipped' });
    await trial.apply('app', { step: 'last' });
    await up();
    await trial.ready('app');
    expect(trial.ledger.results()).toEqual(['app up ok', 'app last ok']);
  },
  async 'created, deleted and created again'(trial, down, up) {
    await down();
    await trial.apply('app', { step: 'first' });
    await trial.delete('app');
    await trial.apply('app', { step: 'second' });
    await up();
    await trial.ready('app');
    expect(trial.ledger.results()).toEqual(['app second ok']);
  },
};

const WITH_JOBS: Record<string, Absence> = {
  async 'deleted by force in mid-provision and recreated'(trial, down, up) {
    const release = trial.ledger.hold('app', 'first');
    await trial.apply('app', { step: 'first' });
    await trial.ledger.reaches('app', 'first');
    await down();
    await trial.delete('app');
    await trial.box.kube.merge(trial.scenario.kind, trial.at('app'), { metadata: { finalizers: null } });
    await trial.apply('app', { step: 'second' });
    await up();
    await trial.reason('app', trial.scenario.behindEarlierJob);
    release();
    await trial.ready('app');
    expect(trial.ledger.results()).toEqual([
      'app first ok',
      ...(trial.scenario.collected ? ['app down ok'] : []),
      'app second ok',
    ]);
  },
};

const APP_DEPLOYMENT: Record<string, Absence> = {
  async 'left Ready by the original operator'(trial, down, up) {
    const { kind } = trial.scenario;
    await down();
    for (const [name, needs] of Object.entries({ base: [], web: ['base'] })) {
      await trial.apply(name, { needs, metadata: { finalizers: kind.inheritedFinalizers } });
      const status = { phase: 'Ready', conditions: [], observedGeneration: null };
      await trial.box.kube.merge(kind, trial.at(name), { status }, 'status');
      trial.ledger.backdate(name, 'up');
    }
    await up();
    await Promise.all([trial.ready('base'), trial.ready('web')]);
    await trial.deleteAll();
    await trial.gone('base');
    expect(trial.ledger.results()).toEqual(['base up ok', 'web up ok', 'web down ok', 'base down ok']);
  },
  async 'a Job with ttlSecondsAfterFinished: 0 that ends'(trial, down, up) {
    const release = trial.ledger.hold('brief', 'up');
    await trial.apply('brief', {
      spec: { provision: trial.ledger.job('brief', 'up', { ttlSecondsAfterFinished: 0 }) },
    });
    await trial.ledger.reaches('brief', 'up');
    await down();
    release();
    await trial.ledger.reaches('brief', 'up', 'ok');
    await up();
    await trial.ready('brief');
    expect(trial.ledger.results()).toEqual(['brief up ok']);
  },
};

test('what happens while Windlass is down is carried out when it is back', async ({ rig }) => {
  const named = (scenario, table) => Object.entries(table).map(([title, body]) => ({ title, scenario, body }));
  const cases = [
    ...storiesFor('absence').map(({ title, scenario, story }) => ({
      title,
      scenario,
      async body(trial, down, up) {
        await story.arrange?.(trial);
        await down();
        await play(trial, { ...story, act: () => story.act(trial).then(up) });
      },
    })),
    ...scenariosFor('absence').flatMap((scenario) =>
      named(scenario, { ...(!scenario.companions && ANY_KIND), ...(scenario.behindEarlierJob && WITH_JOBS) }),
    ),
    ...named(appDeployment, APP_DEPLOYMENT),
  ];
  await together(cases, [rig.killWindlass, rig.startWindlass], ({ title, scenario, body }, down, up) =>
    runTrial(rig, scenario, (trial) => body(trial, down, up), title),
  );
});
