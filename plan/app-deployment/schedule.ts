import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { findCondition, isReady, isReported } from '../../api/conditions.js';
import { hasFinalizer } from '../../api/finalizers.js';
import { isDeleted } from '../../api/requests.js';
import { type Due, type Neighbours, requestsOf, type Schedule, workflowFor } from '../due.js';
import { NAMED_AT_MOST } from '../problem.js';
import {
  dependenciesOf,
  holds,
  inputDigest,
  type Lookup,
  possibleDependencies,
  unreadyDependencies,
} from './dependencies.js';
import { holdsOn } from './holds.js';
import { type Move, nextMove } from './next-move.js';
import { needsAdoption } from './takeover.js';

function due(app: AppDeployment, neighbours: Neighbours<AppDeployment>): Due | undefined {
  const { name } = app.metadata;
  const lookup: Lookup = (other) => neighbours.get(other);
  const dependants = isDeleted(app) ? neighbours.referringTo(name) : [];
  const holders = dependants.filter((dependant) => holds(dependant, name)).map(({ metadata }) => metadata.name);
  holders.sort().splice(NAMED_AT_MOST + 1);

  const move = app.status?.work?.job ? undefined : nextMove(app, lookup, holders);
  const adopted = !needsAdoption(app) && (hasFinalizer(app) || isDeleted(app));
  if (move?.to === 'rest' && adopted && isReported(app, move.report)) return undefined;

  const upstream = isDeleted(app)
    ? []
    : [inputDigest(app, dependenciesOf(app, lookup)), unreadyDependencies(app, lookup), cycleOf(move)];
  const awaited = [requestsOf(app), holdsOn(app), holders, upstream];
  return { workflow: workflowFor(appDeployments, app), awaited, outdatedWait: outdatedWait(app, move) };
}

function outdatedWait(app: AppDeployment, move: Move | undefined): string | undefined {
  const { reason, message } = findCondition(app, 'Ready') ?? {};
  if (reason !== 'WaitingForDependencies' && reason !== 'WaitingForDependants') return undefined;
  return move?.to === 'wait' && isReported(app, move.report) ? undefined : message;
}

function cycleOf(move: Move | undefined): string | undefined {
  return move?.to === 'rest' && move.report.reason === 'DependencyCycle' ? move.report.message : undefined;
}

function references(app: AppDeployment): string[] {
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

  const woken: string[] = [];
  if (before && changed((app) => [needsAdoption(app), app.status?.dependencies, app.spec.dependencies])) {
    woken.push(...references(before));
  }
  // A changed list of dependencies can close or open a cycle at any distance.
  if (changed((app) => app.spec.dependencies ?? [])) return [...woken, ...downstream(name, Infinity, neighbours)];
  const published = changed((app) => {
    const { phase, outputs, secretOutputs, appliedInput } = app.status ?? {};
    return [isReady(app), isDeleted(app), phase === 'Failed', outputs, secretOutputs, appliedInput];
  });
  if (published) woken.push(...downstream(name, 2, neighbours));
  const [had, has] = [before?.status?.dependants ?? {}, after?.status?.dependants ?? {}];
  return [...woken, ...Object.keys({ ...had, ...has }).filter((dependant) => had[dependant] !== has[dependant])];
}

function downstream(name: string, depth: number, neighbours: Neighbours<AppDeployment>): string[] {
  const distances = new Map([[name, 0]]);
  for (const [next, distance] of distances) {
    if (distance >= depth) break;
    for (const { metadata } of neighbours.referringTo(next)) {
      if (!distances.has(metadata.name)) distances.set(metadata.name, distance + 1);
    }
  }
  return [...distances.keys()];
}

export const appDeploymentSchedule: Schedule<AppDeployment> = { due, references, wakes };
