import { type Cache, caches } from '../../api/cache.js';
import type { Reason, Report } from '../../api/conditions.js';
import { digest } from '../../api/digest.js';
import { ANNOTATION, LABEL } from '../../api/labels.js';
import { ownerMarks } from '../../api/names.js';
import { type Operation, operations } from '../../api/operation.js';
import { isAbandoned, isDeleted, isSuspended } from '../../api/requests.js';
import { CACHE_STEPS as STEPS } from '../../api/steps/environment.js';
import { suspended } from '../../plan/app-deployment/reports.js';
import { memberSpec, originalKey, poolOf } from '../../plan/cache/members.js';
import { type Facts, type Survey, survey } from '../../plan/cache/next-move.js';
import { basisOf } from '../../plan/cache/predicate.js';
import { templateFault } from '../../plan/cache/preview.js';
import { listSome } from '../../plan/problem.js';
import { finishStep, resume } from '../../plan/work.js';
import { ignoring, unlessExists } from '../../platform/kube/errors.js';
import type { Driver } from '../driver.js';
import { deleteExpired } from '../expiry.js';
import type { Owner } from '../owner.js';
import { due, type Moved, restWith, waiting } from '../progress.js';
import { readMembers } from './members.js';

type CacheOwner = Owner<Cache>;

/** Reads the members, and puts into the draft status what follows from them. */
async function look({ kube, object: cache, status, home }: CacheOwner): Promise<Survey & Facts> {
  const { members: all, madeWith } = await readMembers(kube, home, cache.spec.operationTemplate);
  const members = all.filter((member) => poolOf(member) === cache.metadata.name);
  const now = Date.now();
  const facts = { members, madeWith, hasPassed: (time: number) => time <= now };
  status.since ??= new Date(now).toISOString();
  const found = survey(cache, facts, now);
  Object.assign(status, {
    madeWith,
    backoff: found.backoff,
    cacheKey: originalKey(cache.spec.operationTemplate),
    keepAlive: cache.spec.size,
    availableCaches: found.available.map(({ metadata }) => metadata.name),
    members: members.map((member) => ({ name: member.metadata.name, phase: member.status?.phase ?? 'Pending' })),
    ready: `${found.available.length}/${cache.spec.size}`,
    owesTeardown: members.some((member) => member.status?.owesTeardown),
    basis: basisOf(cache, facts, found),
  });
  return { ...facts, ...found };
}

function working(cache: Cache, message: string, reason?: Reason): Report {
  const [phase, usual] = isDeleted(cache) ? (['Deleting', 'TearingDown'] as const) : (['Filling', 'Filling'] as const);
  return { phase, state: 'reconciling', reason: reason ?? usual, message };
}

async function move(owner: CacheOwner): Moved {
  const { object: cache, status } = owner;
  await owner.guard();
  const { members, available, unwanted, missing, backoff, isExpired } = await look(owner);
  if (isDeleted(cache)) return tearDown(owner, members);
  const fault = templateFault(cache);
  const isDue = isExpired || (!fault && unwanted.length + missing > 0);
  if (isDue && isSuspended(cache)) return restWith(owner, suspended(cache));
  if (isExpired) return due(owner, STEPS.delete);
  if (fault) return restWith(owner, { phase: 'Failed', state: 'stalled', reason: 'InvalidSpec', message: fault });
  if (unwanted.length > 0) {
    // The backoff is on record before the member that caused it goes.
    await owner.save();
    return void (await deleteMembers(owner, unwanted));
  }
  if (missing > 0) return due(owner, STEPS.fill);
  const message = `${status.ready} available`;
  if (available.length >= cache.spec.size)
    return restWith(owner, { phase: 'Ready', state: 'ready', reason: 'Filled', message });
  if (!backoff) return waiting(owner, working(cache, message));
  const next = `One more is tried after ${backoff.until}, or after a retry`;
  return restWith(owner, {
    phase: 'Failed',
    state: 'stalled',
    reason: 'MemberFailed',
    message: `${message}. ${backoff.message}. ${next}`,
  });
}

async function tearDown(owner: CacheOwner, members: Operation[]): Moved {
  const { object: cache, status } = owner;
  if (isSuspended(cache) && !isAbandoned(cache)) return restWith(owner, suspended(cache));
  if (members.length === 0) {
    if (status.work) finishStep(status, 'They are gone');
    return due(owner, STEPS.release);
  }
  if (!status.work) return due(owner, STEPS.teardown);
  await owner.save();
  const annotations = { [ANNOTATION.abandon]: 'true' };
  const marked = isAbandoned(cache) ? members.filter((member) => !isAbandoned(member)) : [];
  for (const { metadata } of marked)
    await owner.kube.merge(operations, metadata, {
      metadata: { resourceVersion: metadata.resourceVersion, annotations },
    });
  if (marked.length > 0 || (await deleteMembers(owner, members))) return undefined;
  return waiting(
    owner,
    working(cache, `Waiting for ${listSome(members.map(({ metadata }) => metadata.name))} to be torn down`),
  );
}

/** Only the version that was read, so that a claim which came first wins. Resolves to whether there was any to delete. */
async function deleteMembers({ kube }: CacheOwner, members: Operation[]): Promise<boolean> {
  const live = members.filter((member) => !isDeleted(member));
  for (const { metadata } of live) {
    const { uid, resourceVersion } = metadata;
    await ignoring(kube.delete(operations, metadata, { preconditions: { uid, resourceVersion } }), 409);
  }
  return live.length > 0;
}

/** Names follow from a count, so a repeat finds what it has made. A name that is taken only uses up its number. */
async function addMembers(owner: CacheOwner, count: number, madeWith: string): Promise<void> {
  const { object: cache, status, ref } = owner;
  const [spec, key, marks] = [memberSpec(cache.spec.operationTemplate), status.cacheKey ?? '', ownerMarks(ref)];
  const labels = { ...marks.labels, [LABEL.cacheKey]: key.slice(0, 63) };
  const annotations = {
    ...marks.annotations,
    [ANNOTATION.cacheMode]: 'true',
    [ANNOTATION.written]: digest(spec),
    [ANNOTATION.madeWith]: madeWith,
  };
  const ownerReferences = [
    { apiVersion: caches.apiVersion, kind: caches.kind, name: ref.name, uid: ref.uid, controller: true },
  ];
  for (let made = 0; made < count; made++) {
    status.created = (status.created ?? 0) + 1;
    const name = `cached-operation-${key.slice(0, 8)}-${digest([ref.uid, status.created], 5)}`;
    await unlessExists(
      owner.kube.create(operations, {
        metadata: { ...owner.beside(name), labels, annotations, ownerReferences },
        spec,
      }),
    );
  }
}

export const cacheDriver: Driver<Cache> = {
  move,
  working,
  isCancellable: () => Promise.resolve(false),

  async beginStep(owner, step: keyof typeof STEPS) {
    if (step === 'delete') return deleteExpired(owner, owner.object.spec.expireTime);
    if (step === 'teardown') return void resume(owner.object, step);
    const { missing, madeWith } = await look(owner);
    await addMembers(owner, missing, madeWith);
  },

  async release(owner) {
    const report: Report = isAbandoned(owner.object)
      ? { phase: 'Deleted', state: 'idle', reason: 'Abandoned', message: 'Its members were let go without teardown' }
      : { phase: 'Deleted', state: 'idle', reason: 'TornDown', message: 'Its unclaimed members are torn down' };
    await owner.report(report);
    return report;
  },
};
