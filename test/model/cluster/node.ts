// Stands in for the scheduler and a kubelet of Kubernetes 1.34. A pod runs until the test says how it ends.
import { jobs, type Pod, pods } from '../../../api/objects.js';
import { type Kube, resourcePath } from '../../../platform/kube/client.js';
import { until } from '../../support/until.js';
import type { Interruption, PodEnd } from '../oracle/log.js';

const NODE = 'scripted';

/** Kubernetes deletes the pods of a node that does not exist. */
export function registerNode(kube: Kube) {
  return kube.create({ apiVersion: 'v1', kind: 'Node', plural: 'nodes' }, { metadata: { name: NODE } });
}

const now = () => new Date().toISOString().replace(/\.\d+Z$/, 'Z');

export class ScriptedPod {
  /** Once this is set, a deletion of the pod is no longer news. */
  ending = false;
  /** Resolves once the pod is Running. */
  readonly started: Promise<unknown>;
  readonly #startedAt = now();

  constructor(
    private readonly kube: Kube,
    /** As the watch last showed it. */
    public seen: Pod,
  ) {
    this.started = this.#start();
  }

  /** Resolves once the kubelet would send SIGTERM. */
  async interrupt(by: Interruption) {
    const { kube } = this;
    const { namespace, name, labels } = this.seen.metadata;
    this.ending = true;
    if (by === 'kubelet') return;
    if (by === 'deletion') await kube.delete(pods, { namespace, name });
    if (by === 'eviction') await this.#post('eviction', { apiVersion: 'policy/v1', kind: 'Eviction' });
    if (by === 'deadline') {
      // A short timeout in the spec would race with the test. This brings the deadline forward when it is wanted.
      const job = { namespace, name: labels['batch.kubernetes.io/job-name'] };
      await kube.merge(jobs, job, { spec: { activeDeadlineSeconds: 1 } });
    }
    await until(`the deletion of pod ${name}`, () => this.seen.metadata.deletionTimestamp);
  }

  async exit({ exitCode, outputs, interruption }: PodEnd) {
    this.ending = true;
    const { metadata } = this.seen;
    const terminated = {
      exitCode,
      reason: exitCode === 0 ? 'Completed' : 'Error',
      message: outputs && JSON.stringify(outputs),
      startedAt: this.#startedAt,
      finishedAt: now(),
    };
    const status = interruption === 'kubelet' ? evicted() : { phase: exitCode === 0 ? 'Succeeded' : 'Failed' };
    await this.#writeStatus(status, { terminated }, metadata.generation);
    if (metadata.deletionTimestamp) await this.kube.delete(pods, metadata, { gracePeriodSeconds: 0 });
  }

  async #start() {
    await this.#post('binding', { apiVersion: 'v1', kind: 'Binding', target: { kind: 'Node', name: NODE } });
    await until(`the binding of pod ${this.seen.metadata.name}`, () => this.seen.spec.nodeName);
    const status = { phase: 'Running', startTime: this.#startedAt };
    await this.#writeStatus(status, { running: { startedAt: this.#startedAt } }, this.seen.metadata.generation);
  }

  #post(subresource: string, body: object) {
    const { namespace, name } = this.seen.metadata;
    const path = resourcePath(pods, { namespace, name }, subresource);
    return this.kube.transport.json({ method: 'POST', path, body: { ...body, metadata: { namespace, name } } });
  }

  #writeStatus(status: object, state: object, observedGeneration: number) {
    const { metadata, spec } = this.seen;
    const { name, image } = spec.containers[0];
    const [containerID, ready] = [`scripted://${metadata.uid}`, 'running' in state];
    const containerStatuses = [{ name, image, imageID: image, containerID, ready, restartCount: 0, state }];
    const patch = { status: { ...status, observedGeneration, containerStatuses } };
    return this.kube.strategicMerge(pods, metadata, patch, 'status');
  }
}

/** A kubelet that is short of resources fails the pod whatever its exit code, and does not delete it. */
function evicted() {
  const message = 'The node was low on resource: memory.';
  const condition = { type: 'DisruptionTarget', status: 'True', reason: 'TerminationByKubelet', message };
  return { phase: 'Failed', reason: 'Evicted', message, conditions: [{ ...condition, lastTransitionTime: now() }] };
}
