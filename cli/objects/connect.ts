import { Kube } from '../../platform/kube/client.js';
import { loadKubeConfig } from '../../platform/kube/config.js';
import { Transport } from '../../platform/kube/transport.js';
import type { ClusterFlags } from './options.js';

export interface Connection {
  kube: Kube;
  /** From `-n`, else the context, else `default`. */
  namespace: string;
}

export function connect(flags: ClusterFlags): Connection {
  const config = loadKubeConfig(flags);
  const namespace = flags.namespace ?? (config.getContextObject(config.currentContext)?.namespace || 'default');
  return { kube: new Kube(new Transport(() => loadKubeConfig(flags))), namespace };
}
