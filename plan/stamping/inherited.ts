// Cartographer kept no record of a run's input, so a run of its making is known by its content.
import { DURATION_PATTERN, durationMs } from '../../api/duration.js';
import type { KubeObject } from '../../api/objects.js';
import { RUN_ANNOTATION } from '../../api/stamping.js';
import { isFields } from '../fields.js';
import type { Rendered } from './stamp.js';

const QUANTITY = /^([-+]?[\d.]+(?:[eE][-+]?\d+)?)(?:([numkMGTPE])|([KMGTPE])i)?$/;

/** `named` is the run that Cartographer's status calls the present one. Only its lists may have grown, as by admission. */
export function findInherited(
  rendered: Rendered,
  runs: KubeObject[],
  named: string | undefined,
): KubeObject | undefined {
  const {
    metadata: { labels = {}, ...metadata },
    status,
    ...content
  } = rendered;
  const own = Object.entries(labels).filter(([key]) => !key.startsWith('carto.run/'));
  const wanted = { ...content, metadata: { ...metadata, labels: Object.fromEntries(own) } };
  const matching = runs.filter(
    (run) =>
      !run.metadata.annotations?.[RUN_ANNOTATION.input] && contains(run, wanted, '', run.metadata.name === named),
  );
  return matching.find((run) => run.metadata.name === named) ?? matching[0];
}

/** The server adds defaults, drops empty values, and spells quantities and durations in its own way. */
function contains(live: unknown, wanted: unknown, path: string, mayGrow: boolean): boolean {
  if (isFields(wanted)) {
    const fields = isFields(live) ? live : {};
    return Object.entries(wanted).every(([key, part]) => contains(fields[key], part, `${path}.${key}`, mayGrow));
  }
  if (!Array.isArray(wanted)) {
    return wanted === null || (live === undefined && !wanted) || normal(live, path) === normal(wanted, path);
  }
  const items: unknown[] = Array.isArray(live) ? live : [];
  let found = 0;
  for (const item of items) if (found < wanted.length && contains(item, wanted[found], path, mayGrow)) found++;
  return found === wanted.length && (mayGrow || items.length === found);
}

/** Only where the field says what it holds: elsewhere 1.10 and 1.1 may be two versions. */
function normal(value: unknown, path: string): unknown {
  const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  if (/\.timeouts?(\.\w+)?$/.test(path) && DURATION_PATTERN.test(text)) return durationMs(text);
  const [, amount, decimal, binary] = (/\.((limits|requests)\..+|sizeLimit)$/.test(path) && QUANTITY.exec(text)) || [];
  if (!amount) return value;
  const unit = binary ? 1024 ** ('KMGTPE'.indexOf(binary) + 1) : 1000 ** ('num kMGTPE'.indexOf(decimal ?? ' ') - 3);
  return (Number(amount) * unit).toPrecision(12);
}
