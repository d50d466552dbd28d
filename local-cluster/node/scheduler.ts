import { type Pod, pods } from '../../api/objects.js';
import { timestamp } from '../../api/text.js';
import { type Kube, resourcePath } from '../../platform/kube/client.js';
import { NODE_NAME } from './identity.js';

export function awaitsScheduling({ metadata, spec, status }: Pod): boolean {
  const ours = spec?.schedulerName === 'default-scheduler' && !spec.schedulingGates?.length;
  return ours && !spec.nodeName && !metadata.deletionTimestamp && status?.phase === 'Pending';
}

/** Binds the pod to the node if its nodeSelector allows, and otherwise says why not, in the real scheduler's words. */
export async function schedule(kube: Kube, pod: Pod, nodeLabels: Record<string, string>): Promise<void> {
  const { name, uid, resourceVersion } = pod.metadata;
  if (Object.entries(pod.spec?.nodeSelector ?? {}).every(([key, value]) => nodeLabels[key] === value)) {
    const body = { apiVersion: 'v1', kind: 'Binding', metadata: { name, uid }, target: { name: NODE_NAME } };
    await kube.transport.text({ method: 'POST', path: resourcePath(pods, pod.metadata, 'binding'), body });
  } else if (!pod.status?.conditions?.some(({ reason }) => reason === 'Unschedulable')) {
    const condition = {
      type: 'PodScheduled',
      status: 'False',
      reason: 'Unschedulable',
      message: "0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector.",
      lastTransitionTime: timestamp(),
    };
    const patch = { metadata: { uid, resourceVersion }, status: { conditions: [condition] } };
    await kube.strategicMerge(pods, pod.metadata, patch, 'status');
  }
}
