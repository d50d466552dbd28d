// It reads only a Blueprint's offer, so that it works with a developer's rights.
import { type Blueprint, blueprints, offers } from '../../api/blueprint.js';
import { type Cache, caches } from '../../api/cache.js';
import { digest } from '../../api/digest.js';
import type { Operation } from '../../api/operation.js';
import type { Requirement } from '../../api/requirement.js';
import { checkValues, describeFaults } from '../blueprint/parameters.js';
import { offerName } from '../blueprint/predicate.js';
import { previewBlueprint } from '../blueprint/preview.js';
import { previewCache } from '../cache/preview.js';
import type { ObjectReader } from '../object-reader.js';
import { findFault } from '../operation/applications.js';
import type { Planned } from '../preview.js';
import { attempt, Problem } from '../problem.js';
import { grantExpiry } from './expiry.js';
import { blueprintOf } from './identity.js';

/** What `status.order` has once the Operation has been given this spec. */
export function orderDigest({ spec: { template, parameters, blueprint } }: Requirement): string {
  return digest([template?.applications, parameters, blueprint?.revision]);
}

function whyRefused(requirement: Requirement, applied: Blueprint[], reader: ObjectReader): string | undefined {
  const { metadata, spec, status = {} } = requirement;
  const at = blueprintOf(requirement);
  if (!at) return findFault({ spec: spec.template } as Operation)?.message.replace('spec.', 'spec.template.');
  const offer = reader.find({ resource: offers }, { name: offerName(at) })?.spec;
  const inFiles = applied.find((one) => offerName(one.metadata) === offerName(at))?.spec;
  const terms = inFiles ?? offer;
  if (!terms) return `There is no Blueprint ${at.namespace}/${at.name}`;
  if (!inFiles && !status.operationUid && !offer?.namespaces.includes(metadata.namespace ?? ''))
    return `The namespace ${metadata.namespace} may not order Blueprint ${at.namespace}/${at.name}`;
  // The schema of another revision is not on offer.
  const revision = spec.blueprint?.revision ?? status.blueprintRevision;
  const isKnown = revision === undefined || (!inFiles && revision === offer?.revision);
  return (isKnown && whyUnfit(requirement, terms)) || grantExpiry(requirement, { spec: terms } as Blueprint).refusal;
}

function whyUnfit({ spec }: Requirement, { parameters }: Pick<Blueprint['spec'], 'parameters'>): string | undefined {
  const checked = attempt(() => checkValues(parameters, spec.parameters));
  return checked instanceof Problem ? `Its Blueprint is not valid: ${checked.message}` : describeFaults(checked.faults);
}

function previewRequirement(object: Requirement, applied: Blueprint[], reader: ObjectReader): Planned[] {
  const { operationUid, order } = object.status ?? {};
  const [what, refusal] = ['environment', whyRefused(object, applied, reader)];
  if (refusal) return [{ object, action: 'stall', what, why: refusal }];
  if (operationUid && order === orderDigest(object))
    return [{ object, action: 'reuse', what, why: 'its order is the same' }];
  const change = object.spec.template ? 'its template has changed' : 'its parameters or its revision have changed';
  const dropped = (object.status?.applications ?? []).filter(({ name }) =>
    object.spec.template?.applications.every((one) => one.name !== name && !one.previousNames?.includes(name)),
  );
  return [
    { object, action: 'run', order: 2, what, why: operationUid ? change : 'it is new' },
    ...dropped.map(({ name }): Planned => ({
      object,
      action: 'remove',
      order: 3,
      what: name,
      why: 'it is no longer listed',
      destructive: true,
    })),
  ];
}

export function previewEnvironments(applied: (Blueprint | Cache | Requirement)[], reader: ObjectReader): Planned[] {
  const recipes = applied.filter((object): object is Blueprint => object.kind === blueprints.kind);
  return applied.flatMap((object) => {
    if (object.kind === blueprints.kind) return previewBlueprint(object as Blueprint);
    return object.kind === caches.kind
      ? previewCache(object as Cache, reader)
      : previewRequirement(object as Requirement, recipes, reader);
  });
}
