// What a client needs to reach the local API server: a token, and a kubeconfig that holds it.
import { readFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { serviceAccounts } from '../api/objects.js';
import { type Address, type Kube, resourcePath } from '../platform/kube/client.js';
import { writePrivate } from './programs/files.js';

export interface ApiEndpoint {
  server: string;
  /** The path of its certificate authority. */
  ca: string;
}

const TOKEN_LIFETIME_SECONDS = 365 * 24 * 3600;

/** A token that lasts long enough never to need renewing. `spec` has further fields of the TokenRequest. */
export async function requestToken(kube: Kube, account: Address, spec: object = {}): Promise<string> {
  const { status } = await kube.transport.json<{ status: { token: string } }>({
    method: 'POST',
    path: resourcePath(serviceAccounts, account, 'token'),
    body: { spec: { expirationSeconds: TOKEN_LIFETIME_SECONDS, ...spec } },
  });
  return status.token;
}

export function writeKubeconfig(path: string, access: ApiEndpoint & { token: string; namespace?: string }): string {
  const name = 'windlass-local';
  const cluster = { server: access.server, 'certificate-authority-data': readFileSync(access.ca, 'base64') };
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster }],
    users: [{ name, user: { token: access.token } }],
    contexts: [{ name, context: { cluster: name, user: name, namespace: access.namespace } }],
    'current-context': name,
  };
  writePrivate(path, stringify(config, { lineWidth: 0 }));
  return path;
}
