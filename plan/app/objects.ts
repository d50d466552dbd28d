// The objects that provisioners apply: which hold data, which are watched, and when one is ready.
import { type App, type AppEntry, apps } from '../../api/app.js';
import { generatedSecretName } from '../../api/app-names.js';
import { type Condition, type KubeObject, resource } from '../../api/objects.js';
import { Problem } from '../problem.js';
import { isRolledOut } from '../rollout.js';

export const claims = resource('v1', 'PersistentVolumeClaim');

export function isClaim({ kind }: { kind: string }): boolean {
  return kind === 'PersistentVolumeClaim';
}

/** Volumes, and the passwords without which they are of no use. */
export function holdsData(app: string, entry: { kind: string; name: string }): boolean {
  return isClaim(entry) || (entry.kind === 'Secret' && entry.name === generatedSecretName(app));
}

/** Those whose drift is noticed. One that was never applied has nothing to drift from. */
export function watchedEntries({ status }: App): AppEntry[] {
  return (status?.inventory ?? []).filter(
    ({ apiVersion, kind, fingerprint }) =>
      fingerprint && apps.keeps.some((kept) => kept.kind === kind && kept.apiVersion === apiVersion),
  );
}

interface Observed extends KubeObject {
  spec?: { replicas?: number; type?: string };
  status?: {
    observedGeneration?: number;
    conditions?: Condition[];
    phase?: string;
    readyReplicas?: number;
    updatedReplicas?: number;
    loadBalancer?: { ingress?: unknown[] };
  };
}

/** A kind that has no Ready condition is ready once it exists. Throws a Problem for a Job that has failed. */
export function isObjectReady(object: KubeObject): boolean {
  const { kind, metadata, spec, status = {} } = object as Observed;
  const condition = (type: string): Condition | undefined => status.conditions?.find((one) => one.type === type);
  const isCurrent = (status.observedGeneration ?? Infinity) >= (metadata.generation ?? 0);
  switch (kind) {
    case 'Deployment':
      return isRolledOut(object);
    case 'StatefulSet':
      return isCurrent && [status.readyReplicas, status.updatedReplicas].every((count = 0) => count === spec?.replicas);
    case 'Job':
      if (condition('Failed')?.status !== 'True') return condition('Complete')?.status === 'True';
      throw new Problem(`The Job ${metadata.name} has failed: ${condition('Failed')?.message}`);
    case 'Pod':
      return condition('Ready')?.status === 'True';
    case 'PersistentVolumeClaim':
      return status.phase === 'Bound';
    case 'Service':
      return spec?.type !== 'LoadBalancer' || Boolean(status.loadBalancer?.ingress?.length);
    default:
      return isCurrent && (condition('Ready')?.status ?? 'True') === 'True';
  }
}
