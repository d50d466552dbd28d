import { type ContainerStatus, type Pod, trueCondition } from '../../api/objects.js';
import { timestamp } from '../../api/text.js';
import { NODE_IP } from './identity.js';

export type PodStatus = NonNullable<Pod['status']>;
type PodCondition = NonNullable<PodStatus['conditions']>[number];

export interface PodFacts {
  podIP: string;
  startTime: string;
  initContainers: ContainerStatus[];
  containers: ContainerStatus[];
  /** Its init containers are done, and its sidecars have started. */
  initialized: boolean;
  /** Nothing runs, and nothing will. */
  over: boolean;
  /** Why the node ended it, if it did. */
  failure?: { reason: string; message: string };
}

/** The kubelet shares this out among a pod's termination messages. */
const POD_MESSAGE_BYTES = 12 * 1024;

export function isFinished(status: PodStatus | undefined): boolean {
  return status?.phase === 'Succeeded' || status?.phase === 'Failed';
}

/** The status that a kubelet would write. `before` supplies the times of conditions that have not changed. */
export function podStatus(pod: Pod, facts: PodFacts, before: PodStatus | undefined): PodStatus {
  const { podIP, startTime, containers } = facts;
  const sidecars = new Set(pod.spec?.initContainers?.filter(isSidecar).map(({ name }) => name));
  const initContainers = facts.initContainers.map((status) =>
    sidecars.has(status.name) ? status : { ...status, ready: status.state?.terminated?.exitCode === 0 },
  );
  const serving = [...initContainers.filter(({ name }) => sidecars.has(name)), ...containers];
  const phase = phaseOf(facts);
  const messageBytes = Math.floor(POD_MESSAGE_BYTES / (initContainers.length + containers.length));
  return {
    observedGeneration: pod.metadata.generation,
    phase,
    ...facts.failure,
    startTime,
    hostIP: NODE_IP,
    hostIPs: [{ ip: NODE_IP }],
    podIP,
    podIPs: [{ ip: podIP }],
    conditions: conditions(pod, { ...facts, initContainers }, phase, serving).map((now) => {
      const earlier = before?.conditions?.find(({ type, status }) => type === now.type && status === now.status);
      return { ...now, lastTransitionTime: earlier?.lastTransitionTime ?? timestamp() };
    }),
    initContainerStatuses: initContainers.map((status) => limitMessage(status, messageBytes)),
    containerStatuses: containers
      .map((status) => limitMessage(status, messageBytes))
      .sort((a, b) => (a.name < b.name ? -1 : 1)),
  };
}

export function isSidecar(initContainer: { restartPolicy?: string }): boolean {
  return initContainer.restartPolicy === 'Always';
}

function phaseOf({ over, failure, containers }: PodFacts): string {
  if (!over) return containers.every(({ containerID }) => containerID) ? 'Running' : 'Pending';
  return !failure && containers.every(({ state }) => state?.terminated?.exitCode === 0) ? 'Succeeded' : 'Failed';
}

function conditions(pod: Pod, facts: PodFacts, phase: string, serving: ContainerStatus[]): PodCondition[] {
  const condition = (type: string, problem?: Pick<PodCondition, 'reason' | 'message'>): PodCondition => ({
    type,
    status: problem ? 'False' : 'True',
    ...problem,
  });
  const unready = (statuses: ContainerStatus[]): string =>
    statuses.flatMap(({ name, ready }) => (ready ? [] : [name])).join(' ');
  const notInitialized = {
    reason: 'ContainersNotInitialized',
    message: `containers with incomplete status: [${unready(facts.initContainers)}]`,
  };
  const ended = facts.over ? { reason: phase === 'Succeeded' ? 'PodCompleted' : 'PodFailed' } : undefined;
  const notReady = unready(serving)
    ? { reason: 'ContainersNotReady', message: `containers with unready status: [${unready(serving)}]` }
    : undefined;
  const gatesMet = (pod.spec?.readinessGates ?? []).every(({ conditionType }) => trueCondition(pod, conditionType));
  const gated = gatesMet ? undefined : { reason: 'ReadinessGatesNotReady' };
  return [
    condition('PodReadyToStartContainers', facts.over ? {} : undefined),
    condition('Initialized', facts.initialized ? undefined : notInitialized),
    condition('Ready', ended ?? notReady ?? gated),
    condition('ContainersReady', ended ?? notReady),
    condition('PodScheduled'),
  ];
}

function limitMessage(status: ContainerStatus, bytes: number): ContainerStatus {
  const terminated = status.state?.terminated;
  if (!terminated?.message) return status;
  const message = Buffer.from(terminated.message).toString('utf8', 0, bytes);
  return { ...status, state: { terminated: { ...terminated, message } } };
}
