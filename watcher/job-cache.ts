import { LABEL } from '../api/labels.js';
import { type Event, events, type Job, jobs, type KubeObject, type Pod, pods } from '../api/objects.js';
import type { Work } from '../api/schema.js';
import { type ObjectRef, workflowId } from '../api/workflows.js';
import { isOfStep, isOver, type JobState, observeJob, OBSTACLE_EVENTS } from '../plan/jobs/observe.js';
import { allContainers } from '../plan/jobs/pods.js';
import type { Address, Kube } from '../platform/kube/client.js';
import { Reflector } from '../platform/kube/reflector.js';
import type { CacheHandlers } from './kind-cache.js';
import { MultiMap } from './multi-map.js';
import { type Orphans, trimManagedFields } from './orphans.js';
import { ownerOf } from './owners.js';

/** Windlass's own Jobs and pods, and the Events that say why one cannot start. */
export class JobCache {
  readonly reflectors: Pick<Reflector<KubeObject>, 'run' | 'synced' | 'silenceMs' | 'resource'>[];
  readonly #jobs: Reflector<Job>;
  readonly #pods: Reflector<Pod>;
  readonly #podsByOwner = new MultiMap<Pod>();
  readonly #eventsByUid = new MultiMap<Event>();

  constructor(
    kube: Kube,
    private readonly handlers: CacheHandlers,
    private readonly orphans: Orphans,
  ) {
    const labelSelector = LABEL.ownerKind;
    this.#jobs = new Reflector(kube, jobs, {
      labelSelector,
      trim: trimJob,
      onChange: (before, after) => this.#onJob(before, after),
      onTrouble: handlers.trouble('jobs'),
    });
    this.#pods = new Reflector(kube, pods, {
      labelSelector,
      trim: trimPod,
      onChange: (before, after) => this.#onPod(before, after),
      onTrouble: handlers.trouble('pods'),
    });
    const obstacles = OBSTACLE_EVENTS.map(
      (reason) =>
        new Reflector(kube, events, {
          fieldSelector: `reason=${reason}`,
          skipsAhead: true,
          onChange: (before, after) => this.#onEvent(before, after),
          onTrouble: handlers.trouble('events'),
        }),
    );
    this.reflectors = [this.#jobs, this.#pods, ...obstacles];
  }

  stateOf(owner: ObjectRef, work: Work, { namespace, name }: Address): JobState {
    const found = this.#jobs.get({ namespace, name });
    const job = found && isOfStep(found, work) ? found : undefined;
    const ours = this.podsOf(owner)
      .filter(({ metadata }) => metadata.namespace === namespace && metadata.labels?.[LABEL.jobName] === name)
      .filter((pod) => isOfStep(pod, work, job));
    return observeJob({ job, pods: ours, events: (uid) => this.#eventsByUid.get(uid) });
  }

  podsOf(owner: ObjectRef): Pod[] {
    return this.#podsByOwner.get(workflowId(owner));
  }

  #onJob(before: Job | undefined, after: Job | undefined): void {
    this.orphans.sawChild(before, after);
    // A Job that is deleted before it has a pod leaves no other trace.
    this.#changed(after ?? before, !after && !isOver(before));
  }

  #onPod(before: Pod | undefined, after: Pod | undefined): void {
    const [past, present] = [ownerOf(before), ownerOf(after)];
    if (before && past) this.#podsByOwner.delete(workflowId(past), before);
    if (after && present) this.#podsByOwner.add(workflowId(present), after);
    this.#changed(after ?? before);
  }

  #onEvent(before: Event | undefined, after: Event | undefined): void {
    if (before) this.#eventsByUid.delete(before.involvedObject.uid ?? '', before);
    if (!after) return;
    const { kind, namespace, name = '', uid = '' } = after.involvedObject;
    this.#eventsByUid.add(uid, after);
    this.#changed((kind === 'Job' ? this.#jobs : this.#pods).get({ namespace, name }));
  }

  #changed(child: Job | Pod | undefined, urgent = false): void {
    const owner = ownerOf(child);
    if (owner) this.handlers.changed(owner, urgent);
  }
}

function trimJob(job: Job): Job {
  const { kind, spec, status } = job;
  const { suspend, backoffLimit, activeDeadlineSeconds, successPolicy, podFailurePolicy, managedBy } = spec ?? {};
  return {
    kind,
    metadata: trimManagedFields(job),
    spec: { suspend, backoffLimit, activeDeadlineSeconds, successPolicy, podFailurePolicy, managedBy, template: {} },
    status: { conditions: status?.conditions, startTime: status?.startTime },
  };
}

function trimPod(pod: Pod): Pod {
  // Termination messages may hold secret outputs, which the watcher has no use for.
  for (const { state, lastState } of allContainers(pod)) {
    delete state?.terminated?.message;
    delete lastState?.terminated?.message;
  }
  const { nodeName, restartPolicy } = pod.spec ?? {};
  const metadata = { ...pod.metadata, managedFields: undefined };
  return { metadata, spec: { nodeName, restartPolicy, containers: [] }, status: pod.status };
}
