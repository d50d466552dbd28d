// Makes one run for each distinct input of an immutable step, and keeps the finished ones within their limits.
import type { KubeObject } from '../../api/objects.js';
import type { RunRecord } from '../../api/stamping-status.js';
import { RUN_ANNOTATION } from '../../api/stamping.js';
import { read, type Reading, observedDigest } from '../../plan/stamping/reading.js';
import { annotationsOf, dueRun, expiredRuns, hasSucceeded, passedOn, runsOf } from '../../plan/stamping/runs.js';
import { labelsFor, otherOwner, refTo, stampOf } from '../../plan/stamping/stamp.js';
import { runSelector } from '../../plan/stamping/watch.js';
import { messageOf } from '../../platform/errors.js';
import { isAlreadyExists, isForbidden } from '../../platform/kube/errors.js';
import { remove } from '../preconditions.js';
import { refusalOf, StepFault } from './fault.js';
import type { StampRequest, StampClient, Stamped } from './site.js';

export async function stampImmutable(site: StampClient, order: StampRequest): Promise<Stamped> {
  const { template, resource, before } = order;
  const runs = await listRuns(site, order).catch((error: unknown) => {
    const { message, waits } = refusalOf(site.owner.waits, error, 'its runs cannot be listed', false);
    throw new StepFault('FailedToListCreatedObjects', message, waits);
  });
  runs.unshift(...(await relabelRun(site, order, runs)));
  const earlier = before?.templateRef?.name === template.metadata.name ? before.passed : undefined;
  const liveOf = ({ name }: RunRecord): KubeObject | undefined => runs.find(({ metadata }) => metadata.name === name);

  let run = dueRun(site.stamping, order, runs);
  if (!run.result && !liveOf(run)) runs.unshift(await createRun(site, order, run));
  const live = liveOf(run);
  const reading: Reading = live ? read(template, live) : { health: run.result as Reading['health'] };
  if (live)
    run = { ...run, result: hasSucceeded(reading) || reading.health.status === 'False' ? reading.health : undefined };

  const { passed, outputs } = passedOn(template, runs, run.name, earlier);
  const { kept, note } = await retain(site, order, runs, [run.name, passed?.name]);
  const stampedRef = refTo(resource, { namespace: site.namespace, name: run.name });
  const isAdopted = live && !live.metadata.annotations?.[RUN_ANNOTATION.input];
  const inherited = isAdopted ? { input: run.input, name: run.name } : before?.inherited;
  const record = { stampedRef, run, passed, inherited, seen: observedDigest(template, kept), applied: undefined };
  const needsNoOutputs = template.kind === 'ClusterTemplate';
  if (outputs || needsNoOutputs)
    return { uid: reading.uid, health: reading.health, outputs: outputs ?? { values: {} }, record, note };
  return { uid: reading.uid, health: reading.health, missing: whyMissing(reading, live !== undefined), record, note };
}

function whyMissing({ health, missing }: Reading, exists: boolean): string | undefined {
  if (health.status === 'False' && exists) return 'it has failed. A new windlass.dev/retry runs it again';
  if (!exists) return 'it was deleted, and status has no outputs of it. A new windlass.dev/retry runs it again';
  return missing ?? 'it has not succeeded yet';
}

export async function listRuns(
  { kube, namespace, stamping }: StampClient,
  { step, resource }: StampRequest,
): Promise<KubeObject[]> {
  const listed = await kube.list(resource, { namespace, labelSelector: runSelector(stamping, step.name) });
  return runsOf(stamping, step.name, listed);
}

/** The present run, with its marks put back, if it is there and only lost them, as to `kubectl replace`. */
async function relabelRun(
  { kube, stamping }: StampClient,
  order: StampRequest,
  listed: KubeObject[],
): Promise<KubeObject[]> {
  const { step, template, resource, rendered, before: { uid, run, stampedRef, templateRef } = {} } = order;
  const isListed = listed.some(({ metadata }) => metadata.uid === uid);
  if (!uid || !run || !stampedRef || isListed || templateRef?.name !== template.metadata.name) return [];
  try {
    const live = await kube.get(resource, stampedRef);
    if (live?.metadata.uid !== uid || live.metadata.deletionTimestamp || otherOwner(stamping, live)) return [];
    const labels = labelsFor(stamping, step, template);
    const { ownerReferences } = stampOf(stamping, rendered, run.name, labels).metadata;
    const { resourceVersion } = live.metadata;
    const metadata = { resourceVersion, labels, ownerReferences, annotations: annotationsOf(run) };
    return [await kube.merge(resource, stampedRef, { metadata })];
  } catch (error) {
    // An account needs neither get nor patch to make runs.
    if (isForbidden(error)) return [];
    throw error;
  }
}

async function createRun(
  site: StampClient,
  { step, template, rendered, resource }: StampRequest,
  run: RunRecord,
): Promise<KubeObject> {
  const { stamping, kube, owner } = site;
  const stamp = stampOf(stamping, rendered, run.name, labelsFor(stamping, step, template));
  stamp.metadata.annotations = { ...stamp.metadata.annotations, ...annotationsOf(run) };
  const ref = refTo(resource, stamp.metadata);
  try {
    const created = await site.create({ step: step.name, ref, runs: true }, () => kube.create(resource, stamp));
    owner.announce('StampedObjectApplied', `Step ${step.name}: created ${ref.kind} ${ref.name}`);
    return created;
  } catch (error) {
    const namesake = isAlreadyExists(error) ? await kube.get(resource, ref) : undefined;
    if (!namesake) throw error;
    const holder = otherOwner(stamping, namesake);
    if (holder) throw site.conflict(resource, namesake, `belongs to ${holder}, and is not taken over`);
    const isSame = namesake.metadata.annotations?.[RUN_ANNOTATION.input] === run.input;
    if (isSame && runsOf(stamping, step.name, [namesake]).length > 0) return namesake;
    const cause = isSame
      ? 'is being deleted or has lost its labels'
      : 'exists for another input. Use generateName in the template';
    throw site.conflict(resource, namesake, cause);
  }
}

/** An account that may not delete keeps its old runs, and is told so. */
async function retain(
  { kube, owner }: StampClient,
  { step, template, resource }: StampRequest,
  runs: KubeObject[],
  needed: (string | undefined)[],
): Promise<{ kept: KubeObject[]; note?: string }> {
  const kept = new Set(runs);
  for (const run of expiredRuns(template, runs, needed)) {
    try {
      await remove(kube, resource, run);
    } catch (error) {
      if (!isForbidden(error)) throw error;
      return { kept: [...kept], note: `Old runs are not deleted: ${messageOf(error)}` };
    }
    kept.delete(run);
    owner.announce('StampedObjectRemoved', `Step ${step.name}: deleted the old ${resource.kind} ${run.metadata.name}`);
  }
  return { kept: [...kept] };
}
