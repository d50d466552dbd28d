// What the bundled packages have in common: one Deployment with its Service, volume claims and routes.
import type { Fields } from '../../sdk/flow/fields.js';
import { objectName } from '../../sdk/names.js';
import type { Manifest } from '../../sdk/provisioner/index.js';

export interface Port {
  name: string;
  port: number;
  protocol: string;
}

export interface Mount {
  /** Mounts of one name share a claim. */
  name: string;
  size: string;
  mountPath: string;
  subPath?: string;
}

export interface Workload {
  name: string;
  replicas?: number;
  ports: Port[];
  mounts: Mount[];
  storageClass?: string;
  /** A container, less its name, ports and the mounts above. */
  container: { image: string; volumeMounts?: object[]; [field: string]: unknown };
  volumes?: object[];
  fsGroup: number;
  /** The pods are replaced when this changes. */
  revision: string;
}

export interface Claim extends Manifest {
  spec: { storageClassName?: string; resources: { requests: { storage: string } } };
}

export interface Service extends Manifest {
  spec: { selector?: Record<string, string>; ports?: (Port & { targetPort?: number | string })[]; type?: string };
}

/** What is in the namespace already. */
export interface Existing {
  /** Those that carry this App's name or label. */
  claims: Claim[];
  services: Service[];
  /** The Deployment's, which cannot change. */
  selector?: Record<string, string>;
  /** The claims that the Deployment mounts. */
  mounted?: string[];
}

type Warn = (message: string) => void;

const UNITS = ['K', 'M', 'G', 'T', 'P'];
const SIZE = /^(\d+(?:\.\d+)?)\s*([KMGTP])(i?)B?$/i;

/** Reads `5Gi`, and also `5gi` and `5 GB`. A bare number would be bytes, which nobody means. */
export function readSize(fields: Fields, key: string): string | undefined {
  if (!fields.has(key)) return undefined;
  const [, amount, unit = '', binary] = SIZE.exec(fields.text(key) ?? '') ?? [];
  if (!Number(amount)) fields.refuse(key, 'must be a size with a unit, such as 5Gi');
  const prefix = !binary && /k/i.test(unit) ? 'k' : unit.toUpperCase();
  return `${amount}${prefix}${binary ? 'i' : ''}`;
}

function bytes(size: string): number {
  const [, amount = size, unit = '', binary] = SIZE.exec(size) ?? [];
  return Number(amount) * (binary ? 1024 : 1000) ** (UNITS.indexOf(unit.toUpperCase()) + 1);
}

/** `tag` replaces a tag or digest that the image has. */
export function readImage(spec: Fields, fallback?: string): string {
  const image = (fallback === undefined ? spec.requiredText('image') : (spec.text('image') ?? fallback)).trim();
  if (!/^[\w][\w./:@-]*$/.test(image)) spec.refuse('image', `is "${image}", which is not the name of an image`);
  const tag = spec.text('tag');
  if (tag && !/^\w[\w.-]{0,127}$/.test(tag)) spec.refuse('tag', `is "${tag}", which is not a tag`);
  return tag ? `${image.replace(/(:[^/@]+)?(@.*)?$/, '')}:${tag}` : image;
}

function selectorOf({ name }: Workload, existing: Existing): Record<string, string> {
  return existing.selector ?? { 'app.kubernetes.io/name': name, 'windlass.dev/workload': name };
}

/** Manifests have volumes called `data` and `media`, so the App's name keeps two Apps apart. */
function claimName(workload: Workload, volume: string, { claims }: Existing): string {
  const isPrefixed = volume.startsWith(`${workload.name}-`);
  const usual = isPrefixed ? objectName(volume) : objectName(workload.name, volume);
  // The original operator used the bare name.
  const has = (name: string): boolean => claims.some(({ metadata }) => metadata.name === name);
  return !has(usual) && has(volume) ? volume : usual;
}

export function claimsOf(workload: Workload, existing: Existing, warn: Warn): Claim[] {
  const largestLast = workload.mounts.toSorted((a, b) => bytes(a.size) - bytes(b.size));
  const sizes = new Map(largestLast.map(({ name, size }) => [claimName(workload, name, existing), size]));
  for (const name of existing.mounted?.filter((name) => !sizes.has(name)) ?? []) {
    warn(`The volume claim ${name} is no longer mounted. It is kept, with its data.`);
  }
  return [...sizes].map(([name, size]) => {
    const present = existing.claims.find(({ metadata }) => metadata.name === name)?.spec;
    const had = present?.resources.requests.storage ?? size;
    if (bytes(had) > bytes(size)) warn(`The volume claim ${name} stays at ${had}, since it cannot shrink to ${size}.`);
    const storageClassName = present ? present.storageClassName : workload.storageClass;
    if (workload.storageClass && storageClassName !== workload.storageClass) {
      warn(`The volume claim ${name} keeps its storage class, which cannot change.`);
    }
    const resources = { requests: { storage: bytes(had) > bytes(size) ? had : size } };
    const spec = { accessModes: ['ReadWriteOnce'], storageClassName, resources };
    return { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name }, spec };
  });
}

export function serviceOf(workload: Workload, existing: Existing): Service | undefined {
  if (workload.ports.length === 0) return undefined;
  const ports = workload.ports.map((port) => ({ ...port, targetPort: port.port }));
  const spec = { selector: selectorOf(workload, existing), ports };
  return { apiVersion: 'v1', kind: 'Service', metadata: { name: workload.name }, spec };
}

export function deploymentOf(workload: Workload, existing: Existing): Manifest {
  const { name, replicas, ports, mounts, container, volumes = [], fsGroup, revision } = workload;
  const labels = selectorOf(workload, existing);
  const claimOf = (mount: Mount): string => claimName(workload, mount.name, existing);
  const claims = [...new Set(mounts.map(claimOf))];
  const main = {
    ...container,
    name,
    ports: ports.map(({ name, port, protocol }) => ({
      // A container's port has a stricter name than a Service's.
      name: name.length <= 15 && !name.includes('--') ? name : undefined,
      containerPort: port,
      protocol,
    })),
    volumeMounts: [
      ...mounts.map((mount) => ({
        name: objectName(claimOf(mount)),
        mountPath: mount.mountPath,
        subPath: mount.subPath,
      })),
      ...(container.volumeMounts ?? []),
    ],
  };
  const pod = {
    automountServiceAccountToken: false,
    // Service links would set REDIS_PORT=tcp://… in a container that reads REDIS_PORT.
    enableServiceLinks: false,
    securityContext: { fsGroup },
    containers: [main],
    volumes: [
      ...claims.map((claimName) => ({ name: objectName(claimName), persistentVolumeClaim: { claimName } })),
      ...volumes,
    ],
  };
  // Two pods must not write to one volume, so the old one goes first. The strategy's defaults are spelt out, because
  // server-side apply removes only the fields that it set, and Recreate refuses them.
  const rolling = { type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: '25%' } };
  const spec = {
    replicas,
    selector: { matchLabels: labels },
    strategy: claims.length > 0 ? { type: 'Recreate' } : rolling,
    template: { metadata: { labels, annotations: { 'windlass.dev/revision': revision } }, spec: pod },
  };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name }, spec };
}
