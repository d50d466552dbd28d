// containerd, the kubelet, and the rest that real pods need.
import { chmodSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { resource } from '../../../api/objects.js';
import type { ControlPlane } from '../../../local-cluster/cluster/control-plane.js';
import { flags, Server } from '../../../local-cluster/cluster/service.js';
import type { StateDirectory } from '../../../local-cluster/cluster/state.js';
import type { Kube } from '../../../platform/kube/client.js';
import { run, SANDBOX_IMAGE } from './images.js';
import { CNI_PLUGINS, PATH } from './programs.js';

/** The bridge of isolate.sh. */
export const NODE_ADDRESS = '10.244.0.1';
const PODS = '10.244.0.0/24';
const NAME = 'node';
const SOCKET = '/run/containerd/containerd.sock';

const NETWORK = {
  cniVersion: '1.0.0',
  name: 'pods',
  plugins: [
    {
      type: 'bridge',
      bridge: 'cni0',
      isGateway: true,
      hairpinMode: true,
      ipam: { type: 'host-local', subnet: PODS, routes: [{ dst: '0.0.0.0/0' }] },
    },
  ],
};

const containerdConfig = (networks: string) => `
version = 2
root = "/run/containerd-root"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "${SANDBOX_IMAGE}"
restrict_oom_score_adj = true
disable_apparmor = true
disable_hugetlb_controller = true
cni = { bin_dir = "${CNI_PLUGINS}", conf_dir = ${JSON.stringify(networks)} }
`;

const kubeletConfig = ({ ca, server }: ControlPlane['credentials']) => ({
  apiVersion: 'kubelet.config.k8s.io/v1beta1',
  kind: 'KubeletConfiguration',
  containerRuntimeEndpoint: `unix://${SOCKET}`,
  address: NODE_ADDRESS,
  tlsCertFile: server.cert,
  tlsPrivateKeyFile: server.key,
  authentication: { x509: { clientCAFile: ca }, webhook: { enabled: false } },
  authorization: { mode: 'AlwaysAllow' },
  clusterDNS: [NODE_ADDRESS],
  clusterDomain: 'cluster.local',
  resolvConf: '',
  volumePluginDir: '/run/volume-plugins',
  // It is a guest on this machine, and manages nothing but its containers.
  cgroupsPerQOS: false,
  enforceNodeAllocatable: [],
  failSwapOn: false,
  oomScoreAdj: 0,
  imageGCHighThresholdPercent: 100,
  evictionHard: { 'memory.available': '0%' },
  localStorageCapacityIsolation: false,
  featureGates: { KubeletInUserNamespace: true },
});

const corefile = (kubeconfig: string) => `
.:53 {
  bind ${NODE_ADDRESS}
  ready 127.0.0.1:8181
  kubernetes cluster.local {
    kubeconfig ${JSON.stringify(kubeconfig)} windlass-local
    noendpoints
    ttl 1
  }
}
`;

async function answers(url: string, signal: AbortSignal) {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(await response.text());
}

export function nodeServices(state: StateDirectory, { kubeconfig, kube, credentials }: ControlPlane, programs) {
  const write = (name: string, content) => {
    const path = state.file(name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
    return path;
  };
  const server = (name: string, settings, check) =>
    new Server(state, { name, argv: [programs[name] ?? name, ...flags(settings)], env: { PATH }, check });

  const networks = dirname(write('networks/pods.conflist', NETWORK));
  const containerd = server('containerd', { config: write('containerd.toml', containerdConfig(networks)) }, async () =>
    statSync(SOCKET),
  );
  const identity = { kubeconfig, 'hostname-override': NAME };
  const kubelet = server(
    'kubelet',
    { ...identity, 'node-ip': NODE_ADDRESS, config: write('kubelet.json', kubeletConfig(credentials)) },
    async () => {
      const node = await kube.get(resource('v1', 'Node'), { name: NAME });
      const ready = node?.status.conditions.find(({ type }) => type === 'Ready');
      if (ready?.status !== 'True') throw new Error(ready?.message ?? 'the node has not registered');
    },
  );
  // Without the zeros it would change the machine's own settings.
  const leaveAlone = {
    'conntrack-max-per-core': 0,
    'conntrack-tcp-timeout-established': 0,
    'conntrack-tcp-timeout-close-wait': 0,
    'oom-score-adj': 0,
  };
  const others = [
    kubelet,
    server('kube-proxy', { ...identity, ...leaveAlone, 'cluster-cidr': PODS }, (signal) =>
      answers('http://127.0.0.1:10256/livez', signal),
    ),
    // Pods wait for it.
    server('kube-scheduler', { kubeconfig, 'leader-elect': false, 'secure-port': 0 }, async () => undefined),
    server('coredns', { conf: write('Corefile', corefile(kubeconfig)) }, (signal) =>
      answers('http://127.0.0.1:8181/ready', signal),
    ),
  ];
  return { containerd, others, socket: SOCKET };
}

/** In place of a storage class, for the one claim of the evaluation Temporal. */
export async function provideVolume(kube: Kube, path: string, temporal: string) {
  mkdirSync(path);
  chmodSync(path, 0o777);
  writeFileSync(join(path, 'temporal'), '');
  await run('mount', '--bind', '--read-only', temporal, join(path, 'temporal'));
  await kube.create(resource('v1', 'PersistentVolume'), {
    metadata: { name: 'volume' },
    spec: { capacity: { storage: '10Gi' }, accessModes: ['ReadWriteOnce'], hostPath: { path } },
  });
}
