import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { findCondition, isObserved, isReady, isReported } from '../../api/conditions.js';
import { hasFinalizer } from '../../api/finalizers.js';
import { isDeleted } from '../../api/requests.js';
import { type Due, type Neighbours, requestsOf, type Predicate, workflowFor } from '../due.js';
import { NAMED_AT_MOST } from '../problem.js';
import { holds, type Lookup, possibleDependencies } from './dependencies.js';
import { holdsOn } from './holds.js';
import { type Move, nextMove } from './next-move.js';
import { hasLostMarks, needsAdoption } from './takeover.js';
import { dueStateDigest, needsUpstreamSearch, searchUpstream, type Upstream } from './upstream.js';

function due(app: AppDeployment, neighbours: Neighbours<AppDeployment>): Due | undefined {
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
  if (move?.to === 'rest' && adopted && isReported(app, move.report)) return undefined;

  const hasUpstream = !isDeleted(app) && Boolean(app.spec.dependencies?.length);
  const hint = hasUpstream ? { about: dueStateDigest(app, lookup), answer: upstream() } : undefined;
  const awaited = [requestsOf(app), holdsOn(app), holders, lostMarks, hint];
  return { workflow: workflowFor(appDeployments, app), awaited, outdatedWait: outdatedWait(app, move), hint };
}

function outdatedWait(app: AppDeployment, move: Move | undefined): string | undefined {
  const { reason, message } = findCondition(app, 'Ready') ?? {};
  if (reason !== 'WaitingForDependencies' && reason !== 'WaitingForDependants') return undefined;
  return move?.to === 'wait' && isReported(app, move.report) ? undefined : message;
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
  if (changed((app) => app.spec.dependencies ?? [])) return [...woken, ...downstream(name, neighbours).map(nameOf)];
  const published = changed((app) => {
    const { phase, outputs, secretOutputs, appliedInput, work, failure } = app.status ?? {};
    const state = [
      isReady(app),
      isObserved(app),
      phase === 'Failed',
      failure?.input,
      Boolean(work),
      Boolean(work?.job),
    ];
    return [requestsOf(app), holdsOn(app), state, outputs, secretOutputs, appliedInput];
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

export const appDeploymentPredicate: Predicate<AppDeployment> = { due, references, wakes };
