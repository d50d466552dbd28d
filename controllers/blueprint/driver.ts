import { type Blueprint, offers } from '../../api/blueprint.js';
import { caches } from '../../api/cache.js';
import type { Reason, Report } from '../../api/conditions.js';
import { ANNOTATION, LABEL } from '../../api/labels.js';
import { isMarkedFor, labelValue } from '../../api/names.js';
import { namespaces } from '../../api/objects.js';
import { operations } from '../../api/operation.js';
import { isAbandoned, isDeleted, isSuspended } from '../../api/requests.js';
import { requirements } from '../../api/requirement.js';
import { BLUEPRINT_STEPS as STEPS } from '../../api/steps/environment.js';
import { suspended } from '../../plan/app-deployment/reports.js';
import { basisOf, type Facts, namespacesOf, offerName, poolName } from '../../plan/blueprint/predicate.js';
import { defaultRevisionOf, nextRollout } from '../../plan/blueprint/rollout.js';
import { listSome, problemOf } from '../../plan/problem.js';
import { blueprintOf, orderKey } from '../../plan/requirement/identity.js';
import { dropStep, finishStep, resume } from '../../plan/work.js';
import { removeMarked, removeRevisionsExcept } from '../children.js';
import type { Driver } from '../driver.js';
import type { Owner } from '../owner.js';
import { due, type Moved, restWith, waiting } from '../progress.js';
import { loadRecipe, recordRevision } from './revisions.js';
import { keepOfferAndPool, removeUnordered } from './upkeep.js';

type BlueprintOwner = Owner<Blueprint>;

/** Besides those that an environment is on, or that a Requirement names. */
const REVISIONS_KEPT = 10;

async function gather({ kube, object, home }: BlueprintOwner): Promise<Facts> {
  const { name } = object.metadata;
  // Before the Requirements, so that no environment is newer than the list in which its order is looked for.
  const labelSelector = `${LABEL.blueprint}=${labelValue(name)},${LABEL.requirement}`;
  const environments = await kube.list(operations, { namespace: home, labelSelector, metadataOnly: true });
  const [all, candidates, pool, offer] = await Promise.all([
    kube.list(requirements),
    object.spec.namespaceSelector ? kube.list(namespaces, { metadataOnly: true }) : [],
    kube.get(caches, { namespace: home, name: poolName(name) }),
    kube.get(offers, { name: offerName(object.metadata) }),
  ]);
  const orders = all.filter((order) => blueprintOf(order)?.name === name && blueprintOf(order)?.namespace === home);
  return { environments, orders, namespaces: namespacesOf(object, () => candidates), pool, offer };
}

function count({ object, status }: BlueprintOwner, facts: Facts): void {
  const present = new Set(facts.orders.map(orderKey));
  const orders = Object.keys(status.orders ?? {}).filter((key) => present.has(key));
  const running = facts.orders.filter((order) => order.status?.operationUid);
  status.orders = Object.fromEntries(orders.map((key) => [key, true]));
  status.environments = running.length;
  status.namespaces = facts.namespaces;
  status.pool = facts.pool?.status?.ready;
  for (const revision of status.revisions ?? [])
    revision.environments = running.filter((order) => order.status?.blueprintRevision === revision.number).length;
  status.basis = basisOf(object, facts);
}

async function dropOldRevisions(owner: BlueprintOwner, { orders, environments }: Facts): Promise<void> {
  const { status } = owner;
  const all = status.revisions ?? [];
  const needed = [
    ...orders.flatMap((order) => [order.status?.blueprintRevision, order.spec.blueprint?.revision]),
    ...environments.map(({ metadata }) => Number(metadata.annotations?.[ANNOTATION.revision])),
  ];
  status.revisions = all.filter(({ number }, index) => index >= all.length - REVISIONS_KEPT || needed.includes(number));
  if (status.revisions.length === all.length) return;
  await owner.save();
  await removeRevisionsExcept(
    owner,
    status.revisions.map(({ name }) => name),
  );
}

function working(blueprint: Blueprint, message: string, reason?: Reason): Report {
  const [phase, usual] = isDeleted(blueprint)
    ? (['Deleting', 'WaitingForEnvironments'] as const)
    : (['RollingOut', 'RollingOut'] as const);
  return { phase, state: 'reconciling', reason: reason ?? usual, message };
}

