import { type Blueprint, blueprints, type Offer, offers } from '../../api/blueprint.js';
import { type Cache, caches } from '../../api/cache.js';
import { isReady } from '../../api/conditions.js';
import { digest } from '../../api/digest.js';
import { ANNOTATION, LABEL } from '../../api/labels.js';
import { labelValue, subdomain } from '../../api/names.js';
import { type KubeObject, namespaces } from '../../api/objects.js';
import { isDeleted, isSuspended } from '../../api/requests.js';
import { type Requirement, requirements } from '../../api/requirement.js';
import { dueByBasis } from '../basis.js';
import { type Predicate, requestsOf } from '../due.js';
import { blueprintOf, ENVIRONMENTS, orderKey } from '../requirement/identity.js';
import { selects } from '../stamping/selectors.js';

export interface Facts {
  /** The Requirements that name it. */
  orders: Requirement[];
  /** The Operations that were made from it. */
  environments: KubeObject[];
  /** Those that may order it, sorted. */
  namespaces: string[];
  pool?: Cache;
  offer?: Offer;
}

type Address = { namespace?: string; name: string };

/** No namespace has a dot in its name. */
export const offerName = ({ namespace, name }: Address): string => subdomain(`${namespace}.${name}`);
export const poolName = (blueprint: string): string => subdomain(blueprint, '-pool');

export function mayOrder({ metadata, spec }: Blueprint, namespace: KubeObject): boolean {
  return spec.namespaceSelector
    ? selects(spec.namespaceSelector, namespace)
    : namespace.metadata.name === metadata.namespace;
}

/** `all` is called only if there is a selector. */
export function namespacesOf(blueprint: Blueprint, all: () => KubeObject[]): string[] {
  if (!blueprint.spec.namespaceSelector) return [blueprint.metadata.namespace ?? ''];
  return all()
    .filter((one) => mayOrder(blueprint, one))
    .map(({ metadata }) => metadata.name)
    .sort();
}

export function basisOf(blueprint: Blueprint, { orders, environments, pool, offer, ...facts }: Facts): string {
  const ofOrder = (order: Requirement): string => {
    const { operationUid, blueprintRevision, failedRevision } = order.status ?? {};
    const state = [isReady(order), isSuspended(order), isDeleted(order), order.spec.blueprint?.revision];
    return JSON.stringify([orderKey(order), state, operationUid, blueprintRevision, failedRevision]);
  };
  const ofKept = (kept?: KubeObject): unknown =>
    kept && [kept.metadata.generation, kept.metadata.annotations?.[ANNOTATION.written]];
  return digest([
    requestsOf(blueprint),
    Object.keys(blueprint.status?.orders ?? {}).sort(),
    orders.map(ofOrder).sort(),
    environments.map(({ metadata }) => metadata.name).sort(),
    facts.namespaces,
    [ofKept(pool), pool?.status?.ready, ofKept(offer)],
  ]);
}

function byBlueprint(order: Requirement): string[] {
  const at = blueprintOf(order);
  return at ? [`${at.namespace}/${at.name}`] : [];
}

function byLabel({ metadata }: KubeObject): string[] {
  return [`${metadata.namespace}/${metadata.labels?.[LABEL.blueprint]}`];
}

export const blueprintPredicate: Predicate<Blueprint> = {
  due(blueprint, { reader }) {
    const { namespace, name } = blueprint.metadata;
    const facts = {
      orders: reader.indexed({ resource: requirements }, byBlueprint, `${namespace}/${name}`),
      environments: reader.indexed<KubeObject>(ENVIRONMENTS, byLabel, `${namespace}/${labelValue(name)}`),
      namespaces: namespacesOf(blueprint, () => reader.all({ resource: namespaces, metadataOnly: true })),
      pool: reader.find({ resource: caches }, { namespace, name: poolName(name) }),
      offer: reader.find({ resource: offers }, { name: offerName(blueprint.metadata) }),
    };
    return dueByBasis(blueprints, blueprint, basisOf(blueprint, facts));
  },
};
