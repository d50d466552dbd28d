// An object, its steps and their objects, as they are in the cluster now.
import type { Managed } from '../api/kind.js';
import { definitionOf } from '../api/kinds.js';
import { type Deployment, type Job, type KubeObject, type Pod, type Resource, trueCondition } from '../api/objects.js';
import { isSuspended } from '../api/requests.js';
import type { CommonStatus } from '../api/schema.js';
import type { ResourceAddress } from '../api/workflows.js';
import { lastFailedContainer } from '../plan/jobs/failure.js';
import { allContainers, isWorking } from '../plan/jobs/pods.js';
import { isSuccessCertain } from '../plan/jobs/success.js';
import type { StatusSummary } from '../plan/outline.js';
import { needsOf, summaryOf, stepsOf } from '../plan/kinds.js';
import { isRolledOut } from '../plan/rollout.js';
import type { Kube } from '../platform/kube/client.js';
import { isForbidden } from '../platform/kube/errors.js';
import { podsOf } from './jobs.js';
import { aliasOf } from './target.js';

export interface Node extends StatusSummary {
  /** An object's kind, or `step`, or `needs` for a dependency. */
  type: string;
  name: string;
  namespace?: string;
  /** For an Operation's AppDeployment, the name that people know it by. */
  alias?: string;
  /** For a step: those that come before it. */
  after?: string[];
  suspended?: boolean;
  outputs?: unknown;
  workflow?: CommonStatus['workflow'];
  children: Node[];
}

const DEPTH = 3;

export class TreeReader {
  readonly #resources = new Map<string, Promise<Resource<KubeObject> | undefined>>();

  constructor(private readonly kube: Kube) {}

  async read(object: Managed, depth = 1): Promise<Node> {
    const { kind: type, metadata, status } = object;
    const steps = stepsOf(object).map(async ({ objects, after, ...step }): Promise<Node> => {
      const children = await Promise.all(objects.map((pointer) => this.#follow(pointer, depth)));
      // Where a step is one of Windlass's own objects, that says it all, and what it needs is in `after`.
      const [only] = children;
      if (!only?.workflow) return { type: 'step', ...step, after, children };
      const own = { ...only, children: only.children.filter(({ type }) => type !== 'needs') };
      return { type: 'step', ...step, message: undefined, after, children: [own] };
    });
    const needs = needsOf(object).map((names) => this.#need(object, names));
    const { outputs, workflow } = (status ?? {}) as CommonStatus & { outputs?: unknown };
    const children = await Promise.all([...needs, ...steps]);
    const suspended = isSuspended(object) || undefined;
    return {
      type,
      name: metadata.name,
      namespace: metadata.namespace,
      alias: aliasOf(object),
      ...summaryOf(object),
      suspended,
      outputs,
      workflow,
      children,
    };
  }

  async #need(object: Managed, names: string[]): Promise<Node> {
    const kind = definitionOf(object) as Resource<Managed>;
    const all = await Promise.all(
      names.map((name) => this.kube.get(kind, { namespace: object.metadata.namespace, name })),
    );
    const needed = all.find(Boolean);
    const { state, phase } = needed ? summaryOf(needed) : ({ state: 'waiting', phase: 'Missing' } as const);
    const name = (needed && aliasOf(needed)) ?? needed?.metadata.name ?? names[0] ?? '';
    return { type: 'needs', name, state, phase, children: [] };
  }

  async #follow(pointer: ResourceAddress, depth: number): Promise<Node> {
    const leaf = (summary: StatusSummary, children: Node[] = []): Node => ({
      type: pointer.kind,
      name: pointer.name,
      namespace: pointer.namespace,
      ...summary,
      children,
    });
    try {
      const resource = await this.#resourceOf(pointer);
      if (resource && pointer.kind === 'Secret')
        return leaf((await this.kube.exists(resource, pointer)) ? PRESENT : NOT_FOUND);
      const object = resource && (await this.kube.get(resource, pointer));
      if (!object) return leaf(pointer.kind === 'Job' ? REMOVED : NOT_FOUND);
      if (definitionOf(pointer)?.status && depth < DEPTH) return await this.read(object as Managed, depth + 1);
      const pods = pointer.kind === 'Job' ? await podsOf(this.kube, pointer) : [];
      return leaf(summaryOfAny(pointer.kind, object, pods), pods.map(podNode));
    } catch (error) {
      if (isForbidden(error)) return leaf({ state: 'idle', phase: 'Unknown', message: 'You may not read it' });
      throw error;
    }
  }

  #resourceOf({ apiVersion, kind }: ResourceAddress): Promise<Resource<KubeObject> | undefined> {
    const key = `${apiVersion} ${kind}`;
    const known = this.#resources.get(key) ?? this.kube.discover(apiVersion, kind);
    this.#resources.set(key, known);
    return known;
  }
}

