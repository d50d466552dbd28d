// How the watcher tells, without a workflow, whether anything that matters has happened to a stamped object.
import { selectorOf } from '../../api/names.js';
import type { KubeObject } from '../../api/objects.js';
import type { StepStatus } from '../../api/stamping-status.js';
import type { TemplateKind } from '../../api/stamping.js';
import type { Index, ObjectReader } from '../object-reader.js';
import type { StampingInput } from './input.js';
import { stepLabels, watchedLabel } from './labels.js';
import { observedDigest } from './reading.js';
import { runsOf } from './runs.js';
import { resourceOf } from './stamp.js';

export function runSelector(stamping: StampingInput, step: string): string {
  return selectorOf(stepLabels(stamping, step));
}

const byOwnerLabel: Index<KubeObject> = ({ metadata }) =>
  Object.entries(metadata.labels ?? {}).flatMap(([key, value]) =>
    key.startsWith('carto.run/') ? [`${key}=${value}`] : [],
  );

/** The first difference between status and the objects. A look settles all of them, so one is enough to ask for it. */
export function firstChange(stamping: StampingInput, reader: ObjectReader): string | undefined {
  // Every step is read, so that no watch is given up while an earlier step is busy.
  return (stamping.owner.status?.resources ?? []).map((step) => changeOf(step, stamping, reader)).find(Boolean);
}

function changeOf(step: StepStatus, stamping: StampingInput, reader: ObjectReader): string | undefined {
  const { name, seen, stampedRef, templateRef: { kind, name: templateName = '' } = {}, unwatched = false } = step;
  const template = seen && stamping.template({ kind: kind as TemplateKind, name: templateName });
  if (!template || !stampedRef) return undefined;
  const { namespace } = stamping.owner.metadata;
  const source = {
    resource: resourceOf(stampedRef),
    namespace,
    labelSelector: watchedLabel(stamping),
    as: stamping.user,
  };
  const refusal = reader.refusal(source);
  if (refusal) return unwatched ? undefined : `${name} ${refusal}`;
  if (unwatched) return `${name} can be watched`;

  const [ownerLabel = ''] = selectorOf(stamping.ownerLabels).split(',');
  const objects =
    template.spec.lifecycle === 'mutable'
      ? [reader.find(source, stampedRef)].filter((object) => object !== undefined)
      : runsOf(stamping, name, reader.indexed(source, byOwnerLabel, ownerLabel));
  const present = observedDigest(template, objects);
  return present === seen ? undefined : `${name} ${seen} ${present}`;
}
