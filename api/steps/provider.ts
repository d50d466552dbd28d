import { defineSteps, RELEASE, USUAL_UNDO } from './step.js';

export const STEPS = defineSteps({
  upkeep: { title: 'Put its accounts and objects in place', runner: 'requests' },
  relocate: { title: 'Leave the old namespace', runner: 'requests' },
  // It is given up after its attempts, but nothing can undo it.
  init: { title: 'Init', runner: 'job', reason: 'InitRunning', undo: {}, cancellable: true },
  rollout: { title: 'Roll out', runner: 'objects', reason: 'RollingOut', undo: USUAL_UNDO, cancellable: true },
  rollback: { title: 'Undo: roll back', runner: 'objects', reason: 'RollingBack' },
  compensate: { title: 'Undo: remove the Deployment', runner: 'objects', reason: 'Compensating' },
  stop: { title: 'Stop its pods', runner: 'objects', reason: 'Uninstalling', cancellable: true },
  release: RELEASE,
});

export type StepName = keyof typeof STEPS;
