import { randomInt } from 'node:crypto';
import type * as k8s from '@kubernetes/client-node';
import { type KubeObject, resource, type Wire } from '../../api/objects.js';
import { timestamp } from '../../api/text.js';
import type { Kube } from '../../platform/kube/client.js';
import { CATALOG, hostPlatform } from '../programs/catalog.js';

export const NODE_NAME = 'windlass-local';
export const NODE_IP = '127.0.0.1';

export const nodes = resource<KubeObject & Pick<Wire<k8s.V1Node>, 'spec'>>('v1', 'Node');

/** Creates the Node, and tells the API server where to fetch logs. */
export async function registerNode(kube: Kube, port: number): Promise<void> {
  const { os, arch } = hostPlatform();
  const labels = { 'kubernetes.io/hostname': NODE_NAME, 'kubernetes.io/os': os, 'kubernetes.io/arch': arch };
  await kube.apply(nodes, { metadata: { name: NODE_NAME, labels } });
  const status: Wire<k8s.V1NodeStatus> = {
    addresses: [{ type: 'InternalIP', address: NODE_IP }],
    daemonEndpoints: { kubeletEndpoint: { Port: port } },
    conditions: [{ type: 'Ready', status: 'True', reason: 'KubeletReady', lastTransitionTime: timestamp() }],
  };
  const nodeInfo = { kubeletVersion: `v${CATALOG['kube-apiserver'].version}`, operatingSystem: os, architecture: arch };
  await kube.merge(nodes, { name: NODE_NAME }, { status: { ...status, nodeInfo } }, 'status');
}

/** Linux answers on all of 127.0.0.0/8. Choosing at random keeps the pods of two local clusters apart too. */
export function unusedPodAddress(taken: Set<string>): string {
  for (;;) {
    const address = `127.${randomInt(1, 255)}.${randomInt(256)}.${randomInt(1, 255)}`;
    if (!taken.has(address)) return address;
  }
}
