// A System with its versions and Deployments: all that a decision about it needs.
import { ANNOTATION } from '../../api/labels.js';
import type { Deployment } from '../../api/objects.js';
import type { System, VersionRecord, VersionState } from '../../api/system.js';
import type { SystemDeployment } from '../../api/system-deployment.js';
import { isQueued } from '../rollout.js';
import { usesOf } from './components.js';

const LIVE: VersionState[] = ['Deploying', 'Publishing', 'Ready', 'Draining', 'Drained'];

/** Its components are to run. */
export function isLive(record: VersionRecord | undefined): boolean {
  return record !== undefined && LIVE.includes(record.state);
}

/** The gateways give it new requests. */
export function isServed(record: VersionRecord | undefined): boolean {
  return record?.state === 'Publishing' || record?.state === 'Ready';
}

/** A version as the first label of a host. Two versions with one label are the same version. */
export function versionLabel(version: string): string {
  return version.includes('.') ? version.replaceAll('.', '-') : version;
}

/** By creation, then by name. One that is not created yet comes last. */
export function inOrder(versions: SystemDeployment[]): SystemDeployment[] {
  const rank = ({ metadata }: SystemDeployment): string => `${metadata.creationTimestamp ?? '~'} ${metadata.name}`;
  return versions.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1));
}

export class Situation {
  /** Oldest first. */
  readonly versions: SystemDeployment[];
  readonly #byUid: Map<string, SystemDeployment>;

  constructor(
    readonly system: System,
    versions: SystemDeployment[],
    readonly deployment: (name: string) => Deployment | undefined,
  ) {
    this.versions = inOrder(versions);
    this.#byUid = new Map(versions.map((version) => [version.metadata.uid, version]));
  }

  get records(): VersionRecord[] {
    return this.system.status?.versions ?? [];
  }

  /** The version that has the default traffic. */
  get released(): VersionRecord | undefined {
    return this.named(this.system.status?.release);
  }

  get live(): SystemDeployment[] {
    return this.inState(...LIVE);
  }

  inState(...states: VersionState[]): SystemDeployment[] {
    const uids = new Set(this.records.filter(({ state }) => states.includes(state)).map(({ uid }) => uid));
    return this.versions.filter(({ metadata }) => uids.has(metadata.uid));
  }

  named(version: string | undefined): VersionRecord | undefined {
    const label = version && versionLabel(version);
    return this.records.find((record) => versionLabel(record.version) === label);
  }

  /** `spec.release`, as that version spells it. */
  get asked(): string | undefined {
    return this.named(this.system.spec.release)?.version ?? this.system.spec.release;
  }

  recordOf({ metadata }: SystemDeployment): VersionRecord | undefined {
    return this.records.find(({ uid }) => uid === metadata.uid);
  }

  /** Undefined if its SystemDeployment is gone. */
  versionOf(record: { uid: string } | undefined): SystemDeployment | undefined {
    return record && this.#byUid.get(record.uid);
  }

  /** Someone has taken the finalizer off a live version. What it needs is then unknown, so nothing is pruned. */
  get hasLostVersion(): boolean {
    return this.records.some((record) => isLive(record) && !this.versionOf(record));
  }

  /** The Deployments of this version that have fewer available pods than it asks for, or with `least`, than that. */
  unavailable(version: SystemDeployment, least = Infinity): { name: string; deployment: string }[] {
    const short = usesOf(version).filter(({ deployment, component }) => {
      const { metadata, spec, status } = this.deployment(deployment) ?? {};
      // An autoscaler may have chosen fewer, which counts only once the version's own count has been applied.
      const applied = Number(metadata?.annotations?.[ANNOTATION.replicas]) >= component.replicas;
      const wanted = Math.min(component.replicas, least, applied ? (spec?.replicas ?? 1) : Infinity);
      return metadata?.deletionTimestamp !== undefined || (status?.availableReplicas ?? 0) < Math.max(wanted, 1);
    });
    return [...new Map(short.map((use) => [use.deployment, use])).values()];
  }

  /** Whether pods that the version needs wait for a quota or the like. */
  isQueued(version: SystemDeployment): boolean {
    return this.unavailable(version).some(({ deployment }) => isQueued(this.deployment(deployment)));
  }
}
