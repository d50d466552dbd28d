// The parts that a pod's containers play. Only some of them do the step's work.
import { ANNOTATION } from '../../api/labels.js';
import type { ContainerStatus, Pod } from '../../api/objects.js';

/** An init container with `restartPolicy: Always`. It runs beside the others, and is stopped when they have ended. */
export function isNativeSidecar({ spec }: Pod, name: string): boolean {
  return spec?.initContainers?.some((one) => one.name === name && one.restartPolicy === 'Always') ?? false;
}

/** The regular containers that the user wrote, as opposed to those that a webhook injected. */
export function mainContainers({ metadata, status }: Pod): ContainerStatus[] {
  const declared = metadata.annotations?.[ANNOTATION.containers]?.split(',');
  return (status?.containerStatuses ?? []).filter(({ name }) => declared?.includes(name) ?? true);
}

/** The init containers that the user wrote, in the order in which they run, without native sidecars. */
export function initContainers(pod: Pod): ContainerStatus[] {
  const declared = pod.metadata.annotations?.[ANNOTATION.initContainers]?.split(',');
  return (pod.status?.initContainerStatuses ?? []).filter(
    ({ name }) => declared?.includes(name) ?? !isNativeSidecar(pod, name),
  );
}

export function workContainers(pod: Pod): ContainerStatus[] {
  return [...initContainers(pod), ...mainContainers(pod)];
}

/** A kubelet gives this reason to the containers of a pod that is deleted before they start. */
export const NEVER_SEEN = 'ContainerStatusUnknown';

export function hasStarted({ containerID, restartCount, state }: ContainerStatus): boolean {
  const hasEnded = state?.terminated !== undefined && state.terminated.reason !== NEVER_SEEN;
  return Boolean(containerID) || restartCount > 0 || state?.running !== undefined || hasEnded;
}
