import { type Runnable, runnables } from '../../api/runnable.js';
import type { ObjectReader } from '../object-reader.js';
import type { StampingInput } from '../stamping/input.js';
import { lookupIn } from '../stamping/lookup.js';
import { stampingPredicate } from '../stamping/predicate.js';
import { firstChange } from '../stamping/watch.js';
import { runRouteOf } from './route.js';
import { selectAmong, selectionSource } from './selection.js';

/** While the selector finds no single object, a look does not read the runs, so their changes are no news. */
function changeIn(stamping: StampingInput, reader: ObjectReader, runnable: Runnable): string | undefined {
  if (!runnable.spec.selector) return firstChange(stamping, reader);
  const { resource, seen, unwatched } = runnable.status?.selection ?? {};
  if (!resource) return undefined;
  const source = { ...selectionSource(runnable, resource), as: stamping.user };
  const refusal = reader.refusal(source);
  if (refusal) return unwatched ? firstChange(stamping, reader) : `selected ${refusal}`;
  if (unwatched) return 'selected can be watched';
  const present = selectAmong(runnable, stamping, reader.all(source));
  const runs = present.selected && firstChange(stamping, reader);
  return present.seen === seen ? runs : `selected ${seen} ${present.seen}`;
}

export const runnablePredicate = stampingPredicate<Runnable>(
  runnables.workflows.apply,
  (runnable, reader) => runRouteOf(runnable, lookupIn(reader)),
  changeIn,
);
