// What an AppDeployment has to wait for among everything that it depends on, however indirectly.
import type { AppDeployment } from '../../api/app-deployment.js';
import { isObserved, isReady, isStalled } from '../../api/conditions.js';
import { digest } from '../../api/digest.js';
import { isDeleted, isSuspended } from '../../api/requests.js';
import type { Hint } from '../../api/workflows.js';
import { requestsOf } from '../due.js';
import { NAMED_AT_MOST } from '../problem.js';
import {
  dependenciesOf,
  describeDependency,
  findCycle,
  inputDigest,
  type Lookup,
  sameOutputs,
  unreadyDependencies,
} from './dependencies.js';
import { holdsOn } from './holds.js';
import { disagreeOnSources } from './reruns.js';
import { jobsStarted, nextSlot, type Queue } from './slots.js';

/** What holds a provision up, as a few phrases for a message. An object that only waits for another is left out. */
export interface Upstream {
  /** Those that are running, or are about to. */
  busy: string[];
  /** Those that will not move until a person acts: they have failed, are suspended or are missing. */
  stuck: string[];
  cycle?: string[];
  /** Only in a hint: its concurrency group as the watcher sees it. */
  queue?: Queue;
}

export function searchUpstream(app: AppDeployment, lookup: Lookup): Upstream {
  const dependants = needsUpstreamSearch(app, lookup)
    ? ancestorsOf(app, lookup)
    : new Map<AppDeployment, AppDeployment[]>();
  const unfinished = [...dependants.keys()].filter(
    (object) => hasWorkLeft(object, lookup) || disagreeOnSources(app, object),
  );
  // Whatever is downstream of an unfinished object waits for it.
  const waiting = new Set(unfinished.flatMap((object) => dependants.get(object) ?? []));
  for (const object of waiting) for (const dependant of dependants.get(object) ?? []) waiting.add(dependant);

  const [busy, stuck] = [new Set<string>(), new Set<string>()];
  for (const object of unfinished) {
    const { name } = object.metadata;
    const unready = unreadyDependencies(object, lookup);
    if (isStuck(object)) stuck.add(describeDependency(name, object));
    else if (object.status?.work || !isObserved(object)) busy.add(name);
    else if (waiting.has(object)) continue;
    else if (unready.length === 0) busy.add(name);
    else for (const phrase of unready) stuck.add(phrase);
  }
  // On a cycle that is too long to be reported, each object only waits for another.
  if (unfinished[0] && busy.size + stuck.size === 0) stuck.add(unfinished[0].metadata.name);
  const some = (phrases: Set<string>): string[] => [...phrases].slice(0, NAMED_AT_MOST + 1);
  return { busy: some(busy), stuck: some(stuck), cycle: findCycle(app, lookup) };
}

/** Until its own dependencies are Ready, nothing further up matters to an object that has not begun. */
export function needsUpstreamSearch(app: AppDeployment, lookup: Lookup): boolean {
  return app.status?.work !== undefined || unreadyDependencies(app, lookup).length === 0;
}

/** Everything upstream, nearest first, each with those among them that depend on it directly. */
function ancestorsOf(app: AppDeployment, lookup: Lookup): Map<AppDeployment, AppDeployment[]> {
  const dependants = new Map<AppDeployment, AppDeployment[]>([[app, []]]);
  for (const dependant of dependants.keys()) {
    for (const { name, object } of dependenciesOf(dependant, lookup)) {
      if (object && name !== app.metadata.name) dependants.set(object, [...(dependants.get(object) ?? []), dependant]);
    }
  }
  dependants.delete(app);
  return dependants;
}

function hasWorkLeft(app: AppDeployment, lookup: Lookup): boolean {
  const { work, failure, appliedInput } = app.status ?? {};
  if (isDeleted(app)) return work?.job !== undefined;
  // An Operation holds back an object whose new spec it has yet to write.
  if ((work && work.step !== 'check') || !isObserved(app) || holdsOn(app).includes('order')) return true;
  const dependencies = dependenciesOf(app, lookup);
  const input = inputDigest(app, dependencies);
  // Without all its dependencies, an object cannot run on their new outputs.
  if (isReady(app)) return input !== appliedInput && dependencies.every(({ object }) => object && !isDeleted(object));
  // A failed edit that was rolled back leaves nothing to do, as long as what is in effect has today's outputs.
  const isOver = failure !== undefined && isStalled(app) && (failure.input?.startsWith(input) ?? true);
  return !(isOver && sameOutputs(appliedInput, input));
}

function isStuck(app: AppDeployment): boolean {
  const isPaused = isSuspended(app) || holdsOn(app).includes('suspended');
  return (isStalled(app) || isPaused) && !app.status?.work?.job;
}

/**
 * A digest of all that can make a provision due. A search of a cache in which this is the same has seen whatever was
 * written upstream before that, because one watch delivers all these objects in order.
 */
export function dueStateDigest(app: AppDeployment, lookup: Lookup): string {
  const input = inputDigest(app, dependenciesOf(app, lookup));
  const own = [requestsOf(app), holdsOn(app), app.status?.rerunOn, app.spec.concurrency && jobsStarted(app)];
  return digest([own, input, unreadyDependencies(app, lookup)]);
}

/** A running watcher replaces a hint as soon as it is wrong. This bounds the harm of one that has died. */
const HINT_LIFETIME_MS = 30_000;

/** The watcher's answer, if it was given lately and for the object as it is now. */
export function hintedUpstream(hint: Hint | undefined, subject: string, now: number): Upstream | undefined {
  const holds = hint?.about === subject && Math.abs(now - hint.at) < HINT_LIFETIME_MS;
  return holds ? (hint.answer as Upstream) : undefined;
}

/**
 * An old hint is enough to wait on, since any watcher wakes a member that has missed its turn. Otherwise a backlog would
 * make every member of a long queue list all the others. Only one that has a place and was called must look for itself.
 */
export function hintedWait(app: AppDeployment, hint: Hint | undefined, subject: string | undefined): Queue | undefined {
  const queue = hint && hint.about === subject ? (hint.answer as Upstream).queue : undefined;
  return queue && !(queue.isTurn && nextSlot(app)) ? { ...queue, isTurn: false } : undefined;
}
