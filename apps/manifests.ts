// What a provisioner hands over, checked and made into what is sent to the API server.
import { APP_LABEL } from '../api/app.js';
import { generatedSecretName } from '../api/app-names.js';
import { isMarkedFor, labelValue } from '../api/names.js';
import { type KubeObject, resource, type Resource } from '../api/objects.js';
import type { Desired } from '../plan/inventory.js';
import type { Kube } from '../platform/kube/client.js';
import { discover } from '../platform/kube/discovery.js';
import { encodeValue } from '../platform/kube/secrets.js';
import { type Manifest, type ObjectName, Refusal } from '../provisioners/host/index.js';
import type { Session } from './session.js';

export async function resourceFor(kube: Kube, apiVersion: unknown, kind: unknown): Promise<Resource<KubeObject>> {
  if (typeof apiVersion !== 'string' || typeof kind !== 'string') {
    throw new Refusal('An object needs an apiVersion and a kind');
  }
  const { plural } = (await discover(kube, apiVersion, kind)) ?? {};
  if (!plural) throw new Refusal(`The cluster does not serve the kind ${kind} of ${apiVersion}`);
  return resource(apiVersion, kind, plural);
}

export async function locate(
  { account, address: { namespace } }: Session,
  object: ObjectName,
): Promise<{ resource: Resource<KubeObject>; at: { namespace: string; name: string } }> {
  const name = object?.metadata?.name;
  if (typeof name !== 'string' || !name) throw new Refusal('An object needs a metadata.name');
  return { resource: await resourceFor(account, object.apiVersion, object.kind), at: { namespace, name } };
}

/** In the App's namespace, with the labels that the original puts on an App's objects. */
export async function desiredOf(session: Session, manifest: Manifest): Promise<Desired> {
  const { resource, at } = await locate(session, manifest);
  const { name, namespace, labels } = session.app.metadata;
  const title = `${manifest.kind} ${at.name}`;
  if ((manifest.metadata.namespace ?? namespace) !== namespace) {
    throw new Refusal(`${title} is outside the App's namespace ${namespace}`);
  }
  if (title === `Secret ${generatedSecretName(name)}`) throw new Refusal(`${title} is kept for generated secrets`);
  const common = {
    [APP_LABEL.app]: labelValue(name),
    [APP_LABEL.id]: labelValue(`${namespace}-${name}`),
    [APP_LABEL.edition]: labels?.[APP_LABEL.edition] ?? 'latest',
    'app.kubernetes.io/name': labelValue(name),
  };
  // What came from `get` carries these, and an apply must not.
  const { managedFields, resourceVersion, uid, ...given } = manifest.metadata as KubeObject['metadata'];
  const { status, ...content } = manifest.kind === 'Secret' ? withDataOnly(manifest, title) : manifest;
  return {
    resource,
    manifest: { ...content, metadata: { ...given, namespace, labels: { ...common, ...given.labels } } },
  };
}

/** Server-side apply does not own what was sent as `stringData`, and so would never remove such a key. */
function withDataOnly({ stringData, ...secret }: Manifest, title: string): Manifest {
  const encoded = Object.entries(stringData ?? {}).map(([key, value]): [string, string] => {
    if (typeof value !== 'string') throw new Refusal(`${title}: stringData.${key} must be a string`);
    return [key, encodeValue(value)];
  });
  return encoded.length > 0
    ? { ...secret, data: { ...(secret.data as object), ...Object.fromEntries(encoded) } }
    : secret;
}

/** Also what the original controller made for an App of this name. */
export function belongsTo(live: KubeObject, name: string): boolean {
  const { labels = {}, ownerReferences = [] } = live.metadata;
  const isOriginal = labels['app.kubernetes.io/managed-by'] === 'codezero' && labels[APP_LABEL.app] === name;
  const isOwned = ownerReferences.some((owner) => owner.kind === 'App' && owner.name === name);
  return isMarkedFor(live, { kind: 'App', name }) || isOriginal || isOwned;
}

export function refuseForeignObject({ kind }: { kind: string }, live: KubeObject): never {
  throw new Refusal(`${kind} ${live.metadata.name} exists and does not belong to this App`);
}
