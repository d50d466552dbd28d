import { blueprints } from '../../api/blueprint.js';
import { isObserved, isReady, type Report } from '../../api/conditions.js';
import { ANNOTATION } from '../../api/labels.js';
import { type Operation, operations } from '../../api/operation.js';
import { isAbandoned, isDeleted, isSuspended } from '../../api/requests.js';
import type { Requirement } from '../../api/requirement.js';
import { REQUIREMENT_STEPS as STEPS } from '../../api/steps/environment.js';
import { suspended } from '../../plan/app-deployment/reports.js';
import { targetRevision } from '../../plan/blueprint/rollout.js';
import { originalKey } from '../../plan/cache/members.js';
import { problemOf } from '../../plan/problem.js';
import { grantExpiry } from '../../plan/requirement/expiry.js';
import { blueprintOf, coldName, operationNamespace, orderKey } from '../../plan/requirement/identity.js';
import { basisOf, type Facts } from '../../plan/requirement/predicate.js';
import { orderDigest } from '../../plan/requirement/preview.js';
import * as reports from '../../plan/requirement/reports.js';
import { dropStep, endAttempt, finishStep, resume } from '../../plan/work.js';
import type { Driver } from '../driver.js';
import { deleteExpired } from '../expiry.js';
import { remove } from '../preconditions.js';
import { due, type Moved, restWith, waiting } from '../progress.js';
import { keepReaders, publishExports, withdrawExports } from './exports.js';
import { acquire, adoptOperation, cancelRun, findOperation, passRequestsOn, update } from './operation.js';
import {
  type Order,
  type Refusal,
  type RequirementOwner,
  resolveOrder,
  takePlace,
  whyNotAdmitted,
  writePlace,
} from './order.js';

/** What one move has read. */
interface Pass extends Facts {
  owner: RequirementOwner;
  /** Why the time at which it asks to expire is refused. */
  tooLate?: string;
}

async function gather(owner: RequirementOwner): Promise<Pass> {
  const { kube, object, status } = owner;
  const at = blueprintOf(object);
  const [operation, blueprint] = await Promise.all([findOperation(owner), at && kube.get(blueprints, at)]);
  const { refusal: tooLate, ...times } = grantExpiry(object, blueprint);
  Object.assign(status, times, reports.progressOf(operation));
  status.owesTeardown = operation?.metadata.namespace === owner.home && operation?.status?.owesTeardown;
  status.originalCacheKey = object.spec.template && originalKey(object.spec.template);
  // One that is on its way out, and was never this Requirement's, is left from an earlier one of the same name.
  if (operation && !isDeleted(operation)) {
    const { name, uid, annotations = {} } = operation.metadata;
    Object.assign(status, { operationName: name, operationUid: uid, fromPool: ANNOTATION.acquired in annotations });
    status.blueprintRevision ??= Number(annotations[ANNOTATION.revision]) || undefined;
  }
  return { owner, operation, blueprint, tooLate, expired: Date.parse(status.expiresAt ?? '') <= Date.now() };
}

/** Ends the step under way if the report leaves nothing to wait for. */
function settle(pass: Pass, report: Report): Moved {
  const { owner } = pass;
  owner.status.basis = basisOf(owner.object, pass);
  if (report.state === 'reconciling') return waiting(owner, report);
  if (owner.status.work && report.reason !== 'Suspended' && !isDeleted(owner.object)) dropStep(owner.status);
  return restWith(owner, report);
}

function refuse(pass: Pass, { reason, message }: Refusal): Moved {
  const { object } = pass.owner;
  return settle(
    pass,
    reason === 'WaitingForBlueprint'
      ? reports.working(object, message, reason)
      : reports.stalled(object, reason, message),
  );
}

/** Undefined once the step is the one under way. */
function begin(pass: Pass, step: keyof typeof STEPS): Moved | undefined {
  const { owner } = pass;
  if (isSuspended(owner.object) && !isOverruled(pass))
    return settle(pass, reports.report(owner.object, suspended(owner.object)));
  return owner.status.work?.step === step ? undefined : due(owner, STEPS[step]);
}

/** A Blueprint's limit on an environment's life holds against a suspension too. */
function isOverruled({ owner: { object }, expired }: Pass): boolean {
  return isAbandoned(object) || (expired && Boolean(object.spec.blueprint));
}

