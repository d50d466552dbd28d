// A look decides and reports. It runs the same code as a step does, behind a fence that lets no effect through.
import type { Fence } from '../platform/kube/fence.js';

/** A look has found something to change. The request was not sent. */
export class EffectDue extends Error {
  override readonly name = 'EffectDue';
}

export const NO_EFFECTS: Fence = {
  isOpen: () => false,
  reopen: () => Promise.reject(new EffectDue('only a step may change other objects')),
};
