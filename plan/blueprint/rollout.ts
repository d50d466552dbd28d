// Which environments move to a Blueprint's latest revision, and when that stops.
import type { Blueprint, Rollout } from '../../api/blueprint.js';
import { isReady } from '../../api/conditions.js';
import { isDeleted, isSuspended } from '../../api/requests.js';
import type { Requirement } from '../../api/requirement.js';
import { excerpt } from '../../api/text.js';
import { orderKey } from '../requirement/identity.js';

/**
 * A place is given up only when its environment has arrived, has gone or has failed, and nothing starts after a failure.
 * So a revision that is broken touches at most `maxParallel`. `orders` are the Requirements that name the Blueprint.
 */
export function nextRollout({ spec, status = {} }: Blueprint, orders: Requirement[]): Rollout | undefined {
  const { latestRevision: revision, handledRetry: attempt = '', rollout: last } = status;
  if (spec.rollout?.strategy !== 'Progressive' || !revision) return undefined;
  const behind = orders
    .filter((order) => order.status?.operationUid && !isDeleted(order) && !order.spec.blueprint?.revision)
    .filter((order) => order.status?.blueprintRevision !== revision)
    .sort((a, b) => orderKey(a).localeCompare(orderKey(b)));
  const hasFailed = ({ status: own }: Requirement): boolean =>
    own?.failedRevision?.number === revision && own.failedRevision.attempt === attempt;
  const moving = behind.filter((order) => last?.moving.includes(orderKey(order)) && !hasFailed(order)).map(orderKey);
  const terms = { revision, attempt, moving, left: behind.length };

  if (last?.state === 'Halted' && last.revision === revision && last.attempt === attempt) return { ...last, ...terms };
  const failed = behind.find(hasFailed);
  if (failed) {
    const message = `${orderKey(failed)} failed: ${excerpt(failed.status?.failedRevision?.message ?? '', 1000)}`;
    return { ...terms, state: 'Halted', message };
  }
  const waiting = behind.filter((order) => isReady(order) && !isSuspended(order) && !moving.includes(orderKey(order)));
  moving.push(...waiting.slice(0, Math.max(0, spec.rollout.maxParallel - moving.length)).map(orderKey));
  return { ...terms, state: moving.length > 0 ? 'Progressing' : 'Complete' };
}

/** For new orders and the pool. A revision whose rollout has halted is passed over, for the one that most are on. */
export function defaultRevisionOf({ status = {} }: Blueprint): number | undefined {
  const { rollout, latestRevision, revisions = [] } = status;
  if (rollout?.state !== 'Halted') return latestRevision;
  const earlier = revisions.filter(({ number }) => number !== latestRevision);
  return earlier.sort((a, b) => a.environments - b.environments || a.number - b.number).at(-1)?.number;
}

/** The revision that a Requirement is to be on, and whether it is a rollout that moves it there. */
export function targetRevision(order: Requirement, { status = {} }: Blueprint): { number?: number; rollout?: Rollout } {
  const { blueprintRevision, failedRevision, operationUid } = order.status ?? {};
  const { rollout, defaultRevision } = status;
  const named = order.spec.blueprint?.revision;
  if (named || !operationUid || !blueprintRevision) return { number: named ?? defaultRevision };
  const hasFailed = failedRevision?.number === rollout?.revision && failedRevision?.attempt === rollout?.attempt;
  const isMoved = rollout?.moving.includes(orderKey(order)) && !hasFailed && rollout.revision !== blueprintRevision;
  return isMoved ? { number: rollout?.revision, rollout } : { number: blueprintRevision };
}
