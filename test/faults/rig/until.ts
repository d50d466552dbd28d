import { setTimeout } from 'node:timers/promises';
import { until as eagerly } from '../../support/until.js';

/** Looks less often than the usual one. With many trials side by side, their polling would crowd out their work. */
export function until(what, look, timeoutMs?: number) {
  return eagerly(what, async () => (await look()) || setTimeout(250, false), timeoutMs);
}
