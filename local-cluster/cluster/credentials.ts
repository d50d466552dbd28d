import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writePrivate } from '../programs/files.js';
import type { KeyPair } from './certificates.js';

/** Paths, except for the token. */
export interface Credentials {
  ca: string;
  /** Served by the API server, etcd and the node. */
  server: KeyPair;
  /** What the API server shows to etcd and the node. It is the only client certificate there is. */
  client: KeyPair;
  serviceAccountKey: string;
  tokenFile: string;
  adminToken: string;
}

/** Reads the cluster's credentials, making them on its first start. */
export async function loadCredentials(directory: string, addresses: string[] = []): Promise<Credentials> {
  const pair = (name: string): KeyPair => ({
    cert: join(directory, `${name}.crt`),
    key: join(directory, `${name}.key`),
  });
  const paths = {
    ca: join(directory, 'ca.crt'),
    server: pair('server'),
    client: pair('client'),
    serviceAccountKey: join(directory, 'service-accounts.key'),
    tokenFile: join(directory, 'tokens.csv'),
  };
  if (!existsSync(paths.tokenFile)) await generate(paths, addresses);
  return { ...paths, adminToken: readFileSync(paths.tokenFile, 'utf8').split(',')[0] ?? '' };
}

async function generate(paths: Omit<Credentials, 'adminToken'>, addresses: string[]): Promise<void> {
  // Slow to load, and needed only once.
  const { issueCertificates } = await import('./certificates.js');
  const issued = await issueCertificates('kube-apiserver', addresses);
  writePrivate(paths.ca, issued.ca);
  for (const role of ['server', 'client'] as const) {
    writePrivate(paths[role].cert, issued[role].cert);
    writePrivate(paths[role].key, issued[role].key);
  }
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writePrivate(paths.serviceAccountKey, privateKey.export({ type: 'sec1', format: 'pem' }).toString());
  // The token file is written last, because its presence says that all the credentials are there.
  writePrivate(paths.tokenFile, `${randomBytes(32).toString('hex')},admin,admin,system:masters\n`);
}
