import type { Managed } from '../api/kind.js';
import { definitionOf } from '../api/kinds.js';
import type { Resource } from '../api/objects.js';
import { describeRef, type ResourceAddress } from '../api/workflows.js';
import { approve, choosePlan } from '../inspect/approvals.js';
import { found } from '../inspect/target.js';
import { Kube } from '../platform/kube/client.js';

export interface ClusterOptions {
  /** By default KUBECONFIG, ~/.kube/config, or the pod's service account. */
  kubeconfig?: string;
  context?: string;
}

export async function approveAt(address: ResourceAddress, planId: string, cluster: ClusterOptions): Promise<string> {
  if (!planId) throw new Error('Give the ID of the plan');
  const kube = Kube.connect({ kubeconfig: process.env.KUBECONFIG, ...cluster });
  try {
    const kind = definitionOf(address);
    const object =
      kind && (await kube.get(kind as Resource<Managed>, { ...address, namespace: address.namespace ?? 'default' }));
    if (!kind || !object) throw new Error(`There is no ${describeRef(address)}`);
    return await approve(kube, await choosePlan(kube, found(kind, object), planId));
  } finally {
    kube.close();
  }
}