async function move(owner: BlueprintOwner): Moved {
  const { object: blueprint, status } = owner;
  await owner.guard();
  if (isAbandoned(blueprint)) return due(owner, STEPS.release);
  const facts = await gather(owner);
  const isHeld = isSuspended(blueprint);
  const fault = isDeleted(blueprint) || isHeld ? undefined : await problemOf(recordRevision(owner));
  count(owner, facts);
  if (isHeld) return restWith(owner, suspended(blueprint));
  if (isDeleted(blueprint)) return tearDown(owner, facts);

  const rollout = nextRollout(blueprint, facts.orders);
  if (rollout?.state === 'Progressing' && !status.work) return due(owner, STEPS.rollout);
  status.rollout = rollout;
  status.defaultRevision = defaultRevisionOf(blueprint);
  await dropOldRevisions(owner, facts);
  const recipe = await loadRecipe(owner.kube, blueprint, status.defaultRevision);
  let hasWritten = await removeUnordered(owner, facts);
  const conflict = await problemOf(keepOfferAndPool(owner, facts, recipe).then((written) => (hasWritten ||= written)));
  if (hasWritten) return undefined;
  return conclude(owner, fault ? ['InvalidSpec', fault] : conflict ? ['ObjectConflict', conflict] : undefined);
}

function conclude(owner: BlueprintOwner, problem: [Reason, string] | undefined): Moved {
  const { object, status } = owner;
  const { rollout, latestRevision, defaultRevision } = status;
  if (rollout?.state === 'Progressing') {
    const message = `Moving ${listSome(rollout.moving)} to revision ${rollout.revision}, with ${rollout.left} left in all`;
    return waiting(owner, working(object, problem ? `${message}. ${problem[1]}` : message));
  }
  if (status.work && rollout?.state === 'Complete') finishStep(status, `Revision ${rollout.revision} is rolled out`);
  else if (status.work) dropStep(status);
  const halt = `The rollout of revision ${latestRevision} has halted, because ${rollout?.message}. New orders get revision ${defaultRevision}`;
  const [reason, message] = problem ?? (rollout?.state === 'Halted' ? (['RolloutHalted', halt] as const) : []);
  if (reason && message) return restWith(owner, { phase: 'Failed', state: 'stalled', reason, message });
  const left = rollout?.left ? `. ${rollout.left} will move to it once they are Ready and not suspended` : '';
  return restWith(owner, {
    phase: 'Ready',
    state: 'ready',
    reason: 'Offered',
    message: `Revision ${latestRevision} is on offer${left}`,
  });
}

async function tearDown(owner: BlueprintOwner, facts: Facts): Moved {
  const { object, status, ref } = owner;
  const pool = facts.pool && isMarkedFor(facts.pool, ref) ? ['its pool'] : [];
  const ordered = facts.environments.map(
    ({ metadata }) => metadata.annotations?.[ANNOTATION.requirement] ?? metadata.name,
  );
  const awaited = [...new Set([...Object.keys(status.orders ?? {}), ...ordered])].sort().concat(pool);
  if (awaited.length === 0) {
    if (status.work) finishStep(status, 'They are gone');
    return due(owner, STEPS.release);
  }
  if (status.work?.step !== 'teardown') return due(owner, STEPS.teardown);
  if ((await keepOfferAndPool(owner, facts, undefined)) || (await removeUnordered(owner, facts))) return undefined;
  return waiting(
    owner,
    working(object, `It takes no more orders, and stays until these are deleted: ${listSome(awaited)}`),
  );
}

export const blueprintDriver: Driver<Blueprint> = {
  move,
  working,
  isCancellable: () => Promise.resolve(false),
  beginStep: ({ object }, step: keyof typeof STEPS) => Promise.resolve(void resume(object, step)),
  related: ({ status }) =>
    (status?.rollout?.moving ?? []).map((key) => {
      const [namespace, name = ''] = key.split('/');
      return { kind: requirements.kind, namespace, name };
    }),

  async release(owner) {
    await removeMarked(owner, offers, { name: offerName(owner.object.metadata) });
    delete owner.status.work;
    const report: Report = isAbandoned(owner.object)
      ? {
          phase: 'Deleted',
          state: 'idle',
          reason: 'Abandoned',
          message: 'Let go. Its environments stay until they are deleted',
        }
      : { phase: 'Deleted', state: 'idle', reason: 'TornDown', message: 'No environment comes from it any more' };
    await owner.report(report);
    return report;
  },
};
