import type { Reach } from '../api/families.js';
import type { Definition } from '../api/kind.js';
import { DEFINITIONS, within } from '../api/kinds.js';
import { type Crd, crdFor, crdName, crds, isEstablished, isOurCrd } from '../api/manifests/crds.js';
import { type Manifest, manifest } from '../api/manifests/manifest.js';
import { GUARDED_KINDS, guardFor } from '../api/manifests/namespace-guard.js';
import { optionalAuthorPolicy, policiesFor } from '../api/manifests/policies.js';
import { ACCOUNT, FORMER_LEASE_NAMESPACE, rbacFor, rolesFor } from '../api/manifests/rbac.js';
import { namespaces, roleBindings, roles } from '../api/objects.js';
import { UserError } from '../platform/errors.js';
import { Kube } from '../platform/kube/client.js';
import type { KubeSettings } from '../platform/kube/config.js';
import { isNotFound } from '../platform/kube/errors.js';
import { pollUntil } from '../platform/time.js';

export interface InstallSettings extends KubeSettings, Reach {
  replaceCrds?: boolean;
  rbac?: boolean;
  /** On unless false. */
  namespaceGuard?: boolean;
  /** Left as it is unless given, so that an upgrade does not switch it off. */
  checkAuthors?: boolean;
  providerClusterRole?: string;
}

const ESTABLISH_TIMEOUT_MS = 30_000;

export async function installCommand(settings: InstallSettings): Promise<void> {
  await install(Kube.connect(settings), settings, (line) => console.log(line));
}

/** Changes nothing if it would have to replace another operator's CRD and was not told to. */
export async function install(kube: Kube, settings: InstallSettings, tell?: (line: string) => void): Promise<void> {
  const kinds = within(settings, DEFINITIONS);
  const foreign = await findForeignCrds(kube, kinds);
  if (foreign.length > 0 && !settings.replaceCrds) {
    throw new UserError(
      `Another operator installed ${foreign.map(({ crd }) => crd.metadata.name).join(', ')}. ` +
        'Stop that operator, then run `windlass install --replace-crds`. Existing objects are kept. ' +
        'To run beside it, leave its kinds out of --families.',
    );
  }
  // Policies first, so that no object can be written unchecked.
  for (const { resource, object } of kinds.flatMap(policiesFor)) {
    await kube.apply(resource, object).catch((error: unknown) => {
      throw isNotFound(error)
        ? new UserError('Windlass needs Kubernetes 1.30 or later, for admission policies.')
        : error;
    });
    tell?.(`${object.kind} ${object.metadata.name} applied`);
  }
  if (settings.checkAuthors !== undefined)
    await setPresence(kube, kinds.flatMap(optionalAuthorPolicy), settings.checkAuthors, tell);
  // Applying alone would keep fields that only the other operator set, such as a conversion webhook.
  for (const { kind, crd } of foreign) await kube.replace(crds, { ...crdFor(kind).object, metadata: crd.metadata });
  // Even a Windlass that runs as its user keeps its Leases in its own namespace.
  const account = settings.rbac
    ? rbacFor(kinds, settings.providerClusterRole ? [settings.providerClusterRole] : [], settings.namespaces)
    : [manifest(namespaces, { name: ACCOUNT.namespace })];
  for (const { resource, object } of [...kinds.map(crdFor), ...rolesFor(kinds), ...account]) {
    await kube.apply(resource, object);
    tell?.(`${object.kind} ${object.metadata.name} applied`);
  }
  if (settings.rbac) await removeFormerRole(kube, tell);
  await Promise.all(kinds.map((kind) => awaitEstablished(kube, kind)));
  // Last, because an API server that does not know a policy's paramKind looks for it again only after 30 seconds.
  await setPresence(kube, within(settings, GUARDED_KINDS).flatMap(guardFor), settings.namespaceGuard ?? true, tell);
}

/** Processes of release 0.1.0 that still run can reach their Lease through the ClusterRole. */
async function removeFormerRole(kube: Kube, tell?: (line: string) => void): Promise<void> {
  const at = { namespace: FORMER_LEASE_NAMESPACE, name: ACCOUNT.name };
  for (const resource of [roleBindings, roles]) {
    if (!(await kube.exists(resource, at))) continue;
    await kube.delete(resource, at);
    tell?.(`${resource.kind} ${at.namespace}/${at.name} deleted`);
  }
}

async function setPresence(
  kube: Kube,
  manifests: Manifest[],
  wanted: boolean,
  tell?: (line: string) => void,
): Promise<void> {
  for (const { resource, object } of manifests) {
    if (wanted) await kube.apply(resource, object);
    else if (await kube.exists(resource, object.metadata)) await kube.delete(resource, object.metadata);
    else continue;
    tell?.(`${object.kind} ${object.metadata.name} ${wanted ? 'applied' : 'deleted'}`);
  }
}

async function findForeignCrds(kube: Kube, kinds: Definition[]): Promise<{ kind: Definition; crd: Crd }[]> {
  const found = await Promise.all(kinds.map((kind) => kube.get(crds, { name: crdName(kind) })));
  return kinds.flatMap((kind, index) => {
    const crd = found[index];
    return crd && !isOurCrd(crd) ? [{ kind, crd }] : [];
  });
}

/** Discovery follows a moment after the CRD's own condition. */
async function awaitEstablished(kube: Kube, kind: Definition): Promise<void> {
  const name = crdName(kind);
  const isServed = async (): Promise<boolean> =>
    isEstablished(await kube.get(crds, { name })) && Boolean(await kube.discover(kind.apiVersion, kind.kind));
  if (await pollUntil(isServed, ESTABLISH_TIMEOUT_MS, 50)) return;
  throw new UserError(`The CRD ${name} was not established. See \`kubectl describe crd ${name}\`.`);
}
