// What `windlass plan` shows of an owner.
import type { KubeObject } from '../../api/objects.js';
import type { Planned } from '../preview.js';
import { acceptRetry } from '../work.js';
import type { StampingInput, StampOwner } from './input.js';
import type { Lookup, Route } from './lookup.js';
import { haltReport } from './reports.js';

/** Nothing for an owner that was not applied itself, and whose status is current even with what was applied. */
export function previewOwner<T extends StampOwner>(
  stored: T,
  isApplied: boolean,
  routeOf: (owner: T) => Route,
  forecast: (stamping: StampingInput, owner: T) => Omit<Planned, 'object'>[],
): Planned[] {
  const object = structuredClone(stored);
  acceptRetry(object, (object.status ??= {}));
  const halt = haltReport(object);
  if (halt) return isApplied ? [{ object, action: 'wait', what: '-', why: halt.message }] : [];
  const { basis, fault, stamping } = routeOf(object);
  if (!isApplied && basis === object.status.basis) return [];
  if (fault) return [{ object, action: 'stall', what: '-', why: fault.message }];
  return forecast(stamping, object).map((step) => ({ object, ...step }));
}

/** As if these templates did not exist. An owner whose basis that changes is one that they reach. */
export function withoutTemplates(lookup: Lookup, applied: KubeObject[]): Lookup {
  return {
    ...lookup,
    template(ref) {
      const found = lookup.template(ref);
      return found && applied.includes(found) ? undefined : found;
    },
  };
}
