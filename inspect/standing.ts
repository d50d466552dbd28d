import type { Definition, Managed } from '../api/kind.js';
import type { Standing } from '../plan/outline.js';
import { standingOf } from '../plan/outlines/index.js';

const PASSIVE: Standing = { state: 'idle', phase: 'Defined' };

/** A kind without a status, such as a template, would otherwise seem to wait for Windlass for ever. */
export function shownStanding(kind: Definition | undefined, object: Managed): Standing {
  return kind && !kind.status ? PASSIVE : standingOf(object);
}
