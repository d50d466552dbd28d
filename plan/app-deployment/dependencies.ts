// Who depends on whom, and who therefore waits.
import type { AppDeployment } from '../../api/app-deployment.js';
import { isReady } from '../../api/conditions.js';
import { digest } from '../../api/digest.js';
import { isDeleted, isSuspended } from '../../api/requests.js';
import { provisionOf } from '../step-types/order.js';
import type { Inputs, Published } from './outputs.js';
import { needsAdoption } from './takeover.js';

/** The AppDeployment of that name in the same namespace. */
export type Lookup = (name: string) => AppDeployment | undefined;

export interface Dependency {
  /** As written in `spec.dependencies`. */
  entry: string;
  name: string;
  object: AppDeployment | undefined;
}

type Naming = Pick<AppDeployment['spec'], 'opId' | 'dependencyNames'>;

/** The names that an entry may mean, best first. The original operator shortened long ones. */
export function namesFor(entry: string, { opId = '', dependencyNames = {} }: Naming): string[] {
  if (Object.hasOwn(dependencyNames, entry)) return [dependencyNames[entry] ?? entry];
  if (!opId) return [entry];
  const whole = `${opId}-${entry}`;
  if (whole.length < 63) return [whole];
  const cut = entry.slice(0, 36);
  return [...new Set([whole, `${opId.slice(0, 62 - cut.length)}-${cut}`])];
}

export function possibleDependencies({ spec }: AppDeployment): string[] {
  return (spec.dependencies ?? []).flatMap((entry) => namesFor(entry, spec));
}

export function dependenciesOf({ spec }: AppDeployment, lookup: Lookup): Dependency[] {
  return [...new Set(spec.dependencies)].map((entry) => {
    const names = namesFor(entry, spec);
    const name = names.find((candidate) => lookup(candidate)) ?? names[0] ?? entry;
    return { entry, name, object: lookup(name) };
  });
}

export function publishedBy({ status }: AppDeployment): Published {
  return { outputs: status?.outputs, secretOutputs: status?.secretOutputs };
}

export function inputsFrom(dependencies: Dependency[]): Inputs {
  return Object.fromEntries(
    dependencies.flatMap(({ entry, object }) =>
      object?.status?.outputs || object?.status?.secretOutputs ? [[entry, publishedBy(object)]] : [],
    ),
  );
}

/** `<digest of the provision>-<digest of what the dependencies hand on>[-<count of reruns>]`. A provision runs when this changes. */
export function inputDigest({ spec, status }: AppDeployment, dependencies: Dependency[]): string {
  return `${digest(provisionOf(spec))}-${digest(inputsFrom(dependencies))}${status?.rerun ? `-${status.rerun.count}` : ''}`;
}

/** Whether two inputs differ at most in what the dependencies hand on. */
export function sameProvision(a: string | undefined, b: string): boolean {
  return a?.replace(/-\w+/, '') === b.replace(/-\w+/, '');
}

/** Whether two inputs differ in the count of reruns, and in nothing else. */
export function isRerunOf(a: string | undefined, b: string): boolean {
  return a !== b && a?.split('-', 2).join() === b.split('-', 2).join();
}

export function sameOutputs(a: string | undefined, b: string): boolean {
  return a?.split('-')[1] === b.split('-')[1];
}

/** One phrase for each of its own dependencies that is not Ready. */
export function unreadyDependencies(app: AppDeployment, lookup: Lookup): string[] {
  return dependenciesOf(app, lookup)
    .filter(({ object }) => !object || !isReady(object))
    .map(({ name, object }) => describeDependency(name, object));
}

export function describeDependency(name: string, object: AppDeployment | undefined): string {
  if (!object) return `${name} (does not exist)`;
  if (isDeleted(object)) return `${name} (being deleted)`;
  if (object.status?.phase === 'Failed') return `${name} (failed)`;
  return isSuspended(object) ? `${name} (suspended)` : name;
}

export function isAboutToRunAgain(app: AppDeployment, lookup: Lookup): boolean {
  const dependencies = dependenciesOf(app, lookup);
  const allReady = dependencies.every(({ object }) => object && isReady(object));
  return allReady && inputDigest(app, dependencies) !== app.status?.appliedInput;
}

/** The search for a cycle goes through this many objects. A longer cycle shows as a wait. */
export const CYCLE_SEARCH_LIMIT = 300;

/** The shortest way from an AppDeployment back to itself, if there is one. */
export function findCycle(app: AppDeployment, lookup: Lookup): string[] | undefined {
  const start = app.metadata.name;
  const seen = new Set([start]);
  const queue = [{ object: app, path: [start] }];
  for (const { object, path } of queue) {
    for (const { name, object: next } of dependenciesOf(object, lookup)) {
      if (name === start) return [...path, start];
      if (next && !seen.has(name) && seen.size < CYCLE_SEARCH_LIMIT)
        queue.push({ object: next, path: [...path, name] });
      seen.add(name);
    }
  }
  return undefined;
}

/** Whether `dependant` has to be torn down before the AppDeployment called `name`. */
export function holds(dependant: AppDeployment, name: string): boolean {
  if (dependant.metadata.name === name) return false;
  const names = needsAdoption(dependant) ? possibleDependencies(dependant) : dependant.status?.dependencies;
  return names?.includes(name) ?? false;
}

export function hasClaim(dependency: AppDeployment, dependant: string): boolean {
  return dependency.status?.dependants?.[dependant] === true;
}
