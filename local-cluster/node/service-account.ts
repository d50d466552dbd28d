import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Container, Pod } from '../../api/objects.js';
import { requestToken, writeKubeconfig } from '../access.js';
import { writePrivate } from '../programs/files.js';
import type { PodPlacement } from './environment.js';

export const TOKEN_MOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

/**
 * Writes what the kubelet would mount at TOKEN_MOUNT into a new directory, and gives the path of a kubeconfig there.
 * Gives undefined for a container that is to have no token.
 */
export async function provideServiceAccount(
  container: Container,
  { kube, api, pod }: PodPlacement,
  directory: string,
): Promise<string | undefined> {
  if (!mountsToken(container, pod)) return undefined;
  const { namespace = '', name, uid } = pod.metadata;
  // The API server refuses a bound token once its pod is gone.
  const boundObjectRef = { apiVersion: 'v1', kind: 'Pod', name, uid };
  const account = { namespace, name: pod.spec?.serviceAccountName ?? 'default' };
  const token = await requestToken(kube, account, { boundObjectRef });
  mkdirSync(directory);
  writePrivate(join(directory, 'token'), token);
  writePrivate(join(directory, 'namespace'), namespace);
  copyFileSync(api.ca, join(directory, 'ca.crt'));
  return writeKubeconfig(join(directory, 'kubeconfig'), { ...api, token, namespace });
}

/** The API server adds this mount on admission, unless the pod or its account says `automountServiceAccountToken: false`. */
function mountsToken({ volumeMounts }: Container, { spec }: Pod): boolean {
  const mount = volumeMounts?.find(({ mountPath }) => mountPath === TOKEN_MOUNT);
  const volume = spec?.volumes?.find(({ name }) => name === mount?.name);
  return volume?.projected?.sources?.some((source) => source.serviceAccountToken) ?? false;
}
