// The whole decision of what an App needs next.
import { type App, type AppAddress, apps, type LinkState } from '../../api/app.js';
import type { Report } from '../../api/conditions.js';
import { canonicalJson, digest } from '../../api/digest.js';
import { isAbandoned, isDeleted, isSuspended } from '../../api/requests.js';
import { type StepName, STEPS } from '../../api/steps/app.js';
import { isUndo } from '../../api/steps/step.js';
import { chooseUndo, type Undo } from '../undo.js';
import { failureStands } from '../work.js';
import type { UnreadyWorkload } from './health.js';
import { openLinks } from './links.js';
import * as reports from './reports.js';
import { attemptOf, inputOf, isUnmanaged, removalOptions } from './spec.js';

export type Move =
  | { to: 'rest'; report: Report }
  | { to: 'run'; step: StepName; input?: string }
  /** The step under way has failed for good, and nothing can undo it. */
  | { to: 'giveUp'; undo: Undo }
  | { to: 'release' };

/** What the move depends on besides the App itself. */
export interface RelatedState {
  /** The links that it should have applied. */
  incoming: LinkState[];
  drifted: string[];
  unready: UnreadyWorkload[];
  find: (target: AppAddress) => App | undefined;
}

export const NOTHING_RELATED: RelatedState = { incoming: [], drifted: [], unready: [], find: () => undefined };

export function hasFailed(app: App): boolean {
  return failureStands(app, (input) => input === attemptOf(app));
}

/** A spec has begun to be applied, and has neither succeeded nor been undone. */
export function isHalfDone({ status }: App): boolean {
  return status?.revision !== status?.lastGoodRevision;
}

export function nextMove(app: App, state: RelatedState): Move {
  if (isAbandoned(app)) return { to: 'release' };
  if (isUnmanaged(app)) return isDeleted(app) ? { to: 'release' } : { to: 'rest', report: reports.unmanaged(app) };
  const move = dueMove(app, state);
  return isSuspended(app) && move.to === 'run' ? { to: 'rest', report: reports.suspended(app) } : move;
}

/** Whether the step under way is still wanted. Suspension lets it finish. */
export function isStillDue(app: App): boolean {
  const work = app.status?.work;
  const move = isAbandoned(app) || isUnmanaged(app) ? undefined : dueMove(app, NOTHING_RELATED);
  return move?.to === 'run' && move.step === work?.step && (move.step === 'refresh' || move.input === work.input);
}

function dueMove(app: App, state: RelatedState): Move {
  if (isDeleted(app)) return removalMove(app, state);
  const { work, failure, appliedInput, lastGoodRevision } = app.status ?? {};
  const failed = hasFailed(app) ? failure : undefined;
  if (!failed && (isHalfDone(app) || appliedInput !== inputOf(app))) {
    return { to: 'run', step: lastGoodRevision ? 'update' : 'create', input: inputOf(app) };
  }
  if (failed && work && work.step !== 'refresh') {
    const undo = isUndo(work.step) ? { step: work.step } : undoFor(app);
    return undo.step ? { to: 'run', step: undo.step } : { to: 'giveUp', undo };
  }
  if (needsRefresh(app, state)) return { to: 'run', step: 'refresh', input: digest(state.incoming) };
  if (failed) return { to: 'rest', report: reports.failed(app, failed) };
  return { to: 'rest', report: reports.installed(app, openLinks(app, state.find), state.unready) };
}

function needsRefresh(app: App, { drifted, incoming }: RelatedState): boolean {
  const { work, lastGoodRevision, linkedBy = [] } = app.status ?? {};
  if (!lastGoodRevision || isHalfDone(app)) return false;
  return work?.step === 'refresh' || drifted.length > 0 || canonicalJson(linkedBy) !== canonicalJson(incoming);
}

function undoFor(app: App): Undo {
  const hasGoodVersion = Boolean(app.status?.lastGoodRevision);
  return isHalfDone(app) ? chooseUndo(app, hasGoodVersion ? STEPS.update : STEPS.create, hasGoodVersion) : {};
}

function removalMove(app: App, { incoming, find }: RelatedState): Move {
  const { work, failure, revision, inventory = [] } = app.status ?? {};
  if (failure?.step === apps.workflows.remove && hasFailed(app)) {
    return { to: 'rest', report: reports.failed(app, failure) };
  }
  if (!revision && inventory.length === 0) return { to: 'release' };
  // A consumer that is being removed too holds nothing up, or two that link to each other would wait for ever.
  const consumers = incoming.filter((link) => !find(link)?.metadata.deletionTimestamp);
  if (consumers.length > 0 && work?.step !== 'remove' && !removalOptions(app).force) {
    return { to: 'rest', report: reports.stillLinked(app, consumers) };
  }
  return { to: 'run', step: 'remove' };
}

/** The type of workflow in which a move is made. */
export function workflowOf(app: App): string {
  if (isDeleted(app)) return 'removeApp';
  return app.status?.lastGoodRevision ? 'updateApp' : 'createApp';
}
