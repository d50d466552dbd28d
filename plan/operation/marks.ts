// `kubectl replace` takes the labels, annotations and owner reference off an Operation's AppDeployment. The Operation's
// status still names it, and has a copy of the marks that do not follow from the spec.
import type { AppDeployment } from '../../api/app-deployment.js';
import { ANNOTATION } from '../../api/labels.js';
import { markedOwner } from '../../api/names.js';
import type { Operation } from '../../api/operation.js';
import { isDeleted } from '../../api/requests.js';
import { operationOf } from '../app-deployment/holds.js';
import { inheritedLabels } from '../jobs/manifest.js';
import { childrenOf } from './children.js';
import { isOperationId, needsAdoption, recordOf } from './identity.js';
import type { Write } from './writes.js';

/** Whether it looks like an Operation's AppDeployment, and lacks one of the marks that all of those have. */
export function mayHaveLostMarks(app: AppDeployment): boolean {
  const isMarked = markedOwner(app) && operationOf(app) && app.metadata.annotations?.[ANNOTATION.application];
  return isOperationId(app.spec.opId) && !isMarked && !isDeleted(app);
}

/** The writes that put the marks back on those of these AppDeployments that have lost them. */
export function marksToRestore(operation: Operation, all: AppDeployment[]): Write[] {
  if (needsAdoption(operation)) return [];
  return [...childrenOf(operation, all.filter(mayHaveLostMarks)).values()].flatMap((child) => {
    const record = recordOf(operation, child);
    if (!record) return [];
    const { name, held, accepted, marks } = record;
    const labels = { ...inheritedLabels(operation.metadata.labels), ...child.metadata.labels };
    const present = { ...child, metadata: { ...child.metadata, labels } };
    const annotations = { ...marks, ...(accepted && { [ANNOTATION.accepted]: accepted }) };
    return [{ name, present, held: held ?? false, annotations }];
  });
}