const PRESENT: StatusSummary = { state: 'idle', phase: 'Present' };
const REMOVED: StatusSummary = {
  state: 'idle',
  phase: 'Removed',
  message: 'A Job goes after its TTL, or at once if it reported secrets',
};
const NOT_FOUND: StatusSummary = { state: 'idle', phase: 'NotFound' };

function podNode(pod: Pod): Node {
  const { name, namespace } = pod.metadata;
  return { type: 'Pod', name, namespace, ...podSummary(pod), children: [] };
}

function summaryOfAny(kind: string, object: KubeObject, pods: Pod[]): StatusSummary {
  if (object.metadata.deletionTimestamp) return { state: 'working', phase: 'Terminating' };
  if (kind === 'Deployment') return deploymentSummary(object);
  if (kind === 'Job') return jobSummary(object, pods);
  // A stamped object can be of any kind, so its conditions need not be a list.
  const conditions = (object as Job).status?.conditions;
  const ready = Array.isArray(conditions) ? conditions.find(({ type }) => type === 'Ready') : undefined;
  if (!ready) return PRESENT;
  if (ready.status === 'True') return { state: 'ready', phase: 'Ready' };
  return {
    state: trueCondition(object as Job, 'Stalled') ? 'failed' : 'working',
    phase: 'NotReady',
    message: ready.message,
  };
}

function deploymentSummary(deployment: Deployment): StatusSummary {
  const { spec, status } = deployment;
  const phase = `${status?.availableReplicas ?? 0}/${spec?.replicas ?? 1} available`;
  if (isRolledOut(deployment)) return { state: 'ready', phase };
  const late = status?.conditions?.find(({ reason }) => reason === 'ProgressDeadlineExceeded');
  return { state: late ? 'failed' : 'working', phase, message: late?.message };
}

function jobSummary(job: Job, pods: Pod[]): StatusSummary {
  const failed = trueCondition(job, 'Failed');
  if (failed) return { state: 'failed', phase: 'Failed', message: failed.message };
  if (trueCondition(job, 'Complete') || isSuccessCertain(job, pods)) return { state: 'ready', phase: 'Complete' };
  return job.spec?.suspend ? { state: 'waiting', phase: 'Suspended' } : { state: 'working', phase: 'Running' };
}

function podSummary(pod: Pod): StatusSummary {
  const phase = pod.status?.phase ?? 'Pending';
  const states: Record<string, StatusSummary['state']> = { Succeeded: 'ready', Failed: 'failed', Running: 'working' };
  // Every container waits with this reason while an init container before it runs, or is stuck.
  const reasons = allContainers(pod).flatMap(({ state }) => state?.waiting?.reason ?? []);
  const waiting = reasons.find((reason) => reason !== 'PodInitializing');
  const failed = states[phase] === 'failed' || !isWorking(pod) ? lastFailedContainer([pod]) : undefined;
  return {
    state: states[phase] ?? 'waiting',
    phase,
    message: waiting ?? (failed ? `exit code ${failed.exitCode}` : reasons[0]),
  };
}
