// What a pod's status says about the work that it was to do.
import { FINALIZER } from '../../api/labels.js';
import type { ContainerStatus, Pod } from '../../api/objects.js';
import { hasStarted, mainContainers, workContainers } from './containers.js';

/** Whether a container of this pod may be running, or may still start. */
export function isLive({ metadata, spec, status }: Pod): boolean {
  if (status?.phase === 'Succeeded' || status?.phase === 'Failed') return false;
  // A deleted pod can no longer be given a node.
  return !(metadata.deletionTimestamp && !spec?.nodeName);
}

export function isHeld({ metadata }: Pod): boolean {
  return metadata.finalizers?.includes(FINALIZER.result) ?? false;
}

export function allContainers({ status }: Pod): ContainerStatus[] {
  return [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
}

/** Exit codes alone. Whether that finished the work is for `finishedByItself` to say. */
export function exitedWell(pod: Pod): boolean {
  const main = mainContainers(pod);
  const allExitedWell = main.length > 0 && main.every(({ state }) => state?.terminated?.exitCode === 0);
  return allExitedWell || pod.status?.phase === 'Succeeded';
}

/** A sidecar that runs does not count. */
export function isWorking(pod: Pod): boolean {
  return isLive(pod) && workContainers(pod).some(({ state }) => state?.running);
}

/** The declared containers have exited for good, and an injected one keeps the pod alive. */
export function isKeptAliveBySidecar(pod: Pod): boolean {
  const main = mainContainers(pod);
  const exited = main.length > 0 && main.every(({ state }) => state?.terminated);
  const final = pod.spec?.restartPolicy === 'Never' || exitedWell(pod);
  const sidecar = pod.status?.containerStatuses?.some(({ state }) => !state?.terminated) ?? false;
  return isLive(pod) && exited && final && sidecar;
}

/** False only when it is certain that none of the containers that do the work ever ran. */
export function mayHaveRun(pod: Pod): boolean {
  if (allContainers(pod).length === 0) return Boolean(pod.spec?.nodeName) || pod.status?.phase === 'Succeeded';
  return workContainers(pod).some(hasStarted);
}

const ROUTINE_WAITS = ['ContainerCreating', 'PodInitializing', 'CrashLoopBackOff'];

/** Why a pod cannot start, as far as its own status tells. */
export function obstacleOf(pod: Pod): string | undefined {
  const scheduled = pod.status?.conditions?.find(({ type }) => type === 'PodScheduled');
  if (scheduled?.status === 'False') return `cannot be scheduled: ${scheduled.message ?? scheduled.reason}`;
  for (const { name, state } of allContainers(pod)) {
    const { reason, message } = state?.waiting ?? {};
    if (reason && !ROUTINE_WAITS.includes(reason)) {
      return `cannot start container ${name}: ${reason}${message ? `: ${message}` : ''}`;
    }
  }
  return undefined;
}

/** What the kubelet says about the containers that have not started. */
export function waitingMessages(pod: Pod): string[] {
  return allContainers(pod).flatMap(({ state }) => state?.waiting?.message ?? []);
}

/** Oldest first. Timestamps have whole seconds, so the version breaks ties. */
export function inOrder(pods: Pod[]): Pod[] {
  const key = ({ metadata }: Pod): string => `${metadata.creationTimestamp}${metadata.resourceVersion.padStart(20)}`;
  return pods.toSorted((a, b) => (key(a) < key(b) ? -1 : 1));
}
