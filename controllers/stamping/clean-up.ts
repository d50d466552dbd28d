// Deletes the objects that no step wants any more.
import type { KubeObject } from '../../api/objects.js';
import type { Stray } from '../../api/stamping-status.js';
import { choose } from '../../plan/stamping/choice.js';
import { isRun } from '../../plan/stamping/labels.js';
import type { Outcome } from '../../plan/stamping/outcome.js';
import { runsOf } from '../../plan/stamping/runs.js';
import { otherOwner } from '../../plan/stamping/stamp.js';
import { isReferredTo, mayDelete } from '../../plan/stamping/strays.js';
import { runSelector } from '../../plan/stamping/watch.js';
import type { Discovered } from '../../platform/kube/client.js';
import { ifFound } from '../../platform/kube/errors.js';
import { remove } from '../preconditions.js';
import { refusalOf } from './fault.js';
import type { StampClient } from './site.js';

/** Takes what it has deleted out of `status.strays`. Resolves to the first refusal, if there was one. */
export async function cleanUp(site: StampClient, outcomes: Outcome[]): Promise<string | undefined> {
  const { status } = site.owner;
  const kindOf = ({ step }: Outcome): unknown => {
    const choice = choose(site.stamping, step);
    const kind = 'template' in choice ? choice.template.spec.template?.kind : '';
    return typeof kind === 'string' && !kind.includes('$(') ? kind : undefined;
  };
  const left: Stray[] = [];
  let refusal: string | undefined;
  for (const stray of status.strays ?? []) {
    try {
      if (mayDelete(stray, outcomes, kindOf)) await removeStray(site, stray);
      else left.push(stray);
    } catch (error) {
      const { message } = refusalOf(
        site.owner.waits,
        error,
        `${stray.ref.kind} ${stray.ref.name} is no longer wanted, and stays`,
        false,
      );
      refusal ??= message;
      left.push(stray);
    }
  }
  status.strays = left.length > 0 ? left : undefined;
  return refusal;
}

async function removeStray(site: StampClient, stray: Stray): Promise<void> {
  const { kube, owner, stamping, namespace } = site;
  const resource = (await site.discover(stray.ref)) ?? (await inAnyVersion(site, stray.ref));
  if (!resource?.namespaced) return;
  // An account needs no get to make runs.
  const live = stray.runs ? undefined : await kube.get<KubeObject>(resource, { namespace, name: stray.ref.name });
  // Cartographer's status does not say which objects are runs.
  const runs = stray.runs ?? (live && isRun(stamping, live));
  if (runs && isReferredTo({ ...stray, runs }, owner.status.resources ?? [])) return;
  const labelSelector = runSelector(stamping, stray.step);
  const unwanted = runs
    ? runsOf(stamping, stray.step, await kube.list<KubeObject>(resource, { namespace, labelSelector }))
    : [live].filter((one) => one !== undefined).filter((one) => !otherOwner(stamping, one));
  for (const object of unwanted) {
    await remove(kube, resource, object).catch((error: unknown) => {
      // Someone else may delete it instead.
      owner.waits.probe([object.metadata.uid], true, () => kube.exists(resource, object.metadata));
      throw error;
    });
    owner.announce(
      'StampedObjectRemoved',
      `Deleted ${resource.kind} ${object.metadata.name}, which the step ${stray.step} had stamped`,
    );
  }
}

/** The version that it was stamped in may since have been retired. */
async function inAnyVersion(site: StampClient, { apiVersion, kind }: Stray['ref']): Promise<Discovered | undefined> {
  const group = /^([a-z0-9][-a-z0-9.]*)\//.exec(apiVersion)?.[1];
  if (!group) return undefined;
  const request = site.owner.kube.transport.json<{ versions: { groupVersion: string }[] }>({
    method: 'GET',
    path: `/apis/${group}`,
  });
  const { versions = [] } = (await ifFound(request)) ?? {};
  return (
    await Promise.all(versions.map(({ groupVersion }) => site.discover({ apiVersion: groupVersion, kind })))
  ).find(Boolean);
}
