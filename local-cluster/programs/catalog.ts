/** An operating system and processor, as Go names them. */
export interface Platform {
  os: string;
  arch: string;
}

export interface Release {
  url: string;
  /** Where its makers publish its SHA-256: alone, or in a list as `sha256sum` prints it. */
  checksums: string;
  /** The program's path inside the download, if that is a .tar.gz. */
  member?: string;
}

export interface Program {
  /** The version that is installed when none on PATH fits. */
  version: string;
  /** Arguments that make it print its version, and what it prints if that version fits. */
  versionArgs: string[];
  fits: RegExp;
  condaPackage: string;
  /** Absent, or giving undefined, where its makers publish no build. */
  release?: (platform: Platform, version: string) => Release | undefined;
}

const KUBERNETES = '1.34.3';

function kubernetesRelease(name: string, { os, arch }: Platform, version: string): Release {
  const url = `https://dl.k8s.io/release/v${version}/bin/${os}/${arch}/${name}`;
  return { url, checksums: `${url}.sha256` };
}

function kubernetesServer(name: string): Program {
  return {
    version: KUBERNETES,
    versionArgs: ['--version'],
    fits: /Kubernetes v1\.34\./,
    condaPackage: 'kubernetes-server',
    release: (platform, version) => (platform.os === 'linux' ? kubernetesRelease(name, platform, version) : undefined),
  };
}

// Servers that store data fit only in their pinned minor version, so that a state directory still opens after PATH has
// changed. Moving one to another minor version calls for a new FORMAT in cluster/state.ts, or a migration.
export const CATALOG = {
  'kube-apiserver': kubernetesServer('kube-apiserver'),
  'kube-controller-manager': kubernetesServer('kube-controller-manager'),
  kubectl: {
    version: KUBERNETES,
    versionArgs: ['version', '--client'],
    fits: /Client Version: v1\.3[345]\./,
    condaPackage: 'kubernetes-client',
    release: (platform, version) => kubernetesRelease('kubectl', platform, version),
  },
  etcd: {
    version: '3.4.16',
    versionArgs: ['--version'],
    fits: /etcd Version: 3\.4\.(1[6-9]|[2-9]\d)/,
    condaPackage: 'etcd',
    release({ os, arch }, version) {
      if (os !== 'linux') return undefined;
      const base = `https://github.com/etcd-io/etcd/releases/download/v${version}`;
      const name = `etcd-v${version}-${os}-${arch}`;
      return { url: `${base}/${name}.tar.gz`, checksums: `${base}/SHA256SUMS`, member: `${name}/etcd` };
    },
  },
  temporal: {
    version: '1.7.0',
    versionArgs: ['--version'],
    // The server's version is checked, because conda-forge's build of the command calls itself 0.0.0-DEV.
    fits: /\(Server 1\.31\./,
    condaPackage: 'temporalio-cli',
    release({ os, arch }, version) {
      const base = `https://github.com/temporalio/cli/releases/download/v${version}`;
      const url = `${base}/temporal_cli_${version}_${os}_${arch}.tar.gz`;
      return { url, checksums: `${base}/checksums.txt`, member: 'temporal' };
    },
  },
  helm: {
    version: '4.2.0',
    versionArgs: ['version', '--short'],
    fits: /^v4\.2\./m,
    condaPackage: 'kubernetes-helm',
    release({ os, arch }, version) {
      const url = `https://get.helm.sh/helm-v${version}-${os}-${arch}.tar.gz`;
      return { url, checksums: `${url}.sha256sum`, member: `${os}-${arch}/helm` };
    },
  },
  'valkey-server': {
    version: '9.1.0',
    versionArgs: ['--version'],
    fits: /Valkey server v=9\.1\./,
    condaPackage: 'valkey-server',
  },
  traefik: {
    version: '3.7.1',
    versionArgs: ['version'],
    fits: /Version: +3\.7\./,
    condaPackage: 'traefik',
    release({ os, arch }, version) {
      const base = `https://github.com/traefik/traefik/releases/download/v${version}/traefik_v${version}`;
      return { url: `${base}_${os}_${arch}.tar.gz`, checksums: `${base}_checksums.txt`, member: 'traefik' };
    },
  },
} satisfies Record<string, Program>;

export type ProgramName = keyof typeof CATALOG;

export function hostPlatform(): Platform {
  return { os: process.platform, arch: process.arch === 'x64' ? 'amd64' : process.arch };
}

/** etcd 3.4 refuses to run on anything but amd64 unless this is set. */
export function etcdEnvironment(): NodeJS.ProcessEnv {
  const { arch } = hostPlatform();
  return arch === 'amd64' ? {} : { ETCD_UNSUPPORTED_ARCH: arch };
}
