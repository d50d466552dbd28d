// What a Blueprint keeps in place: its offer and its pool. And the environments that nobody has ordered any more.
import { type Blueprint, blueprints, offers, type Recipe } from '../../api/blueprint.js';
import { caches } from '../../api/cache.js';
import { digest } from '../../api/digest.js';
import type { Managed } from '../../api/kind.js';
import { ANNOTATION, LABEL } from '../../api/labels.js';
import { isMarkedFor, ownerMarks } from '../../api/names.js';
import type { KubeObject, Resource } from '../../api/objects.js';
import { operations } from '../../api/operation.js';
import { type Facts, offerName, poolName } from '../../plan/blueprint/predicate.js';
import { pooledPart } from '../../plan/blueprint/recipe.js';
import { Problem } from '../../plan/problem.js';
import { orderId } from '../../plan/requirement/identity.js';
import { isRestored } from '../../plan/restore.js';
import type { Owner } from '../owner.js';
import { remove } from '../preconditions.js';

type BlueprintOwner = Owner<Blueprint>;

/** Resolves to whether it has written anything. Without `wanted`, the object goes. */
async function keep(
  { kube, ref }: BlueprintOwner,
  resource: Resource<KubeObject>,
  live: KubeObject | undefined,
  wanted: { metadata: { name: string; namespace?: string; ownerReferences?: object[] }; spec: object } | undefined,
): Promise<boolean> {
  if (live && !isMarkedFor(live, ref)) {
    if (wanted)
      throw new Problem(`It needs the name of the ${resource.kind} ${live.metadata.name}, which is another's`);
    return false;
  }
  if (live?.metadata.deletionTimestamp || (!live && !wanted)) return false;
  const written = digest(wanted);
  if (live?.metadata.annotations?.[ANNOTATION.written] === written) return false;
  const { labels, annotations } = ownerMarks(ref);
  if (wanted)
    await kube.apply(resource, {
      ...wanted,
      metadata: { ...wanted.metadata, labels, annotations: { ...annotations, [ANNOTATION.written]: written } },
    });
  else if (live) await remove(kube, resource, live);
  return true;
}

/** `recipe` is that of the revision which new orders get. Without one, nothing is on offer. */
export async function keepOfferAndPool(
  owner: BlueprintOwner,
  facts: Facts,
  recipe: Recipe | undefined,
): Promise<boolean> {
  const { object, status } = owner;
  const { namespace, name, uid } = object.metadata;
  const { description, limits, pool } = object.spec;
  const offer = recipe && {
    metadata: { name: offerName(object.metadata) },
    spec: {
      blueprint: { namespace, name },
      description,
      limits,
      revision: status.defaultRevision,
      parameters: recipe.parameters,
      namespaces: facts.namespaces,
    },
  };
  const operationTemplate = recipe && pool && pooledPart(recipe);
  const ownerReferences = [{ apiVersion: blueprints.apiVersion, kind: blueprints.kind, name, uid, controller: true }];
  const cache = operationTemplate && {
    metadata: { namespace, name: poolName(name), ownerReferences },
    spec: { ...pool, operationTemplate },
  };
  return [await keep(owner, offers, facts.offer, offer), await keep(owner, caches, facts.pool, cache)].includes(true);
}

/**
 * Whoever may edit a Requirement can take its finalizer off, and must not leak an environment that way. One that came
 * from a backup is left, since its Requirement may be restored next.
 */
export async function removeUnordered(
  { kube, settings }: BlueprintOwner,
  { environments, orders }: Facts,
): Promise<boolean> {
  const ordered = new Set(orders.map(orderId));
  const unordered = environments.filter((environment) => {
    const { labels = {}, annotations = {}, deletionTimestamp } = environment.metadata;
    const isServed = settings.namespaces?.includes(annotations[ANNOTATION.requirement]?.split('/')[0] ?? '') ?? true;
    return (
      !deletionTimestamp &&
      isServed &&
      !ordered.has(labels[LABEL.requirement] ?? '') &&
      !isRestored(environment as Managed)
    );
  });
  for (const environment of unordered) {
    await kube.merge(operations, environment.metadata, { metadata: { annotations: { [ANNOTATION.suspend]: null } } });
    await remove(kube, operations, environment);
  }
  return unordered.length > 0;
}
