// The ready pods of each component. EndpointSlices would need a Service for each, and leave out loopback addresses.
import { SYSTEM_LABEL } from '../api/gateway.js';
import type { Pod } from '../api/objects.js';

export interface Endpoint {
  host: string;
  port: number;
}

/** Keeps only what `endpointOf` reads, since every component's pods are held in memory. */
export function trimPod({ metadata, spec, status }: Pod): Pod {
  const { name, namespace, uid, resourceVersion, deletionTimestamp, labels = {} } = metadata;
  const deployment = { [SYSTEM_LABEL.deployment]: labels[SYSTEM_LABEL.deployment] ?? '' };
  const own = spec?.containers.filter((container) => container.name === labels[SYSTEM_LABEL.component]) ?? [];
  return {
    metadata: { name, namespace, uid, resourceVersion, deletionTimestamp, labels: deployment },
    spec: { containers: own.map((container) => ({ name: container.name, ports: container.ports })) },
    status: { podIP: status?.podIP, conditions: status?.conditions?.filter(({ type }) => type === 'Ready') },
  };
}

function endpointOf({ metadata, spec, status }: Pod): Endpoint | undefined {
  const port = spec?.containers[0]?.ports?.find(({ name }) => name === 'http')?.containerPort;
  const isReady = !metadata.deletionTimestamp && status?.conditions?.[0]?.status === 'True';
  return isReady && status.podIP && port ? { host: status.podIP, port } : undefined;
}

function backendOf({ metadata }: Pod): string {
  return `${metadata.namespace}/${metadata.labels?.[SYSTEM_LABEL.deployment]}`;
}

export class Backends {
  readonly #pools = new Map<string, { pods: (Endpoint & { uid: string })[]; turn: number }>();

  /** Takes trimmed pods. */
  setPod(before: Pod | undefined, after: Pod | undefined): void {
    if (before) {
      const pool = this.#pools.get(backendOf(before));
      if (pool) pool.pods = pool.pods.filter(({ uid }) => uid !== before.metadata.uid);
      if (pool?.pods.length === 0) this.#pools.delete(backendOf(before));
    }
    const endpoint = after && endpointOf(after);
    if (!endpoint) return;
    const pool = this.#pools.get(backendOf(after)) ?? { pods: [], turn: 0 };
    pool.pods.push({ ...endpoint, uid: after.metadata.uid });
    this.#pools.set(backendOf(after), pool);
  }

  /** Each ready pod in turn. It passes over `avoid` if there is another. */
  next(backend: string, avoid?: Endpoint): Endpoint | undefined {
    const pool = this.#pools.get(backend);
    if (!pool) return undefined;
    pool.turn = (pool.turn + 1) % pool.pods.length;
    const chosen = pool.pods[pool.turn];
    return chosen === avoid ? pool.pods[(pool.turn + 1) % pool.pods.length] : chosen;
  }
}
