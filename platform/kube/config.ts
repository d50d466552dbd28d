import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { messageOf, UserError } from '../errors.js';

export interface KubeSettings {
  /** One path, or several joined as in KUBECONFIG. */
  kubeconfig?: string;
  context?: string;
  /** Limits lists and watches to these. */
  namespaces?: string[];
}

/** Finds the cluster as kubectl does, except that with no configuration it fails instead of trying localhost:8080. */
export function loadKubeConfig({ kubeconfig, context }: KubeSettings): KubeConfig {
  const files = (kubeconfig || join(homedir(), '.kube', 'config')).split(delimiter).filter((file) => existsSync(file));
  const config = new KubeConfig();
  if (files.length > 0) {
    for (const file of files) mergeFile(config, file);
  } else if (kubeconfig) {
    throw new UserError(`The kubeconfig ${kubeconfig} does not exist.`);
  } else if (process.env.KUBERNETES_SERVICE_HOST) {
    config.loadFromCluster();
  } else {
    throw new UserError('No cluster is configured. Set KUBECONFIG, or start a local one with `windlass dev`.');
  }
  if (context) config.setCurrentContext(context);
  if (!config.getCurrentCluster()) {
    const known = config.contexts.map(({ name }) => name).join(', ') || 'none';
    throw new UserError(`The kubeconfig has no usable context "${config.currentContext ?? ''}". It has: ${known}.`);
  }
  const { server = '' } = config.getCurrentCluster() ?? {};
  if (!/^https?:\/\//.test(server) || !URL.canParse(server)) {
    throw new UserError(`The kubeconfig's server "${server}" is not a URL that begins with https://.`);
  }
  return config;
}

/** The first file to set a name wins. The library's own merge throws on a repeated name. */
function mergeFile(config: KubeConfig, file: string): void {
  const next = new KubeConfig();
  try {
    // An empty file is an empty configuration to kubectl, and a crash to the library.
    if (readFileSync(file, 'utf8').trim()) next.loadFromFile(file);
  } catch (error) {
    // Only the first line: a YAML error goes on to quote the file, which holds credentials.
    throw new UserError(`The kubeconfig ${file} cannot be read: ${messageOf(error).split('\n')[0]}`);
  }
  config.clusters.push(...next.clusters);
  config.users.push(...next.users);
  config.contexts.push(...next.contexts);
  config.currentContext ||= next.currentContext;
}
