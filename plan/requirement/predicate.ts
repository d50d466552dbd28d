import { type Blueprint, blueprints } from '../../api/blueprint.js';
import { isObserved, isReady } from '../../api/conditions.js';
import { digest } from '../../api/digest.js';
import { LABEL } from '../../api/labels.js';
import type { Operation } from '../../api/operation.js';
import { isDeleted } from '../../api/requests.js';
import { type Requirement, requirements } from '../../api/requirement.js';
import { dueByBasis } from '../basis.js';
import { targetRevision } from '../blueprint/rollout.js';
import { type Predicate, requestsOf } from '../due.js';
import { blueprintOf, ENVIRONMENTS, operationNamespace, orderId, orderKey } from './identity.js';

export interface Facts {
  operation?: Operation;
  blueprint?: Blueprint;
  expired: boolean;
}

/** Whether the other environments of its namespace leave room for this one. */
export function hasRoom(requirement: Requirement, { spec, status }: Blueprint): boolean {
  const prefix = `${requirement.metadata.namespace}/`;
  const others = Object.keys(status?.orders ?? {}).filter(
    (key) => key.startsWith(prefix) && key !== orderKey(requirement),
  );
  return others.length < (spec.limits?.perNamespace ?? Infinity);
}

/** Of its Blueprint, it has only what matters to this Requirement, so that one order does not wake all the others. */
export function basisOf(requirement: Requirement, { operation, blueprint, expired }: Facts): string {
  const { namespace = '' } = requirement.metadata;
  const admission = blueprint &&
    !operation && [
      isObserved(blueprint),
      isDeleted(blueprint),
      blueprint.status?.namespaces?.includes(namespace),
      hasRoom(requirement, blueprint),
      blueprint.status?.latestRevision,
    ];
  const target = blueprint && targetRevision(requirement, blueprint).number;
  const terms = blueprint && [
    [target, blueprint.status?.revisions?.some(({ number }) => number === target)],
    [blueprint.spec.limits?.ttl, blueprint.spec.limits?.minRevision],
    operation && !isReady(operation) && blueprint.status?.defaultRevision,
    operation && blueprint.status?.orders?.[orderKey(requirement)],
  ];
  return digest([requestsOf(requirement), operation?.metadata.resourceVersion, admission, terms, expired]);
}

function byOrder({ metadata }: Operation): string[] {
  return [`${metadata.namespace}/${metadata.labels?.[LABEL.requirement]}`];
}

/** There is only one, unless someone has copied it. */
export function ownAmong({ status }: Requirement, labelled: Operation[]): Operation | undefined {
  const sorted = labelled.toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name));
  return (
    sorted.find(({ metadata }) => metadata.name === status?.operationName) ??
    (status?.operationUid ? undefined : sorted[0])
  );
}

export const requirementPredicate: Predicate<Requirement> = {
  due(requirement, { reader }) {
    const [at, expiresAt] = [blueprintOf(requirement), requirement.status?.expiresAt];
    const facts = {
      operation: ownAmong(
        requirement,
        reader.indexed(ENVIRONMENTS, byOrder, `${operationNamespace(requirement)}/${orderId(requirement)}`),
      ),
      blueprint: at && reader.find({ resource: blueprints }, at),
      expired: expiresAt !== undefined && reader.hasPassed(Date.parse(expiresAt)),
    };
    return dueByBasis(requirements, requirement, basisOf(requirement, facts));
  },
};
