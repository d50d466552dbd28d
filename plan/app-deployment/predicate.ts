import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { findCondition, isObserved, isReady, isReported, type Report } from '../../api/conditions.js';
import { hasFinalizer } from '../../api/finalizers.js';
import { isDeleted } from '../../api/requests.js';
import {
  type Due,
  type Neighbours,
  requestsOf,
  type Predicate,
  type RelatedObjects,
  type SecretAddress,
  workflowFor,
} from '../due.js';
import { NAMED_AT_MOST } from '../problem.js';
import { objectNews } from '../step-types/kept.js';
import { holds, type Lookup, possibleDependencies } from './dependencies.js';
import { nextCheckAt } from './drift.js';
import { holdsOn } from './holds.js';
import { type Move, nextMove } from './next-move.js';
import { lastSeen, type RerunSource, rerunSources } from './reruns.js';
import { groupsOf, hasSlot, limitOf, nextSlot, type Queue, QUEUE_FRONT, queueOf, waitersOf } from './slots.js';
import { hasLostMarks, needsAdoption } from './takeover.js';
import { dueStateDigest, needsUpstreamSearch, searchUpstream, type Upstream } from './upstream.js';

function due(app: AppDeployment, neighbours: RelatedObjects<AppDeployment>): Due | undefined {
  const { name } = app.metadata;
  const lookup: Lookup = (other) => neighbours.get(other);
  const dependants = isDeleted(app) ? neighbours.referringTo(name) : [];
  const holders = dependants.filter((dependant) => holds(dependant, name)).map(({ metadata }) => metadata.name);
  holders.sort().splice(NAMED_AT_MOST + 1);

  let found: Upstream | undefined;
  const upstream = (): Upstream => (found ??= searchUpstream(app, lookup));
  const move = app.status?.work?.job ? undefined : nextMove(app, lookup, holders, upstream);
  const lostMarks = hasLostMarks(app);
  const adopted = !needsAdoption(app) && !lostMarks && (hasFinalizer(app) || isDeleted(app));
  const unseen = unseenVersions(app, neighbours);
  const isAtRest = move?.to === 'rest' && adopted && isReported(app, move.report);
  const objects = objectNews(app, neighbours.reader);
  if (isAtRest && !unseen && !objects.urgent && !hasChores(app, move.report, neighbours)) return undefined;

  const queue = queueFor(app, neighbours);
  const hint =
    hasUpstream(app) || queue ? { about: dueStateDigest(app, lookup), answer: { ...upstream(), queue } } : undefined;
  const awaited = [requestsOf(app), holdsOn(app), holders, lostMarks, hint, objects.urgent];
  const outdated = unseen ?? missedTurn(app, queue) ?? outdatedWait(app, move);
  return {
    workflow: workflowFor(appDeployments, app),
    awaited,
    outdatedWait: outdated,
    outdatedReport: objects.minor,
    hint,
  };
}

function hasUpstream(app: AppDeployment): boolean {
  return !isDeleted(app) && Boolean(app.spec.dependencies?.length);
}

/** Set while it has a place in a queue, and has not taken a slot although it is its turn. */
function missedTurn(app: AppDeployment, queue: Queue | undefined): string | undefined {
  return queue?.isTurn && nextSlot(app) && !hasSlot(app) ? app.metadata.resourceVersion : undefined;
}

/** For an object at rest: a check for drift is due or unfinished, or it has yet to give up a slot. */
function hasChores(app: AppDeployment, { state }: Report, related: RelatedObjects<AppDeployment>): boolean {
  if (app.status?.slot || app.status?.work?.step === 'check') return true;
  const time = state === 'ready' ? nextCheckAt(app, (other) => related.get(other)) : undefined;
  return time !== undefined && related.reader.hasPassed(time);
}

function secrets(app: AppDeployment): (SecretAddress & RerunSource)[] {
  return isDeleted(app) ? [] : rerunSources(app).map((source) => ({ ...source, namespace: app.metadata.namespace }));
}

/** The versions of the objects in `rerunOn` that its status lacks. While a Job runs, they are looked at afterwards. */
function unseenVersions(app: AppDeployment, related: RelatedObjects<AppDeployment>): string | undefined {
  const unseen = secrets(app).flatMap((source) => {
    const version = related.versionOf(source);
    return version === undefined || version === lastSeen(app, source)?.version ? [] : [`${source.name}@${version}`];
  });
  return unseen.length > 0 && !app.status?.work?.job ? unseen.join() : undefined;
}

