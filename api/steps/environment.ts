// None of these kinds runs a Job. Their steps write and delete Operations, whose own workflows do the work.
import { defineSteps, RELEASE } from './step.js';

export const REQUIREMENT_STEPS = defineSteps({
  upkeep: { title: 'Pass requests and outputs on', runner: 'requests' },
  provision: { title: 'Provision the environment', runner: 'objects', reason: 'Provisioning', cancellable: true },
  rollback: { title: 'Undo: back to the earlier revision', runner: 'objects', reason: 'RollingBack' },
  expire: { title: 'Expired: teardown', runner: 'objects', reason: 'Expiring' },
  delete: { title: 'Expired: delete the Requirement', runner: 'requests' },
  teardown: { title: 'Tear down the environment', runner: 'objects', reason: 'TearingDown' },
  release: RELEASE,
});

export const CACHE_STEPS = defineSteps({
  upkeep: { title: 'Delete members', runner: 'requests' },
  fill: { title: 'Add members', runner: 'requests' },
  delete: { title: 'Expired: delete the Cache', runner: 'requests' },
  teardown: { title: 'Tear down the unclaimed members', runner: 'objects', reason: 'TearingDown' },
  release: RELEASE,
});

export const BLUEPRINT_STEPS = defineSteps({
  upkeep: { title: 'Update its offer and its pool', runner: 'requests' },
  rollout: { title: 'Roll out the revision', runner: 'objects', reason: 'RollingOut' },
  teardown: { title: 'Wait for its environments and its pool to go', runner: 'objects', reason: 'TearingDown' },
  release: RELEASE,
});
