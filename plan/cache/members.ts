// What a member of a pool is, and which can be claimed.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { caches } from '../../api/cache.js';
import { isReady } from '../../api/conditions.js';
import { digest } from '../../api/digest.js';
import { ANNOTATION, LABEL } from '../../api/labels.js';
import { markedOwner } from '../../api/names.js';
import { type Application, type Operation, operations } from '../../api/operation.js';
import { isSuspended } from '../../api/requests.js';
import type { SecretAddress } from '../due.js';
import { secretUses } from '../jobs/secrets.js';
import type { Source } from '../object-reader.js';

type Spec = Operation['spec'];

export const UNCLAIMED = {
  resource: operations,
  labelSelector: `${LABEL.cacheKey},!${LABEL.requirement}`,
} satisfies Source<Operation>;

const byName = <T extends { name: string }>(items: T[]): T[] =>
  items.toSorted((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
const hash = (text: string): string => bytesToHex(sha256(utf8ToBytes(text)));

/** The original operator's key, which names a Cache and labels its members. Different templates can share one. */
export function originalKey({ applications }: Spec): string {
  const textOf = ({ name, provision, manifests, workflow, dependencies = [] }: Application): string => {
    if (!provision) return digest([name, manifests, workflow, dependencies.toSorted()]);
    const { image, command = [], args = [], workingDir, env = [] } = provision.template.spec?.containers[0] ?? {};
    const variables = byName(env).map((variable) => `${variable.name}=${variable.value ?? ''}`);
    return [name, image, command.join(' '), args.join(' '), workingDir, ...variables, ...dependencies.toSorted()].join(
      '',
    );
  };
  return hash(
    byName(applications)
      .map((application) => hash(textOf(application)))
      .join(''),
  );
}

/** A member has no lifetime of its own, and nothing may keep it from being torn down. A claim brings both. */
export function memberSpec({ applications, onFailure }: Spec): Spec {
  return {
    applications: byName(applications).map((one) => ({ ...one, deletionPolicy: undefined })),
    onFailure,
    onExpiry: 'Delete',
  };
}

/** The name of the Cache that an unclaimed Operation belongs to. A restore may have taken its owner reference. */
export function poolOf(member: Operation): string | undefined {
  const controller = member.metadata.ownerReferences?.find((reference) => reference.controller);
  const owner = controller ?? markedOwner(member);
  return owner?.kind === caches.kind ? owner.name : undefined;
}

/** The Secrets and ConfigMaps that its Jobs are given. */
export function inputsOf({ applications }: Spec, namespace: string | undefined): SecretAddress[] {
  const pods = applications.map(({ provision }) => provision?.template.spec);
  const containers = pods.flatMap((pod) => [...(pod?.containers ?? []), ...(pod?.initContainers ?? [])]);
  const configMaps = [
    ...containers.flatMap(({ env }) => (env ?? []).map(({ valueFrom }) => valueFrom?.configMapKeyRef)),
    ...containers.flatMap(({ envFrom }) => (envFrom ?? []).map(({ configMapRef }) => configMapRef)),
    ...pods
      .flatMap((pod) => pod?.volumes ?? [])
      .flatMap(({ configMap, projected }) => [configMap, ...(projected?.sources ?? []).map((one) => one.configMap)]),
  ];
  const named = (kind: SecretAddress['kind'], uses: ({ name?: string } | undefined)[]): SecretAddress[] =>
    [...new Set(uses.flatMap((use) => use?.name ?? []))].sort().map((name) => ({ kind, namespace, name }));
  return [...named('Secret', pods.flatMap(secretUses)), ...named('ConfigMap', configMaps)];
}

/** `madeWith` digests the present versions of the inputs. The original operator's members do not say what they were made with. */
export function isCurrent(member: Operation, wanted: Spec, madeWith: string): boolean {
  const { annotations = {}, generation } = member.metadata;
  const expected = digest(memberSpec(wanted));
  // A webhook may have changed what was written, and would do the same to any other.
  const isAsWritten = generation === 1 && annotations[ANNOTATION.written] === expected;
  return (
    (isAsWritten || digest(memberSpec(member.spec)) === expected) &&
    (annotations[ANNOTATION.madeWith] ?? madeWith) === madeWith
  );
}

export function isClaimable(member: Operation, wanted: Spec, madeWith: string): boolean {
  const hasDrifted = member.status?.applications?.some(({ drift }) => drift);
  return (
    poolOf(member) !== undefined &&
    isReady(member) &&
    !isSuspended(member) &&
    !hasDrifted &&
    isCurrent(member, wanted, madeWith)
  );
}
