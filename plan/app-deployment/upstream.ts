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

/** The nearest few objects upstream that have work left, as phrases for a message. */
export interface Upstream {
  /** Those that are running, or are about to. */
  busy: string[];
  /** Those that have failed or are suspended, and so will not move until a person acts. */
  stuck: string[];
  cycle?: string[];
}

/** The search goes on only past objects that have nothing left to do, since any other is reason enough to wait. */
export function searchUpstream(app: AppDeployment, lookup: Lookup): Upstream {
  const unfinished = new Set<AppDeployment>();
  const met = new Set(presentDependencies(app, lookup));
  for (const object of met) {
    if (object.metadata.name === app.metadata.name) continue;
    const dependencies = presentDependencies(object, lookup);
    if (!hasWorkLeft(object, lookup)) {
      for (const dependency of dependencies) met.add(dependency);
      continue;
    }
    // An object stays Ready while it waits to run on new outputs. Naming it would not tell a person what to look at.
    const causes = isReady(object) ? dependencies.filter((dependency) => !isReady(dependency)) : [];
    for (const cause of causes.length > 0 ? causes : [object]) unfinished.add(cause);
  }
  const describe = (stuck: boolean): string[] =>
    [...unfinished]
      .filter((object) => isStuck(object) === stuck)
      .slice(0, NAMED_AT_MOST + 1)
      .map((object) => describeDependency(object.metadata.name, object));
  return { busy: describe(false), stuck: describe(true), cycle: findCycle(app, lookup) };
}

function presentDependencies(app: AppDeployment, lookup: Lookup): AppDeployment[] {
  return dependenciesOf(app, lookup).flatMap(({ object }) => object ?? []);
}

function hasWorkLeft(app: AppDeployment, lookup: Lookup): boolean {
  const { work, failure, appliedInput } = app.status ?? {};
  if (isDeleted(app)) return work?.job !== undefined;
  // An Operation holds back an object whose new spec it has yet to write.
  if (work || !isObserved(app) || holdsOn(app).includes('order')) return true;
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

/** Whether a change upstream of this object can alter what `searchUpstream` finds for those downstream of it. */
export function isSearchedPast(app: AppDeployment): boolean {
  return isDeleted(app) || isReady(app) || isStalled(app);
}

/**
 * A digest of all that can make a provision due. A search of a cache in which this is the same has seen whatever was
 * written upstream before that, because one watch delivers all these objects in order.
 */
export function hintSubject(app: AppDeployment, lookup: Lookup): string {
  const input = inputDigest(app, dependenciesOf(app, lookup));
  return digest([requestsOf(app), holdsOn(app), input, unreadyDependencies(app, lookup)]);
}

/** A running watcher replaces a hint as soon as it is wrong. This bounds the harm of one that has died. */
const HINT_LIFETIME_MS = 30_000;

/** The watcher's answer, if it was given lately and for the object as it is now. */
export function hintedUpstream(hint: Hint | undefined, subject: string, now: number): Upstream | undefined {
  const holds = hint?.about === subject && Math.abs(now - hint.at) < HINT_LIFETIME_MS;
  return holds ? (hint.answer as Upstream) : undefined;
}
