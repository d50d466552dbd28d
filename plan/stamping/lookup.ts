// The rest of the cluster, as far as every owner depends on it, and the digest that tells when that has changed.
import type { Reason } from '../../api/conditions.js';
import { digest } from '../../api/digest.js';
import type { Account } from '../../api/manifests/grant.js';
import { type KubeObject, serviceAccounts } from '../../api/objects.js';
import { TEMPLATE_KINDS } from '../../api/stamping.js';
import type { ObjectReader } from '../object-reader.js';
import type { FindTemplate, StampingInput, StampOwner } from './input.js';
import { inputOf } from './subject.js';

export interface Lookup {
  template: FindTemplate;
  hasAccount: (account: Account) => boolean;
}

/** What keeps an owner from stamping anything. */
export interface Fault {
  reason: Reason;
  message: string;
}

export type Route = {
  /** Changes with anything that the steps are made from. */
  basis: string;
} & ({ fault: Fault; stamping?: undefined } | { fault?: undefined; stamping: StampingInput });

export function lookupIn(reader: ObjectReader): Lookup {
  return {
    template: ({ kind, name }) => reader.find({ resource: TEMPLATE_KINDS[kind] }, { name }),
    hasAccount: (account) => reader.find({ resource: serviceAccounts, metadataOnly: true }, account) !== undefined,
  };
}

/** For `windlass plan`, whose user may read only some namespaces. */
export function plannedLookupIn(reader: ObjectReader): Lookup {
  return {
    ...lookupIn(reader),
    // A namespace that is only in the files gets this one as it is made.
    hasAccount: (at) =>
      at.name === 'default' || Boolean(reader.find({ resource: serviceAccounts, namespace: at.namespace }, at)),
  };
}

export function missingAccount({ namespace, name }: Account): Fault {
  return { reason: 'ServiceAccountError', message: `The ServiceAccount ${namespace}/${name} does not exist` };
}

export function versionOf(object: KubeObject | undefined): unknown {
  return [object?.metadata.uid, object?.metadata.generation];
}

export function basisOf(owner: StampOwner, ...rest: unknown[]): string {
  const { uid, generation, labels, annotations } = inputOf(owner).metadata;
  return digest([uid, generation, labels, annotations, rest]);
}
