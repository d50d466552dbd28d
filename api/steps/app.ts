// Each step runs the App's provisioners in order, each in a process of its own: validate, and then apply.
import { defineSteps, RELEASE } from './step.js';

const runner = 'provisioners';

export const STEPS = defineSteps({
  upkeep: { title: 'Delete answers that are no longer used', runner: 'requests' },
  create: { title: 'Install', runner, reason: 'Installing', undo: { first: 'compensate' }, cancellable: true },
  update: { title: 'Update', runner, reason: 'Configuring', undo: { update: 'rollback' }, cancellable: true },
  rollback: { title: 'Undo: put the last good spec back', runner, reason: 'RollingBack' },
  compensate: { title: 'Undo: remove what was installed', runner, reason: 'Compensating' },
  // It runs the last good spec's update again. Others have asked for it, so it cannot be cancelled.
  refresh: { title: 'Apply changed links and put objects back', runner, reason: 'Configuring' },
  remove: { title: 'Remove', runner, reason: 'TearingDown', cancellable: true },
  release: RELEASE,
});

export type StepName = keyof typeof STEPS;
