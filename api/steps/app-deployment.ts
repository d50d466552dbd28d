import { defineSteps, RELEASE, USUAL_UNDO } from './step.js';

export const STEPS = defineSteps({
  upkeep: { title: 'Tidy up or repair its objects', runner: 'requests' },
  plan: { title: 'Plan', runner: 'job', reason: 'Planning', undo: {}, cancellable: true },
  approval: { title: 'Wait for approval', runner: 'wait', reason: 'AwaitingApproval', cancellable: true },
  // It comes before each Job of an object that is in a concurrency group.
  slot: { title: 'Wait for a slot', runner: 'wait', reason: 'WaitingForSlot' },
  provision: { title: 'Provision', runner: 'job', reason: 'Provisioning', undo: USUAL_UNDO, cancellable: true },
  check: { title: 'Check for drift', runner: 'job', undo: {} },
  rollback: { title: 'Undo: provision the last good spec', runner: 'job', reason: 'RollingBack' },
  compensate: { title: 'Undo: teardown', runner: 'job', reason: 'Compensating' },
  teardown: { title: 'Teardown', runner: 'job', reason: 'TearingDown', cancellable: true },
  release: RELEASE,
});

export type StepName = keyof typeof STEPS;
