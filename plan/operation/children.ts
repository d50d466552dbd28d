// Which AppDeployments are an Operation's, and where each stands.
import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { isObserved, isReady, isStalled, leadingCondition } from '../../api/conditions.js';
import { canonicalJson, digest } from '../../api/digest.js';
import { ANNOTATION } from '../../api/labels.js';
import type { Operation } from '../../api/operation.js';
import { type Reason, REASONS } from '../../api/kinds.js';
import { isDeleted } from '../../api/requests.js';
import { isUndo } from '../../api/steps/step.js';
import { type Lookup, namesFor, possibleDependencies } from '../app-deployment/dependencies.js';
import { operationOf } from '../app-deployment/holds.js';
import { nextMove } from '../app-deployment/next-move.js';
import { isReleased } from '../due.js';
import { isFailing } from '../work.js';
import { isFromOriginal, isRelated, operationIdOf, recordOf } from './identity.js';

/** By the name of their application. */
export type Children = Map<string, AppDeployment>;

export function childrenOf(operation: Operation, all: AppDeployment[]): Children {
  const id = operationIdOf(operation, all);
  const isOurs = (app: AppDeployment): boolean =>
    isRelated(operation, app) ||
    recordOf(operation, app) !== undefined ||
    (isFromOriginal(operation) && !app.metadata.ownerReferences?.length);
  const ours = all.filter(
    (app) =>
      id && app.spec.opId === id && isOurs(app) && !isReleased(appDeployments, app) && !isOrphaned(operation, app),
  );
  return new Map(ours.map((app) => [applicationOf(operation, app), app]));
}

/** The original operator's have only their name, which may be shortened. */
function applicationOf({ spec }: Operation, { metadata, spec: { opId = '' } }: AppDeployment): string {
  return (
    metadata.annotations?.[ANNOTATION.application] ??
    spec.applications.find(({ name }) => namesFor(name, { opId }).includes(metadata.name))?.name ??
    metadata.name.replace(`${opId}-`, '')
  );
}

/** `kubectl delete --cascade=orphan` has taken its reference away, or is about to. */
function isOrphaned(operation: Operation, app: AppDeployment): boolean {
  const { uid, finalizers } = operation.metadata;
  const disowned = !operationOf(app) && app.metadata.annotations?.[ANNOTATION.ownerUid] === uid;
  return isDeleted(operation) && (disowned || (finalizers?.includes('orphan') ?? false));
}

/** What an earlier Operation of this name left when its finalizer was removed. The garbage collector deletes them. */
export function predecessorsOf(operation: Operation, all: AppDeployment[]): AppDeployment[] {
  return all.filter(
    (app) =>
      app.spec.opId !== operation.status?.operationId &&
      operationOf(app)?.name === operation.metadata.name &&
      operationOf(app)?.uid !== operation.metadata.uid &&
      !isReleased(appDeployments, app),
  );
}

/** Marks a difference that is to stay: one that the original operator left, or that an admission webhook makes. */
export function acceptance(child: AppDeployment, wanted: AppDeployment['spec']): Record<string, string> {
  return { [ANNOTATION.accepted]: digest([wanted, child.spec]) };
}

export function hasSpec(child: AppDeployment, wanted: AppDeployment['spec']): boolean {
  if (canonicalJson(child.spec) === canonicalJson(wanted)) return true;
  return child.metadata.annotations?.[ANNOTATION.accepted] === acceptance(child, wanted)[ANNOTATION.accepted];
}

/** The applications among these that a child depends on. Its spec may still call them by names from before a rename. */
export function neededBy(child: AppDeployment | undefined, children: Children): string[] {
  const names = new Set(child && possibleDependencies(child));
  return [...children].filter(([, { metadata }]) => names.has(metadata.name)).map(([name]) => name);
}

export function lookupIn(children: Children): Lookup {
  const byName = new Map([...children.values()].map((child) => [child.metadata.name, child]));
  return (name) => byName.get(name);
}

/**
 * Conditions alone would not do: for a moment after a dependency's outputs change, they still give the old result.
 * `failing` has run out of attempts, and is undoing itself.
 */
export function stateOfChild(child: AppDeployment, lookup: Lookup): 'ready' | 'failed' | 'failing' | 'working' {
  if (!isObserved(child)) return 'working';
  const move = nextMove(child, lookup, []);
  const verdict = move.to === 'rest' ? move.report.state : undefined;
  if (verdict === 'ready' && isReady(child)) return 'ready';
  if ((verdict === 'stalled' || isUndo(move.to)) && isStalled(child)) return 'failed';
  return move.to === 'giveUp' || isUndo(move.to) ? 'failing' : 'working';
}

/** Why its teardown has failed, or cannot start. */
export function troubleOf(child: AppDeployment): Reason | undefined {
  if (!isDeleted(child) || !isObserved(child)) return undefined;
  const reason = leadingCondition(child)?.reason as Reason;
  if (REASONS[reason] === 'Warning' && (reason !== 'AttemptFailed' || isFailing(child))) return reason;
  return child.status?.work?.step === 'teardown' && isFailing(child) ? 'TeardownFailed' : undefined;
}
