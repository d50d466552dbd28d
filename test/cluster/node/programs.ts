// What a real node needs, beyond the programs of the local cluster.
import { existsSync } from 'node:fs';
import { CATALOG } from '../../../local-cluster/programs/catalog.js';
import { searchPath } from '../../../local-cluster/programs/files.js';
import { findInCatalog } from '../../../local-cluster/programs/index.js';

export const CNI_PLUGINS = '/usr/lib/cni';

export const PATH = `${process.env.PATH}:/usr/sbin:/sbin`;

const DEBIAN = {
  buildah: 'buildah',
  mmdebstrap: 'mmdebstrap',
  containerd: 'containerd',
  runc: 'runc',
  'busybox-static': 'busybox',
  iptables: 'iptables',
  iproute2: 'ip',
  'util-linux': 'unshare',
};

const kubernetes = (condaPackage: string) => ({ ...CATALOG['kube-apiserver'], condaPackage, release: undefined });

const NODE_CATALOG = {
  ...CATALOG,
  'kube-scheduler': kubernetes('kubernetes-server'),
  kubelet: kubernetes('kubernetes-node'),
  'kube-proxy': kubernetes('kubernetes-node'),
  coredns: { version: '1.8.4', versionArgs: ['-version'], fits: /CoreDNS-1\./, condaPackage: 'coredns' },
};

const NEEDED = [
  ...['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kubelet', 'kube-proxy', 'coredns'],
  ...['kubectl', 'helm', 'temporal', 'valkey-server'],
];

export function findNodePrograms() {
  return findInCatalog(NODE_CATALOG, NEEDED, { progress: console.log });
}

/** Why no real node can run here, if none can. */
export function obstacle() {
  if (process.platform !== 'linux') return 'A real node needs Linux.';
  if (process.getuid() !== 0) return 'A real node needs root, to make namespaces and run containers.';
  const missing = Object.keys(DEBIAN).filter((name) => searchPath(DEBIAN[name], PATH).length === 0);
  if (!existsSync(`${CNI_PLUGINS}/bridge`)) missing.push('containernetworking-plugins');
  return missing.length > 0 ? `A real node needs these Debian packages: ${missing.join(' ')}.` : undefined;
}
