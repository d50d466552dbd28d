// What Windlass can tell about a stamped object that is of one of its own kinds.
import type { Cache } from '../../api/cache.js';
import { isObserved, isReady } from '../../api/conditions.js';
import type { Managed } from '../../api/kind.js';
import { definitionOf, isDriven } from '../../api/kinds.js';
import { ANNOTATION } from '../../api/labels.js';
import type { KubeObject } from '../../api/objects.js';
import type { Operation } from '../../api/operation.js';
import type { Requirement } from '../../api/requirement.js';
import { UNOBSERVED } from '../../api/schema.js';
import { describeExpiry } from '../operation/expiry.js';
import { grantExpiry } from '../requirement/expiry.js';
import type { StampOwner } from './input.js';

function isOwnKind(object: KubeObject): object is KubeObject & Managed {
  return isDriven(definitionOf(object));
}

/** Whether its status has yet to answer a change or a retry, or says that work goes on where conditions cannot. */
export function isOwnKindAtWork(object: KubeObject): boolean {
  if (!isOwnKind(object)) return false;
  return !isObserved(object) || ['Progressing', 'Waiting'].includes(object.status?.phase ?? '');
}

/** When it deletes itself. */
export function expiryOf(object: KubeObject): string | undefined {
  if (!isOwnKind(object)) return undefined;
  if (object.kind === 'Operation') return describeExpiry(object as Operation);
  if (object.kind === 'Cache') return (object as Cache).spec.expireTime;
  if (object.kind !== 'Requirement') return undefined;
  const requirement = object as Requirement;
  return requirement.status?.expiresAt ?? grantExpiry(requirement, undefined).expiresAt;
}

/** The retry that the owner has accepted, and that no report has answered yet. */
export function retryUnderWay({ status }: StampOwner): string | undefined {
  return status?.observedGeneration === UNOBSERVED ? status.handledRetry : undefined;
}

/** The value of the retry annotation that a stamped object is to be given, if it is. */
export function retryFor(owner: StampOwner, live: KubeObject): string | undefined {
  const retry = retryUnderWay(owner);
  const isDue = isOwnKind(live) && !isReady(live) && live.metadata.annotations?.[ANNOTATION.retry] !== retry;
  return isDue ? retry : undefined;
}
