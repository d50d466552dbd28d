// Each version goes through these by itself. None waits for another's, so a slow deploy delays no rollback.
import { defineSteps, RELEASE } from './step.js';

export const STEPS = defineSteps({
  upkeep: { title: 'Put its token, components and Schedules in place', runner: 'requests' },
  deploy: { title: 'Deploy', runner: 'objects', undo: { first: 'compensate' }, cancellable: true },
  publish: { title: 'Publish the routes of', runner: 'objects' },
  compensate: { title: 'Undo: remove the components of', runner: 'requests' },
  switch: { title: 'Switch the default traffic to', runner: 'requests' },
  drain: { title: 'Drain', runner: 'objects' },
  prune: { title: 'Prune the components of', runner: 'requests' },
  release: RELEASE,
});

export type StepName = keyof typeof STEPS;
