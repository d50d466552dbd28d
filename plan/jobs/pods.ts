// What a pod's status says about the work that it was to do.
import { ANNOTATION, FINALIZER } from '../../api/labels.js';
import type { ContainerStatus, Pod } from '../../api/objects.js';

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

/** The containers that the user wrote, as opposed to those that a webhook injected. */
export function declaredContainers({ metadata, status }: Pod): ContainerStatus[] {
  const declared = metadata.annotations?.[ANNOTATION.containers]?.split(',');
  return (status?.containerStatuses ?? []).filter(({ name }) => declared?.includes(name) ?? true);
}

export function hasSucceeded(pod: Pod): boolean {
  const declared = declaredContainers(pod);
  const allExitedWell = declared.length > 0 && declared.every(({ state }) => state?.terminated?.exitCode === 0);
  return allExitedWell || pod.status?.phase === 'Succeeded';
}

/** The declared containers have exited for good, and an injected one keeps the pod alive. */
export function isKeptAliveBySidecar(pod: Pod): boolean {
  const declared = declaredContainers(pod);
  const exited = declared.length > 0 && declared.every(({ state }) => state?.terminated);
  const final = pod.spec?.restartPolicy === 'Never' || hasSucceeded(pod);
  const sidecar = pod.status?.containerStatuses?.some(({ state }) => !state?.terminated) ?? false;
  return isLive(pod) && exited && final && sidecar;
}

/** False only when it is certain that no container ever ran. */
export function mayHaveRun(pod: Pod): boolean {
  const containers = allContainers(pod);
  if (containers.length === 0) return Boolean(pod.spec?.nodeName) || pod.status?.phase === 'Succeeded';
  return containers.some(
    ({ containerID, restartCount, state }) =>
      containerID ||
      restartCount > 0 ||
      state?.running ||
      // A kubelet gives this reason to the containers of a pod that is deleted before they start.
      (state?.terminated && state.terminated.reason !== 'ContainerStatusUnknown'),
  );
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

/** Oldest first. Timestamps have whole seconds, so the version breaks ties. */
export function inOrder(pods: Pod[]): Pod[] {
  const key = ({ metadata }: Pod): string => `${metadata.creationTimestamp}${metadata.resourceVersion.padStart(20)}`;
  return pods.toSorted((a, b) => (key(a) < key(b) ? -1 : 1));
}
