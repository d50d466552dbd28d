// Ordering and reading environments with a developer's rights: those over Requirements in one namespace.
import { type Offer, offers } from '../api/blueprint.js';
import { DURATION_PATTERN, durationMs } from '../api/duration.js';
import { LABEL_PATTERN, NAME_PATTERN } from '../api/names.js';
import { secrets } from '../api/objects.js';
import { type Requirement, requirements } from '../api/requirement.js';
import { checkValues, type Fault, typedValue } from '../plan/blueprint/parameters.js';
import { offerName } from '../plan/blueprint/predicate.js';
import { listSome } from '../plan/problem.js';
import { describeTime } from '../plan/requirement/expiry.js';
import { blueprintOf } from '../plan/requirement/identity.js';
import { UserError } from '../platform/errors.js';
import type { Kube } from '../platform/kube/client.js';
import { isAlreadyExists, isForbidden } from '../platform/kube/errors.js';
import { decodeSecret } from '../platform/kube/secrets.js';
import { whoAmI } from './approvals.js';
import { KUBECTL } from './managed-fields.js';

/** An order as someone has typed it. */
export interface OrderForm {
  namespace: string;
  name: string;
  ttl?: string;
  revision?: number;
  parameters: Record<string, string>;
}

/** `field` is set where the fault is not of a parameter. */
export type OrderFault = Fault & { field?: 'name' | 'ttl' };

export const blueprintLabel = ({ spec: { blueprint } }: Offer): string => `${blueprint.namespace}/${blueprint.name}`;

export async function offersFor(kube: Kube, namespace: string): Promise<Offer[]> {
  return (await kube.list(offers)).filter(({ spec }) => spec.namespaces.includes(namespace));
}

/** `wanted` is `namespace/name`, or a name alone if only one Blueprint on offer has it. */
export async function findOffer(kube: Kube, namespace: string, wanted: string): Promise<Offer> {
  const all = await offersFor(kube, namespace);
  const [offer, another] = all.filter((one) => [blueprintLabel(one), one.spec.blueprint.name].includes(wanted));
  if (offer && !another) return offer;
  const choice = all.length > 0 ? `These are: ${listSome(all.map(blueprintLabel))}.` : 'None is.';
  throw new UserError(
    `${another ? 'More than one Blueprint' : 'No Blueprint'} ${wanted} is on offer to namespace ${namespace}. ${choice}`,
  );
}

function valuesOf({ spec }: Offer, { parameters }: OrderForm): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(parameters).map(([name, text]) => [name, typedValue(spec.parameters, name, text)]),
  );
}

/** What Windlass would refuse, so that nothing has to be created to find that out. */
export function faultsOf(offer: Offer, form: OrderForm): OrderFault[] {
  const { parameters, limits, revision } = offer.spec;
  const { name, ttl } = form;
  const faults: OrderFault[] =
    (form.revision ?? revision) === revision ? checkValues(parameters, valuesOf(offer, form)).faults : [];
  if (!NAME_PATTERN.test(name) || name.length > 253 || !LABEL_PATTERN.test(form.namespace))
    faults.push({
      field: 'name',
      message: 'A name has lower-case letters, digits, - and ., and begins and ends with a letter or a digit',
    });
  if (ttl && !DURATION_PATTERN.test(ttl))
    faults.push({ field: 'ttl', message: 'The ttl must be a duration, such as 3h or 1h30m' });
  else if (ttl && limits?.ttl && durationMs(ttl) > durationMs(limits.ttl))
    faults.push({ field: 'ttl', message: `The ttl can be at most ${limits.ttl}` });
  return faults;
}

/** Whoever orders becomes the reader of the environment's secret outputs. */
export async function placeOrder(kube: Kube, offer: Offer, form: OrderForm): Promise<Requirement> {
  const { namespace, name, ttl, revision } = form;
  const readers = [{ kind: 'User', name: await whoAmI(kube) }];
  const manifest = {
    metadata: { namespace, name },
    spec: {
      blueprint: { ...offer.spec.blueprint, revision },
      parameters: valuesOf(offer, form),
      ttl: ttl || undefined,
      readers,
    },
  };
  await kube.create(requirements, manifest, { dryRun: true }).catch((error: unknown) => {
    throw isAlreadyExists(error)
      ? new UserError(`There is already an environment ${name} in namespace ${namespace}.`)
      : error;
  });
  // As kubectl would, so that a later apply of a file can take a parameter out again.
  return kube.apply(requirements, manifest, KUBECTL);
}

/** Adds to the time at which it expires, and resolves to the new time. */
export async function extend(kube: Kube, requirement: Requirement, by: string): Promise<string> {
  const { metadata, spec, status } = requirement;
  if (!DURATION_PATTERN.test(by) || durationMs(by) === 0)
    throw new UserError('Give a duration to extend it by, such as 2h or 1h30m.');
  if (!status?.expiresAt) throw new UserError(`The environment ${metadata.name} has no time at which it expires.`);
  if (spec.template?.ttl ?? spec.template?.expireAt)
    throw new UserError('Its template has a ttl or an expireAt. Edit that.');
  const until = Math.ceil((Math.max(Date.now(), Date.parse(status.expiresAt)) + durationMs(by)) / 1000) * 1000;
  const at = blueprintOf(requirement);
  const offer = at && (await kube.get(offers, { name: offerName(at) }));
  if (at && !offer) throw new UserError('Its Blueprint is no longer on offer.');
  const limit = offer?.spec.limits?.ttl;
  const latest = limit ? Date.parse(metadata.creationTimestamp ?? '') + durationMs(limit) : Infinity;
  if (until > latest)
    throw new UserError(`Its Blueprint lets it live for at most ${limit}, which is until ${describeTime(latest)}.`);
  const expireAt = describeTime(until) ?? '';
  await kube.merge(requirements, metadata, { metadata: { uid: metadata.uid }, spec: { ttl: null, expireAt } });
  return expireAt;
}

export async function readSecretOutputs(
  kube: Kube,
  { metadata: { namespace, name: own }, status }: Requirement,
): Promise<Record<string, string>> {
  const name = status?.secretOutputs?.secretName;
  try {
    const secret = name ? await kube.get(secrets, { namespace, name }) : undefined;
    if (name && !secret)
      throw new UserError(`The Secret ${name} is gone. \`windlass retry requirement/${own}\` makes it again.`);
    return decodeSecret(secret);
  } catch (error) {
    if (!isForbidden(error)) throw error;
    const reader = `{kind: User, name: ${await whoAmI(kube)}}`;
    throw new UserError(
      `You may not read the Secret ${name}. To get that right, add ${reader} to the Requirement's spec.readers.`,
    );
  }
}
