// How a Requirement and its Operation find each other. No UID is part of it, so they also do after a restore.
import { digest } from '../../api/digest.js';
import { ANNOTATION, LABEL } from '../../api/labels.js';
import { labelValue, subdomain } from '../../api/names.js';
import { type Operation, operations } from '../../api/operation.js';
import { type Requirement, requirements } from '../../api/requirement.js';
import type { Source } from '../object-reader.js';

export const ENVIRONMENTS: Source<Operation> = { resource: operations, labelSelector: LABEL.requirement };

export function orderKey({ metadata }: Requirement): string {
  return `${metadata.namespace}/${metadata.name}`;
}

export function blueprintOf({
  metadata,
  spec: { blueprint },
}: Requirement): { namespace?: string; name: string } | undefined {
  return blueprint && { namespace: blueprint.namespace ?? metadata.namespace, name: blueprint.name };
}

export function operationNamespace(requirement: Requirement): string | undefined {
  return (blueprintOf(requirement) ?? requirement.metadata).namespace;
}

/** The value of LABEL.requirement on its Operation. */
export function orderId(requirement: Requirement): string {
  return digest([orderKey(requirement), requirement.spec.blueprint?.name], 32);
}

/** For an Operation that does not come from a pool. */
export function coldName(requirement: Requirement): string {
  const { namespace, name } = requirement.metadata;
  return requirement.spec.blueprint ? subdomain(`${namespace}-${name}`, `-${orderId(requirement).slice(0, 8)}`) : name;
}

/** The metadata of an Operation as this Requirement's own. No label of the Requirement crosses over. */
export function asOwn(requirement: Requirement, present: Partial<Operation['metadata']>): Operation['metadata'] {
  const { metadata, spec } = requirement;
  const { [LABEL.ownerKind]: poolKind, [LABEL.owner]: pool, ...labels } = present.labels ?? {};
  const { [ANNOTATION.ownerName]: poolName, ...annotations } = present.annotations ?? {};
  const owner = {
    apiVersion: requirements.apiVersion,
    kind: requirements.kind,
    name: metadata.name,
    uid: metadata.uid,
  };
  return {
    ...present,
    labels: {
      ...labels,
      [LABEL.requirement]: orderId(requirement),
      ...(spec.blueprint && { [LABEL.blueprint]: labelValue(spec.blueprint.name) }),
    },
    annotations: { ...annotations, [ANNOTATION.requirement]: orderKey(requirement) },
    // A reference cannot lead into another namespace.
    ownerReferences: operationNamespace(requirement) === metadata.namespace ? [{ ...owner, controller: true }] : [],
  } as Operation['metadata'];
}