async function move(owner: RequirementOwner): Moved {
  const { object, status } = owner;
  await owner.guard();
  await adoptOperation(owner);
  const pass = await gather(owner);
  const { operation, blueprint, expired } = pass;
  // A reader who is taken off the list loses the right at once, whatever state the environment is in.
  if (status.hasReaders) await problemOf(keepReaders(owner));
  if (operation && (await passRequestsOn(owner, operation, isOverruled(pass)))) return undefined;
  if (operation && blueprint && !isDeleted(operation) && !blueprint.status?.orders?.[orderKey(object)])
    return void (await writePlace(owner, true));
  if (isDeleted(object)) return (await removeEnvironment(pass, 'teardown')) ?? due(owner, STEPS.release);
  if (expired || status.work?.step === 'expire') return expire(pass);
  if (!operation) return goOnWithoutOperation(pass);
  return isDeleted(operation) ? settle(pass, reports.following(object, operation)) : follow(pass, operation);
}

async function goOnWithoutOperation(pass: Pass): Moved {
  const { object, status } = pass.owner;
  if (status.operationUid) {
    status.failure = reports.lost(status.operationName ?? object.metadata.name);
    await forget(pass);
    return undefined;
  }
  return status.failure?.reason === 'EnvironmentLost'
    ? refuse(pass, { ...status.failure, reason: 'EnvironmentLost' })
    : order(pass);
}

async function expire(pass: Pass): Moved {
  const { owner, blueprint, expired } = pass;
  const { object, status } = owner;
  const keeps = (object.spec.template ?? blueprint?.spec.template)?.onExpiry === 'Keep';
  if (expired && !keeps) return begin(pass, 'delete');
  const removing = await removeEnvironment(pass, 'expire');
  if (removing || !expired) return removing;
  const remedy = pass.tooLate ?? 'To have it again, give it a later ttl or expireAt, or delete it and order again';
  const message = `Expired at ${status.expiresAt}, and torn down. ${remedy}`;
  return settle(pass, reports.report(object, { phase: 'Expired', state: 'idle', reason: 'Expired', message }));
}

/** Undefined once it is gone. An abandoned Requirement does not wait for that. */
async function removeEnvironment(pass: Pass, step: 'teardown' | 'expire'): Moved {
  const { owner, operation } = pass;
  const { object, status } = owner;
  if (operation && !(isAbandoned(object) && isDeleted(operation))) {
    const beginning = begin(pass, step);
    if (beginning) return beginning;
    if (isDeleted(operation)) return settle(pass, reports.following(object, operation));
    await remove(owner.kube, operations, operation);
    return removeEnvironment(await gather(owner), step);
  }
  if (status.work) finishStep(status, operation ? 'It is not waited for' : 'It is gone');
  if (step === 'expire' && status.operationName) await forget(pass);
  return undefined;
}

/** Gives up all that came with an Operation that is gone. */
async function forget({ owner }: Pass): Promise<void> {
  const { status } = owner;
  await withdrawExports(owner);
  await writePlace(owner, null);
  status.operationName = status.operationUid = status.fromPool = status.order = undefined;
  status.blueprintRevision = status.failedRevision = undefined;
}

async function order(pass: Pass): Moved {
  const { owner, blueprint, tooLate } = pass;
  const { object, status } = owner;
  delete status.failure;
  const wanted = (blueprint && (await whyNotAdmitted(owner, blueprint))) ?? (await resolveOrder(owner, blueprint));
  if ('reason' in wanted) return refuse(pass, wanted);
  if (tooLate) return refuse(pass, { reason: 'OrderRefused', message: tooLate });
  const full = blueprint && !isSuspended(object) ? await takePlace(owner, blueprint) : undefined;
  if (full) return refuse(pass, full);
  const beginning = begin(pass, 'provision');
  if (beginning) return beginning;
  status.order = orderDigest(object);
  if (await acquire(owner, wanted)) return undefined;
  const at = { namespace: operationNamespace(object), name: coldName(object) };
  owner.waits.watch('Changed', operations, at);
  const message = `It needs the name ${at.name}, which another Operation has. Delete that one, or use another name`;
  return settle(pass, reports.working(object, message, 'ObjectConflict'));
}

