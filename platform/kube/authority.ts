import { readFileSync } from 'node:fs';
import type { Cluster } from '@kubernetes/client-node';

/** The certificates, as PEM, that the kubeconfig trusts for this cluster. */
export function authorityOf({ caData, caFile }: Cluster): Buffer | undefined {
  if (caData) return Buffer.from(caData, 'base64');
  return caFile ? readFileSync(caFile) : undefined;
}
