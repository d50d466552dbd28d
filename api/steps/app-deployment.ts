import { defineSteps, RELEASE, USUAL_UNDO } from './step.js';

export const STEPS = defineSteps({
  upkeep: { title: 'Tidy up its Jobs and pods', runner: 'requests' },
  provision: { title: 'Provision', runner: 'job', reason: 'Provisioning', undo: USUAL_UNDO, cancellable: true },
  rollback: { title: 'Undo: provision the last good spec', runner: 'job', reason: 'RollingBack' },
  compensate: { title: 'Undo: teardown', runner: 'job', reason: 'Compensating' },
  teardown: { title: 'Teardown', runner: 'job', reason: 'TearingDown', cancellable: true },
  release: RELEASE,
});

export type StepName = keyof typeof STEPS;
