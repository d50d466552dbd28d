// Works out what a Requirement asks for, and whether it may have it.
import { type Blueprint, blueprints } from '../../api/blueprint.js';
import { isObserved, type Reason } from '../../api/conditions.js';
import { digest } from '../../api/digest.js';
import { namespaces } from '../../api/objects.js';
import type { Operation } from '../../api/operation.js';
import { isDeleted } from '../../api/requests.js';
import type { Requirement } from '../../api/requirement.js';
import { checkValues, describeFaults } from '../../plan/blueprint/parameters.js';
import { mayOrder } from '../../plan/blueprint/predicate.js';
import { pooledPart, render } from '../../plan/blueprint/recipe.js';
import { targetRevision } from '../../plan/blueprint/rollout.js';
import { findFault } from '../../plan/operation/applications.js';
import { blueprintOf, orderKey } from '../../plan/requirement/identity.js';
import { hasRoom } from '../../plan/requirement/predicate.js';
import { ifFound } from '../../platform/kube/errors.js';
import { loadRecipe } from '../blueprint/revisions.js';
import type { Owner } from '../owner.js';

export type RequirementOwner = Owner<Requirement>;

export interface Order {
  /** What its Operation is to be. It has no lifetime, since the Requirement sees to that. */
  spec: Operation['spec'];
  /** Identifies the spec and the revision. */
  digest: string;
  revision?: number;
  /** What a member of a pool must be, to serve as its beginning. */
  pooled?: Operation['spec'];
  exports: Record<string, string>;
}

export interface Refusal {
  reason: Reason;
  message: string;
}

const nameOf = (requirement: Requirement): string =>
  `Blueprint ${blueprintOf(requirement)?.namespace}/${blueprintOf(requirement)?.name}`;

export function templateOrder({ template, enableCache }: Requirement['spec']): Order | Refusal {
  const spec = { ...template, ttl: undefined, expireAt: undefined, onExpiry: 'Delete' } as Operation['spec'];
  const fault = findFault({ spec } as Operation);
  if (fault) return { reason: fault.reason, message: fault.message.replace('spec.', 'spec.template.') };
  return { spec, digest: digest([spec]), pooled: enableCache ? spec : undefined, exports: {} };
}

export async function resolveOrder(
  { kube, object }: RequirementOwner,
  blueprint: Blueprint | undefined,
): Promise<Order | Refusal> {
  if (object.spec.template) return templateOrder(object.spec);
  if (!blueprint) return { reason: 'BlueprintNotFound', message: `There is no ${nameOf(object)}` };
  const revision = targetRevision(object, blueprint).number;
  const [named = Infinity, least = 0] = [object.spec.blueprint?.revision, blueprint.spec.limits?.minRevision];
  if (named < least && named !== object.status?.blueprintRevision)
    return { reason: 'OrderRefused', message: `${nameOf(object)} has withdrawn its revisions before ${least}` };
  const recipe = await loadRecipe(kube, blueprint, revision);
  if (!recipe)
    return {
      reason: 'BlueprintNotFound',
      message: `${nameOf(object)} has no ${revision ? `revision ${revision}` : 'valid revision'}`,
    };
  const { values, faults } = checkValues(recipe.parameters, object.spec.parameters);
  if (faults.length > 0) return { reason: 'InvalidParameters', message: describeFaults(faults) };
  const spec = render(recipe, values);
  return {
    spec,
    digest: digest([spec, revision]),
    revision,
    pooled: blueprint.spec.pool && pooledPart(recipe),
    exports: recipe.outputs ?? {},
  };
}

function whyFull(requirement: Requirement, blueprint: Blueprint): Refusal | undefined {
  const refuse = (message: string): Refusal => ({ reason: 'OrderRefused', message });
  if (isDeleted(blueprint)) return refuse(`${nameOf(requirement)} is being deleted, and takes no more orders`);
  const limit = `${nameOf(requirement)} allows ${blueprint.spec.limits?.perNamespace} environments in a namespace`;
  return hasRoom(requirement, blueprint)
    ? undefined
    : refuse(`${limit}. This one begins when another has been deleted`);
}

/** For a Requirement that has no Operation yet. It comes first, so that whoever may not order learns nothing of the recipe. */
export async function whyNotAdmitted(
  { kube, object, home = '' }: RequirementOwner,
  blueprint: Blueprint,
): Promise<Refusal | undefined> {
  const namespace = await kube.get(namespaces, { name: home });
  if (!namespace || !mayOrder(blueprint, namespace))
    return { reason: 'OrderRefused', message: `The namespace ${home} may not order ${nameOf(object)}` };
  return isObserved(blueprint)
    ? undefined
    : { reason: 'WaitingForBlueprint', message: `Waiting for the last change to ${nameOf(object)} to be checked` };
}

/**
 * Writes the order into the Blueprint's status. The answer to that one write shows who came first, so orders that race
 * cannot pass the limit, or the Blueprint's deletion.
 */
export async function takePlace(owner: RequirementOwner, blueprint: Blueprint): Promise<Refusal | undefined> {
  const { object, status } = owner;
  const hasPlace = blueprint.status?.orders?.[orderKey(object)];
  if (hasPlace && status.operationName) return undefined;
  const refusal =
    whyFull(object, blueprint) ??
    (hasPlace ? undefined : whyFull(object, (await writePlace(owner, true)) ?? blueprint));
  if (refusal && (hasPlace || !whyFull(object, blueprint))) await writePlace(owner, null);
  return refusal;
}

export async function writePlace(
  { records, object }: RequirementOwner,
  held: true | null,
): Promise<Blueprint | undefined> {
  const at = blueprintOf(object);
  return at && ifFound(records.merge(blueprints, at, { status: { orders: { [orderKey(object)]: held } } }, 'status'));
}
