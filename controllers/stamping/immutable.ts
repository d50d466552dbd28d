// Makes one run for each distinct input of an immutable step, and keeps the finished ones within their limits.
import { ANNOTATION } from '../../api/labels.js';
import type { KubeObject } from '../../api/objects.js';
import type { RunRecord, StepStatus } from '../../api/stamping-status.js';
import { RUN_ANNOTATION } from '../../api/stamping.js';
import { isGate } from '../../plan/stamping/gate.js';
import { conditionState } from '../../plan/stamping/health.js';
import { ttlOf, withheldTtl, withoutTtl } from '../../plan/stamping/jobs.js';
import { labelsFor } from '../../plan/stamping/labels.js';
import { read, type Reading, observedDigest, resultOf } from '../../plan/stamping/reading.js';
import {
  annotationsOf,
  dueRun,
  expiredRuns,
  named,
  passedOn,
  runAhead,
  runsOf,
  withResult,
} from '../../plan/stamping/runs.js';
import { otherOwner, refTo, stampOf } from '../../plan/stamping/stamp.js';
import { runSelector } from '../../plan/stamping/watch.js';
import { messageOf } from '../../platform/errors.js';
import { isAlreadyExists, isForbidden } from '../../platform/kube/errors.js';
import { remove } from '../preconditions.js';
import { refusalOf, StepFault } from './fault.js';
import type { StampRequest, StampClient, Stamped } from './site.js';

export async function stampImmutable(site: StampClient, order: StampRequest): Promise<Stamped> {
  const { step, template, resource } = order;
  const runs = await listRuns(site, order).catch((error: unknown) => {
    const { message, waits } = refusalOf(site.owner.waits, error, 'its runs cannot be listed', false);
    throw new StepFault('FailedToListCreatedObjects', message, waits);
  });
  runs.unshift(...(await relabelRun(site, order, runs)));

  const due = dueRun(site.stamping, order, runs);
  const isNew = !due.result && !named(runs, due.name);
  const ahead = isNew ? runAhead(site.stamping, template, runs) : undefined;
  if (isNew && !ahead) runs.unshift(await createRun(site, order, due));
  const live = ahead ?? named(runs, due.name);
  if (live && !resultOf(read(template, live))) await site.passOnRetry(resource, live);

  const { passed, outputs } = passedOn(order, runs, due);
  const { kept, note } = await retain(site, order, runs, [due.name, passed?.name]);
  for (const job of kept) if (withheldTtl(job) !== undefined) site.finishedJobs.push({ step: step.name, job });
  const record = {
    stampedRef: refTo(resource, { namespace: site.namespace, name: live?.metadata.name ?? due.name }),
    passed,
    seen: observedDigest(template, kept),
    applied: undefined,
    ...(ahead
      ? { run: recordWhileQueued(order, ahead) }
      : { run: withResult(due, template, runs), inherited: inheritedRun(order, due, live) }),
  };
  const reading = ahead ? QUEUED : readRun(order, due, live);
  const missing = passed?.name === due.name && outputs ? undefined : whyMissing(reading, live !== undefined);
  return {
    ...reading,
    ...(outputs ? { outputs, shut: undefined } : withoutOutputs(order, reading)),
    missing,
    record,
    note,
  };
}

/** A run that is on record and does not exist counts as lost, so one that has to wait is not recorded yet. */
function recordWhileQueued({ before }: StampRequest, ahead: KubeObject): RunRecord {
  return before?.run ?? { input: '', name: ahead.metadata.name, attempt: 1 };
}

function withoutOutputs({ template }: StampRequest, reading: Reading): Pick<Reading, 'outputs' | 'shut'> {
  return {
    outputs: template.kind === 'ClusterTemplate' ? { values: {} } : undefined,
    shut: isGate(template) ? whyShut(reading) : undefined,
  };
}

const BEHIND = 'the next run starts once this earlier one has finished or is deleted';
const QUEUED: Reading = { missing: BEHIND, health: conditionState('Unknown', 'Unknown', BEHIND) };

function readRun({ template }: StampRequest, { result }: RunRecord, live: KubeObject | undefined): Reading {
  return live ? read(template, live) : { health: result as Reading['health'] };
}

function inheritedRun(
  { before }: StampRequest,
  { input, name }: RunRecord,
  live?: KubeObject,
): StepStatus['inherited'] {
  return live && !live.metadata.annotations?.[RUN_ANNOTATION.input] ? { input, name } : before?.inherited;
}

function whyMissing(reading: Reading, exists: boolean): string {
  if (!exists) return 'it was deleted, and status has no outputs of it. A new windlass.dev/retry runs it again';
  if (resultOf(reading) === 'False') return 'it has failed. A new windlass.dev/retry runs it again';
  return reading.missing ?? 'it has not succeeded yet';
}

/** A gate's run also has to be healthy, and status may be all that is left of it. */
function whyShut({ shut, health }: Reading): Reading['shut'] {
  if (health.reason === 'FailedConditionMet') return health;
  return shut ?? conditionState('Unknown', 'ConditionNotMet', health.message || 'it is not healthy');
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
  const stamp = stampOf(stamping, withoutTtl(rendered), run.name, labelsFor(stamping, step, template));
  const ttl = ttlOf(rendered);
  const withheld = ttl !== undefined && { [ANNOTATION.ttl]: String(ttl) };
  stamp.metadata.annotations = { ...stamp.metadata.annotations, ...annotationsOf(run), ...withheld };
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
    throw site.conflict(resource, namesake, 'is being deleted or has lost its labels');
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
