// An Operation's ID, and what it inherits from the original operator or from an earlier object of its name.
import type { AppDeployment } from '../../api/app-deployment.js';
import { hasInheritedFinalizer } from '../../api/finalizers.js';
import { ANNOTATION } from '../../api/labels.js';
import { isMarkedFor, markedOwner } from '../../api/names.js';
import { type ApplicationStatus, type Operation, operations } from '../../api/operation.js';
import { isDeleted } from '../../api/requests.js';
import type { ObjectRef } from '../../api/workflows.js';
import { operationOf } from '../app-deployment/holds.js';
import { originalPhase } from '../app-deployment/takeover.js';
import { isCopy, isRestored, provisionMarks } from '../restore.js';

const ID_PATTERN = /^[0-9a-f]{32}$/;

export function refOf({ metadata: { namespace, name } }: Operation): ObjectRef {
  return { kind: operations.kind, namespace, name };
}

/** The original operator had it last. */
export function isFromOriginal(operation: Operation): boolean {
  const held = hasInheritedFinalizer(operations, operation);
  return !operation.status?.workflow && (held || Boolean(originalPhase(operation)));
}

export function needsAdoption(operation: Operation): boolean {
  const { status } = operation;
  return !status?.operationId || isFromOriginal(operation) || (isRestored(operation) && !status.inherited);
}

export function isOperationId(text: string | undefined): text is string {
  return text !== undefined && ID_PATTERN.test(text);
}

/** Its entry in the Operation's status, unless it has since been given to another owner. */
export function recordOf(operation: Operation, app: AppDeployment): ApplicationStatus | undefined {
  const { metadata, status } = operation;
  const isAnothers =
    (markedOwner(app) && !isMarkedFor(app, refOf(operation))) ||
    app.metadata.ownerReferences?.some(({ controller, uid }) => controller && uid !== metadata.uid);
  if (isAnothers || app.spec.opId !== status?.operationId) return undefined;
  return status?.applications?.find(({ appDeployment }) => appDeployment === app.metadata.name);
}

/** Whether the Operation has made this AppDeployment, or an earlier object of its name has. */
export function isRelated(operation: Operation, app: AppDeployment): boolean {
  return isMarkedFor(app, refOf(operation)) || operationOf(app)?.name === operation.metadata.name;
}

/** What names its AppDeployments, and what they provision. Undefined for an Operation that is yet to be created. */
export function operationIdOf(operation: Operation, all: AppDeployment[]): string | undefined {
  const { metadata, status } = operation;
  if (status?.operationId) return status.operationId;
  const noted = isCopy(operation) ? undefined : metadata.annotations?.[ANNOTATION.operationId];
  if (isOperationId(noted)) return noted;
  // Those that still name another owner are the garbage collector's.
  const isFree = (app: AppDeployment): boolean =>
    !isDeleted(app) && (operationOf(app)?.uid ?? metadata.uid) === metadata.uid;
  const left = all.find((app) => isRelated(operation, app) && (isFree(app) || isFromOriginal(operation)));
  return left?.spec.opId ?? (metadata.uid as string | undefined)?.replaceAll('-', '');
}

/** The annotations to have before the first effect. Backups keep them. */
export function identityMarks(operation: Operation): Record<string, string> {
  return { ...provisionMarks(operation), [ANNOTATION.operationId]: operation.status?.operationId ?? '' };
}
