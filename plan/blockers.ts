// How the watcher tells that something has happened to the objects in `status.blockedBy`.
import { digest } from '../api/digest.js';
import type { Managed } from '../api/kind.js';
import { jobs, type KubeObject, type Pod, pods, resource, type ResourceQuota } from '../api/objects.js';
import type { Blocker } from '../api/schema.js';
import { isOver } from './jobs/observe.js';
import { isLive } from './jobs/pods.js';
import type { ObjectReader, Source } from './object-reader.js';
import { podObstacle } from './rollout.js';

/** Changes when the object is replaced or passes to another owner, and not when only its status changes. */
export function ownershipOf(object: KubeObject | undefined): string {
  const { uid, labels, annotations, ownerReferences } = object?.metadata ?? {};
  return digest([uid, labels, annotations, ownerReferences]);
}

/** Undefined while the blockers are known to be as the workflow found them. Any new value is worth a look. */
export function blockerNews({ status }: Managed, reader: ObjectReader): string | undefined {
  const states = status?.blockedBy?.map((blocker) => stateOf(blocker, reader)) ?? [];
  return states.some(Boolean) ? digest([status?.work?.id, status?.blockedBy, states]) : undefined;
}

function sourceOf({ until, apiVersion, kind, plural, namespace, labelSelector }: Blocker): Source {
  // A missing account or a full quota is common, so one watch serves all namespaces.
  const isShared = until === 'Created' || until === 'HasRoom';
  return {
    resource: resource(apiVersion, kind, plural),
    ...(until === 'Served' && { resource: { ...resource(apiVersion, kind), scope: 'Cluster' } }),
    namespace: isShared ? undefined : namespace,
    labelSelector,
    metadataOnly: until === 'Created' || until === 'Changed' || until === 'Served' || undefined,
  };
}

function stateOf(blocker: Blocker, reader: ObjectReader): unknown {
  const source = sourceOf(blocker);
  const { until, kind, namespace, name = '' } = blocker;
  if (reader.refusal(source)) return undefined;
  if (until === 'Ready') return whyNotReady(reader.all(source));
  if (until === 'Served') {
    const versions = reader.indexed(source, byGroup, name).map(({ metadata }) => metadata.resourceVersion);
    return versions.sort().join();
  }
  const object = reader.find(source, { namespace, name });
  if (until === 'Created') return object?.metadata.uid;
  if (until === 'Changed') return ownershipOf(object);
  if (!object) return 'gone';
  if (until === 'HasRoom') return roomIn(object, blocker.resources);
  return (kind === pods.kind && !isLive(object)) || (kind === jobs.kind && isOver(object));
}

/** A CRD's name is its plural and then its group. */
function byGroup({ metadata }: KubeObject): string[] {
  return [metadata.name.replace(/^[^.]*\./, '')];
}

/** What is left of the resources that were asked for, unless one of them is used up. */
function roomIn({ status }: ResourceQuota, resources: string[] = []): unknown {
  const amounts = resources.map((name) => [status?.hard?.[name], status?.used?.[name]]);
  return amounts.every(([hard, used]) => hard === undefined || hard !== used) && amounts;
}

function whyNotReady(all: Pod[]): unknown {
  const why = podObstacle(all);
  // The kubelet alternates between these two for as long as it cannot pull an image.
  return typeof why === 'string'
    ? why.replace(/(ErrImagePull|ImagePullBackOff).*/s, '')
    : why && [why.name, why.exitCode];
}
