import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:tls';
import { serviceAccounts } from '../../api/objects.js';
import { Kube, resourcePath } from '../../platform/kube/client.js';
import { writeKubeconfig } from '../access.js';
import { etcdEnvironment } from '../programs/catalog.js';
import { type Credentials, loadCredentials } from './credentials.js';
import { LOOPBACK } from './ports.js';
import { flags, Server } from './service.js';
import type { StateDirectory } from './state.js';

export interface ControlPlane {
  server: string;
  kubeconfig: string;
  credentials: Credentials;
  /** An administrator's client. */
  kube: Kube;
  etcd: Server;
  apiServer: Server;
  controllerManager: Server;
}

type Programs = Record<'etcd' | 'kube-apiserver' | 'kube-controller-manager', string>;

interface ServerContext {
  state: StateDirectory;
  programs: Programs;
  credentials: Credentials;
  kubeconfig: string;
  kube: Kube;
  nodeAddress?: string;
  ports: { etcd: number; etcdPeer: number; apiServer: number };
}

/** Where pods find the API server: the first address of the Service range. */
const API_SERVICE_IP = '10.96.0.1';

/** Windlass watches none of these, so they go without a watch cache. etcd sends each cache a notice every second. */
const RARELY_READ = Object.entries({
  '': 'endpoints persistentvolumes podtemplates replicationcontrollers',
  '.apiregistration.k8s.io': 'apiservices',
  '.apps': 'daemonsets',
  '.autoscaling': 'horizontalpodautoscalers',
  '.certificates.k8s.io': 'certificatesigningrequests',
  '.discovery.k8s.io': 'endpointslices',
  '.flowcontrol.apiserver.k8s.io': 'flowschemas prioritylevelconfigurations',
  '.networking.k8s.io': 'ingressclasses ipaddresses networkpolicies servicecidrs',
  '.policy': 'poddisruptionbudgets',
  '.resource.k8s.io': 'deviceclasses resourceclaims resourceclaimtemplates resourceslices',
  '.storage.k8s.io':
    'csidrivers csinodes csistoragecapacities storageclasses volumeattachments volumeattributesclasses',
}).flatMap(([group, names]) => names.split(' ').map((name) => name + group));

/**
 * Chooses ports and writes credentials, and starts nothing. `nodeAddress` is for a real node, whose pods reach the API
 * server there. It then listens on every address, so give it only inside a network namespace of your own.
 */
export async function prepareControlPlane(
  state: StateDirectory,
  programs: Programs,
  nodeAddress?: string,
): Promise<ControlPlane> {
  const credentials = await loadCredentials(state.directory('pki'), nodeAddress ? [nodeAddress, API_SERVICE_IP] : []);
  const ports = {
    apiServer: await state.port('kube-apiserver'),
    etcd: await state.port('etcd'),
    etcdPeer: await state.port('etcd-peer'),
  };
  const server = urlOf(ports.apiServer);
  const access = { server, ca: credentials.ca, token: credentials.adminToken };
  const kubeconfig = writeKubeconfig(state.file('kubeconfig'), access);
  const kube = Kube.connect({ kubeconfig });
  const setting = { state, programs, credentials, kubeconfig, kube, ports, nodeAddress };
  return {
    server,
    kubeconfig,
    credentials,
    kube,
    etcd: etcd(setting),
    apiServer: apiServer(setting),
    controllerManager: controllerManager(setting),
  };
}