/** No object can have this name, so the members of a group can refer to it as they do to a dependency. */
function groupKey(group: string): string {
  return `group:${group}`;
}

function queueFor(app: AppDeployment, neighbours: Neighbours<AppDeployment>): Queue | undefined {
  const group = app.spec.concurrency?.group;
  return group ? queueOf(app, group, neighbours.referringTo(groupKey(group))) : undefined;
}

/** Those near the front of a queue in which something has moved. A newcomer moves nothing, unless it is an undo. */
function nextInLine(
  before: AppDeployment,
  after: AppDeployment | undefined,
  neighbours: Neighbours<AppDeployment>,
): string[] {
  const view = (app: AppDeployment): string =>
    JSON.stringify([hasSlot(app), app.status?.slot?.isUndo, app.spec.concurrency]);
  const left = before.status?.slot && before.status.slot.id !== after?.status?.slot?.id;
  if (groupsOf(before).length === 0 || (after && !left && view(before) === view(after))) return [];
  return groupsOf(before).flatMap((group) => {
    const members = neighbours.referringTo(groupKey(group));
    return waitersOf(members)
      .slice(0, Math.max(QUEUE_FRONT, limitOf(group, members)))
      .map(nameOf);
  });
}

function outdatedWait(app: AppDeployment, move: Move | undefined): string | undefined {
  const { reason, message } = findCondition(app, 'Ready') ?? {};
  if (reason === 'AwaitingApproval') return move?.to === 'approval' ? undefined : message;
  if (reason !== 'WaitingForDependencies' && reason !== 'WaitingForDependants') return undefined;
  return move?.to === 'wait' && isReported(app, move.report) ? undefined : message;
}

function dependencyNames(app: AppDeployment): string[] {
  return [...new Set([...possibleDependencies(app), ...(app.status?.dependencies ?? [])])];
}

function wakes(
  before: AppDeployment | undefined,
  after: AppDeployment | undefined,
  neighbours: Neighbours<AppDeployment>,
): string[] {
  const name = (after ?? before)?.metadata.name ?? '';
  const changed = (view: (app: AppDeployment) => unknown): boolean =>
    JSON.stringify(before && view(before)) !== JSON.stringify(after && view(after));

  const woken = before ? nextInLine(before, after, neighbours) : [];
  if (before && changed((app) => [needsAdoption(app), app.status?.dependencies, app.spec.dependencies])) {
    woken.push(...dependencyNames(before));
  }
  // A changed list of dependencies can close or open a cycle at any distance.
  if (changed((app) => app.spec.dependencies ?? [])) return [...woken, ...downstream(name, neighbours).map(nameOf)];
  const published = changed((app) => {
    const { phase, outputs, secretOutputs, appliedInput, work, failure, rerunOn } = app.status ?? {};
    const state = [
      isReady(app),
      isObserved(app),
      phase === 'Failed',
      failure?.input,
      Boolean(work),
      Boolean(work?.job),
    ];
    return [requestsOf(app), holdsOn(app), state, outputs, secretOutputs, appliedInput, rerunOn];
  });
  if (published) {
    const further = downstream(name, neighbours).filter((app) =>
      needsUpstreamSearch(app, (other) => neighbours.get(other)),
    );
    woken.push(...[...neighbours.referringTo(name), ...further].map(nameOf));
  }
  const [had, has] = [before?.status?.dependants ?? {}, after?.status?.dependants ?? {}];
  return [...woken, ...Object.keys({ ...had, ...has }).filter((dependant) => had[dependant] !== has[dependant])];
}

function downstream(name: string, neighbours: Neighbours<AppDeployment>): AppDeployment[] {
  const reached = new Set(neighbours.referringTo(name));
  for (const app of reached) for (const dependant of neighbours.referringTo(nameOf(app))) reached.add(dependant);
  return [...reached];
}

function nameOf({ metadata }: AppDeployment): string {
  return metadata.name;
}

export const appDeploymentPredicate: Predicate<AppDeployment> = {
  due,
  references: (app) => [...dependencyNames(app), ...groupsOf(app).map(groupKey)],
  wakes,
  secrets,
};
