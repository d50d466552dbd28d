// Whether the pods of an installed App are ready. Its Deployments and StatefulSets say so, and the watcher has those.
import type { App, AppEntry } from '../../api/app.js';
import type { Deployment, KubeObject } from '../../api/objects.js';
import { replicaFailure } from '../rollout.js';
import { watchedEntries } from './objects.js';
import { waitsForPods } from './spec.js';

/** A Deployment or a StatefulSet that has fewer ready pods than it asks for. */
export interface UnreadyWorkload {
  /** It has no count of pods, so that it changes seldom. Each change costs a workflow run. */
  message: string;
  /** Kubernetes has given up on its rollout. */
  isStuck: boolean;
  /** Its provisioner's spec has `wait: false`. */
  isTolerated: boolean;
}

export function unreadyWorkloads(app: App, find: (entry: AppEntry) => KubeObject | undefined): UnreadyWorkload[] {
  return watchedEntries(app).flatMap((entry) => {
    // The fields that are read here are the same in a StatefulSet.
    const live: Deployment | undefined = ['Deployment', 'StatefulSet'].includes(entry.kind) ? find(entry) : undefined;
    const { readyReplicas = 0, observedGeneration, conditions } = live?.status ?? {};
    if (!live || readyReplicas >= (live.spec?.replicas ?? 1)) return [];
    const title = `the ${entry.kind} ${entry.name}`;
    const lack = readyReplicas === 0 ? `No pod of ${title} is ready` : `Not all pods of ${title} are ready`;
    const refused = replicaFailure(live);
    const isOverdue = conditions?.some(({ reason }) => reason === 'ProgressDeadlineExceeded') ?? false;
    return {
      message: refused ? `${lack}: ${refused}` : lack,
      isStuck: isOverdue && observedGeneration === live.metadata.generation,
      isTolerated: !waitsForPods(app, entry.service),
    };
  });
}
