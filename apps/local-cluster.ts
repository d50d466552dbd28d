import { resource } from '../api/objects.js';
import { LOCAL_NODE } from '../plan/app/local-node.js';
import type { Kube } from '../platform/kube/client.js';
import { isForbidden } from '../platform/kube/errors.js';

/** Whether this is the cluster of `windlass dev`. A user who may not read nodes is taken to be on another. */
export async function isLocalCluster(kube: Kube): Promise<boolean> {
  try {
    return await kube.exists(resource('v1', 'Node'), { name: LOCAL_NODE });
  } catch (error) {
    if (isForbidden(error)) return false;
    throw error;
  }
}
