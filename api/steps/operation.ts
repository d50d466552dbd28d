// An Operation runs no Job itself. Its steps write and delete AppDeployments, whose own workflows run the Jobs.
import { defineSteps, RELEASE, USUAL_UNDO } from './step.js';

export const STEPS = defineSteps({
  upkeep: { title: 'Pass changes on to its applications', runner: 'requests' },
  provision: { title: 'Provision', runner: 'objects', reason: 'Provisioning', undo: USUAL_UNDO, cancellable: true },
  prune: { title: 'Tear down dropped applications', runner: 'objects', reason: 'Pruning' },
  rollback: { title: 'Undo: back to the last good applications', runner: 'objects', reason: 'RollingBack' },
  compensate: { title: 'Undo: teardown', runner: 'objects', reason: 'Compensating' },
  expire: { title: 'Expired: teardown', runner: 'objects', reason: 'Expiring' },
  delete: { title: 'Expired: delete the Operation', runner: 'requests' },
  teardown: { title: 'Teardown', runner: 'objects', reason: 'TearingDown', cancellable: true },
  release: RELEASE,
});

export type StepName = keyof typeof STEPS;
