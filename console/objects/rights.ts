import type { Definition } from '../../api/kind.js';
import type { Address, Kube } from '../../platform/kube/client.js';

/** Asks the API server whether the user may do this to the object. */
export async function may(kube: Kube, verb: string, { group, plural }: Definition, at: Address): Promise<boolean> {
  const resourceAttributes = { verb, group, resource: plural, namespace: at.namespace, name: at.name };
  const { status } = await kube.transport.json<{ status: { allowed: boolean } }>({
    method: 'POST',
    path: '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
    body: { spec: { resourceAttributes } },
  });
  return status.allowed;
}