function etcd({ state, programs, credentials, ports }: ServerContext): Server {
  const { ca, server, client } = credentials;
  const settings = flags({
    name: 'local',
    logger: 'zap',
    'data-dir': state.directory('etcd'),
    'listen-client-urls': urlOf(ports.etcd),
    'advertise-client-urls': urlOf(ports.etcd),
    'listen-peer-urls': urlOf(ports.etcdPeer),
    'initial-advertise-peer-urls': urlOf(ports.etcdPeer),
    'initial-cluster': `local=${urlOf(ports.etcdPeer)}`,
    // Loopback is open to every user of the machine, so both ports demand a certificate.
    'client-cert-auth': true,
    'trusted-ca-file': ca,
    'cert-file': server.cert,
    'key-file': server.key,
    'peer-client-cert-auth': true,
    'peer-trusted-ca-file': ca,
    'peer-cert-file': server.cert,
    'peer-key-file': server.key,
    'enable-grpc-gateway': false,
    // A lone member waits out one election before it serves.
    'heartbeat-interval': 50,
    'election-timeout': 250,
    // Without it, a watch that names no resourceVersion fails with "Too large resource version". Such a watch waits 3 s,
    // and a notice may take two intervals. The notices are most of what an idle cluster does.
    'experimental-watch-progress-notify-interval': '1s',
  });
  const identity = { ca: readFileSync(ca), cert: readFileSync(client.cert), key: readFileSync(client.key) };
  return new Server(state, {
    name: 'etcd',
    argv: [programs.etcd, ...settings],
    env: etcdEnvironment(),
    async check(signal) {
      const socket = connect({ host: LOOPBACK, port: ports.etcd, ...identity });
      await once(socket, 'secureConnect', { signal }).finally(() => socket.destroy());
    },
  });
}

function apiServer({ state, programs, credentials, ports, kube, nodeAddress }: ServerContext): Server {
  const { ca, server, client, serviceAccountKey, tokenFile } = credentials;
  const settings = flags({
    'bind-address': nodeAddress ? '0.0.0.0' : LOOPBACK,
    'advertise-address': nodeAddress ?? LOOPBACK,
    'secure-port': ports.apiServer,
    // Endpoints may not be loopback addresses.
    'endpoint-reconciler-type': nodeAddress ? 'lease' : 'none',
    'service-cluster-ip-range': '10.96.0.0/16',
    'tls-cert-file': server.cert,
    'tls-private-key-file': server.key,
    'token-auth-file': tokenFile,
    'anonymous-auth': false,
    'authorization-mode': 'RBAC',
    'service-account-issuer': 'https://kubernetes.default.svc',
    'service-account-key-file': serviceAccountKey,
    'service-account-signing-key-file': serviceAccountKey,
    'etcd-servers': urlOf(ports.etcd),
    'etcd-cafile': ca,
    'etcd-certfile': client.cert,
    'etcd-keyfile': client.key,
    'kubelet-preferred-address-types': 'InternalIP',
    'kubelet-certificate-authority': ca,
    'kubelet-client-certificate': client.cert,
    'kubelet-client-key': client.key,
    // This plugin taints a new node as not ready, and the controller that would lift the taint is off.
    'disable-admission-plugins': 'TaintNodesByCondition',
    'watch-cache-sizes': RARELY_READ.map((resource) => `${resource}#0`),
    // Otherwise open watches hold up its exit for a minute.
    'shutdown-send-retry-after': true,
    'shutdown-watch-termination-grace-period': '1s',
  });
  return new Server(state, {
    name: 'kube-apiserver',
    argv: [programs['kube-apiserver'], ...settings],
    check: (signal) => kube.transport.text({ method: 'GET', path: '/readyz', signal }),
  });
}

function controllerManager({ state, programs, credentials, kubeconfig, kube }: ServerContext): Server {
  const settings = flags({
    kubeconfig,
    'leader-elect': false,
    'secure-port': 0,
    'kube-api-qps': 500,
    'kube-api-burst': 1000,
    // The local node sends no heartbeats.
    controllers: '*,-nodelifecycle',
    'root-ca-file': credentials.ca,
    'service-account-private-key-file': credentials.serviceAccountKey,
    // The controller manager creates this directory, by default under /usr, where a user may not write.
    'flex-volume-plugin-dir': `${state.directory('home')}/volume-plugins`,
  });
  // Pods are refused until this account exists.
  const path = resourcePath(serviceAccounts, { namespace: 'default', name: 'default' });
  return new Server(state, {
    name: 'kube-controller-manager',
    argv: [programs['kube-controller-manager'], ...settings],
    check: (signal) => kube.transport.text({ method: 'GET', path, signal }),
  });
}

function urlOf(port: number): string {
  return `https://${LOOPBACK}:${port}`;
}
