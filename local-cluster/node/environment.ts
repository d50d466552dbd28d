import { configMaps, type Container, type EnvVar, type Pod, secrets } from '../../api/objects.js';
import type { Kube } from '../../platform/kube/client.js';
import type { ApiEndpoint } from '../access.js';
import { CannotStart } from './cannot-start.js';
import { NODE_IP } from './identity.js';

export type Variables = Map<string, string>;

/** What is the same for every pod of the node. */
export interface NodeFacilities {
  /** An administrator's client. */
  kube: Kube;
  api: ApiEndpoint;
  /** For pods on a machine that has none on its PATH. */
  kubectl: string;
}

export interface PodPlacement extends NodeFacilities {
  pod: Pod;
  podIP: string;
}

type SourceKind = 'secret' | 'configmap';
type SourceRef = { name?: string; optional?: boolean };

/** Kubernetes' expansion, in one pass: `$(NAME)` if NAME is defined, and `$$` to `$`. All else stays as written. */
export function expand(text: string, variables: Variables): string {
  return text.replace(/\$\$|\$\(([^)]*)\)/g, (match, name?: string) =>
    name === undefined ? '$' : (variables.get(name) ?? match),
  );
}

/** The API server's address, then the container's `envFrom` and `env`, each able to refer to those before it. */
export async function resolveVariables(container: Container, placement: PodPlacement): Promise<Variables> {
  const sources = new Sources(placement);
  const { hostname, port } = new URL(placement.api.server);
  const variables: Variables = new Map([
    ['KUBERNETES_SERVICE_HOST', hostname],
    ['KUBERNETES_SERVICE_PORT', port],
  ]);
  for (const { prefix = '', secretRef, configMapRef } of container.envFrom ?? []) {
    const data = await (secretRef ? sources.all('secret', secretRef) : sources.all('configmap', configMapRef ?? {}));
    for (const [key, value] of data) variables.set(prefix + key, value);
  }
  for (const variable of container.env ?? []) {
    const value = variable.valueFrom ? await sources.valueOf(variable) : expand(variable.value ?? '', variables);
    if (value !== undefined) variables.set(variable.name, value);
  }
  return variables;
}

/** Reads each Secret and ConfigMap once, so that a container sees one version of it. */
class Sources {
  readonly #read = new Map<string, Variables | undefined>();

  constructor(private readonly placement: PodPlacement) {}

  async all(kind: SourceKind, { name = '', optional }: SourceRef): Promise<Variables> {
    const id = `${kind} "${name}"`;
    if (!this.#read.has(id)) this.#read.set(id, await this.#fetch(kind, name));
    const data = this.#read.get(id);
    if (!data && !optional) throw configError(`${id} not found`);
    return data ?? new Map();
  }

  async valueOf({ name, valueFrom = {} }: EnvVar): Promise<string | undefined> {
    if (valueFrom.fieldRef) return fieldValue(valueFrom.fieldRef.fieldPath, this.placement);
    if (valueFrom.secretKeyRef) return this.#key('secret', valueFrom.secretKeyRef);
    if (valueFrom.configMapKeyRef) return this.#key('configmap', valueFrom.configMapKeyRef);
    throw configError(`the local node cannot provide ${name} from a ${Object.keys(valueFrom).join()}`);
  }

  async #key(kind: SourceKind, ref: SourceRef & { key: string }): Promise<string | undefined> {
    const value = (await this.all(kind, ref)).get(ref.key);
    if (value !== undefined || ref.optional) return value;
    const source = `${kind === 'secret' ? 'Secret' : 'ConfigMap'} ${this.placement.pod.metadata.namespace}/${ref.name}`;
    throw configError(`couldn't find key ${ref.key} in ${source}`);
  }

  async #fetch(kind: SourceKind, name: string): Promise<Variables | undefined> {
    const { kube, pod } = this.placement;
    const at = { namespace: pod.metadata.namespace, name };
    const object = await (kind === 'secret' ? kube.get(secrets, at) : kube.get(configMaps, at));
    const decode = (value: string): string => (kind === 'secret' ? Buffer.from(value, 'base64').toString() : value);
    return object && new Map(Object.entries(object.data ?? {}).map(([key, value]) => [key, decode(value)]));
  }
}

function fieldValue(path: string, { pod: { metadata, spec }, podIP }: PodPlacement): string {
  const [, map, key = ''] = /^metadata\.(labels|annotations)\['(.*)'\]$/.exec(path) ?? [];
  if (map) return (map === 'labels' ? metadata.labels : metadata.annotations)?.[key] ?? '';
  const fields: Record<string, string | undefined> = {
    'metadata.name': metadata.name,
    'metadata.namespace': metadata.namespace,
    'metadata.uid': metadata.uid,
    'spec.nodeName': spec?.nodeName,
    'spec.serviceAccountName': spec?.serviceAccountName,
    'status.hostIP': NODE_IP,
    'status.hostIPs': NODE_IP,
    'status.podIP': podIP,
    'status.podIPs': podIP,
  };
  if (!(path in fields)) throw configError(`the local node cannot provide the field ${path}`);
  return fields[path] ?? '';
}

function configError(message: string): CannotStart {
  return new CannotStart('CreateContainerConfigError', message);
}
