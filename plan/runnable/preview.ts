import type { KubeObject } from '../../api/objects.js';
import { type Runnable, runnables } from '../../api/runnable.js';
import type { ObjectReader } from '../object-reader.js';
import type { Planned } from '../preview.js';
import { forecast } from '../stamping/forecast.js';
import type { StampingInput } from '../stamping/input.js';
import { plannedLookupIn } from '../stamping/lookup.js';
import { previewOwner } from '../stamping/preview.js';
import { RUN_STEP, runRouteOf, runTemplateName, withSelected } from './route.js';
import { selectAmong, selectionSource } from './selection.js';

function forecastRun(stamping: StampingInput, runnable: Runnable, reader: ObjectReader): Omit<Planned, 'object'>[] {
  const { selector } = runnable.spec;
  if (!selector) return forecast(stamping, reader);
  // Only a worker looks the kind up, and status says where it found it.
  const { selection: { resource } = {}, resources } = runnable.status ?? {};
  const { apiVersion, kind } = selector.resource;
  if (!resource || resource.apiVersion !== apiVersion || resource.kind !== kind)
    return [
      { action: resources ? 'mayRun' : 'run', order: 1, what: RUN_STEP, why: `with the ${kind} that it selects` },
    ];
  const { selected, problem } = selectAmong(runnable, stamping, reader.all(selectionSource(runnable, resource)));
  if (problem) return [{ action: 'wait', what: RUN_STEP, why: problem.message }];
  return forecast(withSelected(stamping, selected), reader);
}

/** Takes Runnables and their templates. With a template, it also shows the Runnables that use it. */
export function previewRunnables(applied: KubeObject[], reader: ObjectReader): Planned[] {
  const own = applied.filter(({ kind }) => kind === runnables.kind) as Runnable[];
  const lookup = plannedLookupIn(reader);
  const isReached = (one: Runnable): boolean =>
    !own.includes(one) && applied.some((template) => template === lookup.template(runTemplateName(one)));
  const others = own.length < applied.length ? reader.all({ resource: runnables }).filter(isReached) : [];
  return [...own, ...others].flatMap((runnable) =>
    previewOwner(
      runnable,
      own.includes(runnable),
      (one) => runRouteOf(one, lookup),
      (stamping, one) => forecastRun(stamping, one, reader),
    ),
  );
}
