import { type App, apps } from '../../api/app.js';
import { describeAddress } from '../../api/app-names.js';
import { isReported, leadingCondition } from '../../api/conditions.js';
import { isAbandoned, isDeleted } from '../../api/requests.js';
import { type Due, requestsOf, type Predicate, type RelatedObjects } from '../due.js';
import { drift } from '../inventory.js';
import { lossOfMarks, provisionMarks } from '../restore.js';
import { unreadyWorkloads } from './health.js';
import { addressOf, linksTo } from './links.js';
import { type RelatedState, nextMove, workflowOf } from './next-move.js';
import { watchedEntries } from './objects.js';
import { isDirect, isSignalled, isUnmanaged } from './spec.js';

/** Links cross namespaces, which the watcher's own copy of a kind is not indexed by. */
const EVERY_APP = { resource: apps };

function targetsOf({ status }: App): string[] {
  return (status?.links ?? []).map(describeAddress);
}

function due(app: App, { reader, ...related }: RelatedObjects<App>): Due | undefined {
  const outdatedWait = isUnmanaged(app) ? undefined : lossOfMarks(app, provisionMarks(app));
  if (isDirect(app) && !isAbandoned(app) && !outdatedWait) return undefined;
  const { work, revision } = app.status ?? {};
  const state: RelatedState = {
    incoming: revision ? linksTo(app, reader.indexed(EVERY_APP, targetsOf, describeAddress(addressOf(app)))) : [],
    drifted: work ? [] : drift(watchedEntries(app), (entry) => related.kept(entry)),
    unready: work ? [] : unreadyWorkloads(app, (entry) => related.kept(entry)),
    find: (address) => reader.find(EVERY_APP, address),
  };
  const move = nextMove(app, state);
  const signalled = isSignalled(app) && !isDeleted(app) && !isUnmanaged(app);
  if (move.to === 'rest' && isReported(app, move.report) && !signalled && !outdatedWait) return undefined;
  const news = [state.incoming, state.drifted, move.to === 'rest' && move.report.message];
  return {
    workflow: workflowOf(app),
    awaited: [requestsOf(app), signalled, news],
    outdatedWait: outdatedWait ?? waitForPods(app),
  };
}

/** A look may have seen a pod fail and recover between two events of the watcher, to which nothing then seems new. */
function waitForPods(app: App): string | undefined {
  const leading = leadingCondition(app);
  return leading?.reason === 'PodsNotReady' ? leading.message : undefined;
}

export const appPredicate: Predicate<App> = { due };
