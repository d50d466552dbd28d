// The labels of stamped objects, and how an owner's objects are found by them.
import { labelValue } from '../../api/names.js';
import type { KubeObject } from '../../api/objects.js';
import { CARTO_LABEL, type ChainStep, RUNNABLE_LABEL, type Template } from '../../api/stamping.js';
import type { StampingInput } from './input.js';

export type Labels = Record<string, string>;

function templateLabel({ kind }: Template): string {
  return kind === 'ClusterRunTemplate' ? RUNNABLE_LABEL.template : CARTO_LABEL.template;
}

/** The labels that all the objects of one step have, and no others. */
export function stepLabels({ ownerLabels, onlyRuns }: StampingInput, step: string): Labels {
  return onlyRuns ? ownerLabels : { ...ownerLabels, [CARTO_LABEL.step]: labelValue(step) };
}

export function labelsFor(stamping: StampingInput, step: ChainStep, template: Template): Labels {
  const { kind, metadata, spec } = template;
  return {
    ...stamping.labels(step),
    ...stepLabels(stamping, step.name),
    [templateLabel(template)]: labelValue(metadata.name),
    ...(!stamping.onlyRuns && { [CARTO_LABEL.templateKind]: kind, [CARTO_LABEL.lifecycle]: spec.lifecycle }),
  };
}

/** Every object of such an owner has this label, and only those that have it are watched. */
export function watchedLabel({ onlyRuns }: StampingInput): string {
  return onlyRuns ? RUNNABLE_LABEL.runnable : CARTO_LABEL.step;
}

export function isRun({ onlyRuns = false }: StampingInput, { metadata }: KubeObject): boolean {
  return onlyRuns || (metadata.labels?.[CARTO_LABEL.lifecycle] ?? 'mutable') !== 'mutable';
}

export function isOfStep({ onlyRuns = false }: StampingInput, step: string, { metadata }: KubeObject): boolean {
  return onlyRuns || metadata.labels?.[CARTO_LABEL.step] === labelValue(step);
}

export function isOfTemplate({ metadata }: KubeObject, template: Template): boolean {
  const label = metadata.labels?.[templateLabel(template)];
  return !label || label === labelValue(template.metadata.name);
}