async function follow(pass: Pass, operation: Operation): Moved {
  const { owner, blueprint, tooLate } = pass;
  const { object, status } = owner;
  const wanted = await resolveOrder(owner, blueprint);
  // A mistake in an edit of its own does not halt everyone's rollout.
  if ('reason' in wanted)
    return status.order === orderDigest(object) && failRollout(pass, wanted.message) ? undefined : refuse(pass, wanted);
  if (tooLate) return refuse(pass, { reason: 'OrderRefused', message: tooLate });
  if (operation.metadata.annotations?.[ANNOTATION.written] !== wanted.digest) return change(pass, operation, wanted);
  status.order = orderDigest(object);
  if (isReady(operation) && isObserved(operation)) return succeed(pass, operation, wanted);

  const report = reports.following(object, operation);
  if (report.state === 'stalled' && !operation.status?.work && failRollout(pass, report.message)) return undefined;
  if (report.state === 'reconciling' && !status.work) return due(owner, STEPS.provision);
  if (status.failure?.reason === 'Cancelled' && report.state === 'reconciling') await cancelRun(owner, operation);
  delete status.failure;
  return settle(pass, reports.withNewerRevision(object, report, blueprint));
}

async function change(pass: Pass, operation: Operation, wanted: Order): Moved {
  const { owner } = pass;
  const { object, status } = owner;
  const isUndo =
    Number(operation.metadata.annotations?.[ANNOTATION.revision]) === status.failedRevision?.number &&
    wanted.revision === status.blueprintRevision;
  const beginning = begin(pass, isUndo ? 'rollback' : 'provision');
  if (beginning) return beginning;
  // Only a rollout waits for the result before it counts the Requirement as moved.
  if (object.spec.blueprint?.revision) status.blueprintRevision = wanted.revision;
  await owner.save();
  await update(owner, wanted, operation);
  return undefined;
}

async function succeed(pass: Pass, operation: Operation, wanted: Order): Moved {
  const { owner } = pass;
  const { object, status } = owner;
  const problem = await problemOf(publishExports(owner, operation, wanted.exports));
  if (problem)
    return failRollout(pass, problem) ? undefined : refuse(pass, { reason: 'InvalidOutputs', message: problem });
  if (status.blueprintRevision !== wanted.revision) delete status.failedRevision;
  status.blueprintRevision = wanted.revision;
  delete status.failure;
  if (status.work)
    finishStep(status, `Operation ${operation.metadata.name}${status.fromPool ? ', from the pool,' : ''} is Ready`);
  return settle(pass, reports.ready(object));
}

/** If it is a rollout that has failed, records that, which sends the environment back to its revision. */
function failRollout({ owner: { object, status }, blueprint }: Pass, message: string): boolean {
  const rollout = blueprint && targetRevision(object, blueprint).rollout;
  if (!rollout) return false;
  status.failedRevision = { number: rollout.revision, attempt: rollout.attempt, message };
  if (status.work) endAttempt(status, status.work, 'failed', message);
  dropStep(status);
  return true;
}

export const requirementDriver: Driver<Requirement> = {
  move,
  working: reports.working,
  isCancellable: ({ status }) => Promise.resolve(status.work?.step === 'provision' && Boolean(status.operationUid)),

  async beginStep(owner, step: keyof typeof STEPS) {
    if (step === 'delete') return deleteExpired(owner, owner.status.expiresAt);
    resume(owner.object, step);
  },

  related(requirement) {
    const name = requirement.status?.operationName;
    return name ? [{ kind: operations.kind, namespace: operationNamespace(requirement), name }] : [];
  },

  async release(owner) {
    const { object } = owner;
    await withdrawExports(owner);
    await writePlace(owner, null);
    const left = object.spec.template ? 'What was provisioned remains' : 'Its teardown goes on without it';
    const report: Report = isAbandoned(object)
      ? {
          phase: 'Deleted',
          state: 'idle',
          reason: 'Abandoned',
          message: `Let go, as ${ANNOTATION.abandon} asks. ${left}`,
        }
      : { phase: 'Deleted', state: 'idle', reason: 'TornDown', message: 'Torn down' };
    await owner.report(report);
    return report;
  },
};
