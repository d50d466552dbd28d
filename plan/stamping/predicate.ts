// When an owner needs its workflow.
import { isObserved, isReported } from '../../api/conditions.js';
import { requestsOf, type Predicate } from '../due.js';
import type { ObjectReader } from '../object-reader.js';
import type { StampingInput, StampOwner } from './input.js';
import type { Route } from './lookup.js';
import { haltReport } from './reports.js';
import { firstChange } from './watch.js';

/** `changeIn` finds the first difference between status and the objects that the owner reads and stamps. */
export function stampingPredicate<T extends StampOwner>(
  workflow: string,
  routeOf: (owner: T, reader: ObjectReader) => Route,
  changeIn: (stamping: StampingInput, reader: ObjectReader, owner: T) => string | undefined = firstChange,
): Predicate<T> {
  function changeOf(owner: T, reader: ObjectReader): string | undefined {
    const halt = haltReport(owner);
    if (halt) return isReported(owner, halt) ? undefined : halt.reason;
    const { basis, stamping } = routeOf(owner, reader);
    if (basis !== owner.status?.basis || !isObserved(owner)) return `${owner.status?.basis} ${basis}`;
    return stamping && changeIn(stamping, reader, owner);
  }
  return {
    due(owner, { reader }) {
      const change = changeOf(owner, reader);
      if (!change && !owner.status?.following) return undefined;
      // A change is news when it appears. That the workflow has since dealt with it is none.
      return { workflow, awaited: requestsOf(owner), outdatedWait: change };
    },
  };
}
