// Where `windlass dev` runs: on the local cluster, or on a context of the user's with only Temporal started.
import { GATEWAY_ACCOUNT } from '../../api/manifests/gateway-rbac.js';
import { ACCOUNT } from '../../api/manifests/rbac.js';
import { namespaces } from '../../api/objects.js';
import { SEARCH_ATTRIBUTE } from '../../api/workflows.js';
import type { GatewaySettings } from '../../gateway/index.js';
import { Kube } from '../../platform/kube/client.js';
import type { KubeSettings } from '../../platform/kube/config.js';
import { install } from '../install.js';
import type { SystemDevFlags } from '../system/commands.js';
import {
  type LocalCluster,
  type LocalClusterOptions,
  type LocalTemporal,
  startLocalCluster,
  startLocalTemporal,
} from '../../local-cluster/cluster/index.js';
import { LOOPBACK } from '../../local-cluster/cluster/ports.js';

export interface Target {
  /** Acts as the user. */
  kube: Kube;
  /** What Windlass itself runs as. */
  account: KubeSettings;
  temporal: LocalTemporal;
  /** Where the quick start goes. */
  namespace: string;
  /** For the local cluster: its kubeconfig, and a kubectl that fits it. */
  local?: { kubeconfig: string; kubectl: string };
  /** Only the local cluster gets one, since a gateway on this machine cannot reach the pods of any other. */
  gateway?: GatewaySettings;
  crashed: Promise<Error>;
  stop(): Promise<void>;
}

const searchAttributes = Object.values(SEARCH_ATTRIBUTE);

export async function localTarget(
  options: LocalClusterOptions,
  flags: SystemDevFlags & { providerClusterRole?: string },
): Promise<Target> {
  const { providerClusterRole } = flags;
  const cluster = await startLocalCluster({ ...options, searchAttributes, valkey: true });
  try {
    const kube = Kube.connect({ kubeconfig: cluster.kubeconfig });
    await install(kube, { rbac: true, providerClusterRole });
    return {
      kube,
      account: { kubeconfig: await cluster.serviceAccountKubeconfig(ACCOUNT.namespace, ACCOUNT.name) },
      temporal: cluster.temporal,
      namespace: 'default',
      local: { kubeconfig: cluster.kubeconfig, kubectl: cluster.programs.kubectl },
      gateway: await localGateway(cluster, flags),
      crashed: cluster.crashed,
      stop: () => cluster.stop(),
    };
  } catch (error) {
    await cluster.stop();
    throw error;
  }
}

async function localGateway(cluster: LocalCluster, flags: SystemDevFlags): Promise<GatewaySettings> {
  return {
    kubeconfig: await cluster.serviceAccountKubeconfig(GATEWAY_ACCOUNT.namespace, GATEWAY_ACCOUNT.name),
    bind: LOOPBACK,
    port: flags.gatewayPort || (await cluster.port('gateway')),
    previewPort: flags.gatewayPreviewPort || (await cluster.port('gateway-preview')),
    internalPort: await cluster.port('gateway-internal'),
    stateStoreUrl: cluster.valkey?.url,
    // The pods are about to stop too.
    graceMs: 500,
  };
}

/** The quick start gets a namespace of its own there, so that it cannot meet a real object of the same name. */
export async function contextTarget(context: string, options: LocalClusterOptions, examples: boolean): Promise<Target> {
  const account = { kubeconfig: process.env.KUBECONFIG, context };
  const kube = Kube.connect(account);
  const namespace = 'windlass-quickstart';
  await install(kube, {});
  if (examples) await kube.apply(namespaces, { metadata: { name: namespace } });
  const temporal = await startLocalTemporal({ ...options, searchAttributes });
  return { kube, account, temporal, namespace, crashed: temporal.crashed, stop: () => temporal.close() };
}
