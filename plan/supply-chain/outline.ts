import { type Outliner, pointerTo, type StepSummary } from '../outline.js';
import { inputsOf, templatesOf } from '../stamping/steps.js';
import { stepsOf } from './chain.js';
import type { Chain } from './format.js';

/** A chain runs nothing itself. Its steps show the templates that they can stamp. */
export const chainOutliner: Outliner<Chain> = {
  steps: (chain) =>
    stepsOf(chain).map((step): StepSummary => ({
      name: step.name,
      state: 'idle',
      phase: 'Defined',
      after: [...new Set(inputsOf(step).map(({ from }) => from))],
      objects: templatesOf(step).map(({ kind, name }) => pointerTo({ apiVersion: chain.apiVersion, kind }, { name })),
    })),
};
