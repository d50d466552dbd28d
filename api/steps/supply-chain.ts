import { defineSteps } from './step.js';

export const STEPS = defineSteps({
  upkeep: { title: 'Stamp what has changed', runner: 'requests' },
  // Once for each step of the chain, from when its inputs are there until its object is healthy.
  stamp: { title: 'Step', runner: 'objects', cancellable: true },
});
